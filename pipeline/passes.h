/* The table of pipeline/passes.def, as far as it needs no LLVM. The driver and the plugin both read
 * it. */
#ifndef EW_PIPELINE_PASSES_H
#define EW_PIPELINE_PASSES_H

#include "base/error.h"
#include "pipeline/points.h"

#include <stdbool.h>

enum ew_step {
#define EW_STEP(id, name) EW_STEP_##id,
#include "pipeline/passes.def"
    EW_STEP_COUNT
};

enum ew_pass_id {
    EW_PASS_NONE = -1,
#define EW_PASS(id, ...) EW_PASS_##id,
#include "pipeline/passes.def"
    EW_PASS_COUNT
};

enum ew_when {
    EW_WHEN_COUNTING,     /* coverage and training builds */
    EW_WHEN_SAMPLING,     /* the compiles of a build for sampling */
    EW_WHEN_READING,      /* the compiles of an optimized build */
    EW_WHEN_LINK_FOLLOWS, /* those of them that leave the rest to link-time optimization */
    EW_WHEN_FINISHING,    /* the compile or link of an optimized build that runs the back end */
    EW_WHEN_NAMED,        /* only under opt */
};

enum ew_keeps {
    EW_KEEPS_PROBES = 1,      /* no probe goes */
    EW_KEEPS_STORE_LINES = 2, /* no store is left without a source location */
    EW_KEEPS_ALL = EW_KEEPS_PROBES | EW_KEEPS_STORE_LINES,
};

struct ew_pass {
    const char *name;
    unsigned points, keeps;
    unsigned steps; /* a bit for each */
    enum ew_when when;
    enum ew_pass_id after;
};

extern const struct ew_pass ew_passes[EW_PASS_COUNT];
extern const char *const ew_step_names[EW_STEP_COUNT];

static inline bool ew_pass_has_step(enum ew_pass_id pass, enum ew_step step)
{
    return ew_passes[pass].steps >> step & 1;
}

/* The driver runs these only for -fedgewise-NAME: they have not made programs faster on the whole.
 */
static inline bool ew_step_is_optional(enum ew_step step)
{
    return step == EW_STEP_PEELING || step == EW_STEP_CLONING;
}

/* Fails, listing the steps, if none has this name. */
int ew_step_find(const char *name, enum ew_step *step, struct ew_error *error);

/* A bit for the pass of this name, or for each pass of the step of this name; else 0. */
unsigned ew_passes_named(const char *name);

#endif
