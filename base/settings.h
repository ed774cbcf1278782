/* What the driver tells the plugin, as `-edgewise=NAME=VALUE` options. */
#ifndef EW_BASE_SETTINGS_H
#define EW_BASE_SETTINGS_H

#include "base/arena.h"
#include "base/error.h"

/* How `edgewise pgo` reaches the driver through any build system: flags that go before each
 * command's own, and a file to which each command adds a byte. */
#define EW_FLAGS_VARIABLE "EDGEWISE_FLAGS"
#define EW_TALLY_VARIABLE "EDGEWISE_TALLY"

enum ew_mode { EW_MODE_NONE, EW_MODE_TRAIN, EW_MODE_COVER, EW_MODE_USE, EW_MODE_COUNT };

/* The optimizer's steps, each of which can be turned off. */
enum ew_step {
    EW_STEP_ANNOTATION,
    EW_STEP_RECOVERY,
    EW_STEP_VALUES,
    EW_STEP_BINDING,
    EW_STEP_CONTEXT,

    EW_STEP_PREDICTABILITY,
    EW_STEP_ROTATION,
    EW_STEP_PEELING,
    EW_STEP_CLONING,
    EW_STEP_PLACEMENT,
    EW_STEP_LOOP_BOTTOMS,
    EW_STEP_SPLITTING,
    EW_STEP_JOURNAL,
    EW_STEP_COUNT
};

/* Link-time optimization runs the late passes in the linker. */
enum ew_lto_stage { EW_WHOLE_COMPILE, EW_BEFORE_LINK, EW_AT_LINK, EW_STAGE_COUNT };

struct ew_settings {
    enum ew_mode mode;
    enum ew_lto_stage stage;
    const char *profile;     /* to read; may be NULL */
    const char *directory;   /* for the runtime to write in; may be NULL */
    bool strips_lines;       /* the line tables are there only for us to read */
    bool samples;            /* marks blocks for `edgewise import`, whatever the mode */
    bool allows_lost_counts; /* in the profile that is read */
    bool disabled[EW_STEP_COUNT];
};

/* Whether the build writes notes, which name source lines. */
static inline bool ew_settings_need_lines(const struct ew_settings *settings)
{
    return settings->mode == EW_MODE_TRAIN || settings->mode == EW_MODE_COVER || settings->samples;
}

/* Applies one NAME=VALUE, and keeps pointing into it. */
int ew_settings_parse(struct ew_settings *settings, const char *option, struct ew_error *error);

/* The options that give these settings. */
ew_strings ew_settings_format(struct ew_arena *arena, const struct ew_settings *settings);

/* Fails, listing the steps, if none has this name. */
int ew_step_find(const char *name, enum ew_step *step, struct ew_error *error);

#endif
