#include "pipeline/passes.h"

#include "base/text/suggest.h"

#include <string.h>

#define EW_BIT(step) (1u << EW_STEP_##step)

const char *const ew_step_names[EW_STEP_COUNT] = {
#define EW_STEP(id, name) name,
#include "pipeline/passes.def"
};

const struct ew_pass ew_passes[EW_PASS_COUNT] = {
#define EW_PASS(id, name, run, points, when, steps, after, keeps)                                  \
    {name, points, keeps, steps, when, EW_PASS_##after},
#include "pipeline/passes.def"
};

/* The table must obey its own `after` column. A pass's first point is the lowest bit of its mask.
 */
enum {
    FIRST_POINT_NONE = 0,
#define EW_PASS(id, name, run, points, ...) FIRST_POINT_##id = (points) & -(points),
#include "pipeline/passes.def"
};
#define EW_PASS(id, name, run, points, when, steps, after, keeps)                                  \
    _Static_assert(EW_PASS_##after < EW_PASS_##id && FIRST_POINT_##after <= FIRST_POINT_##id,      \
                   "the pass " name " runs before the one that it must follow");
#include "pipeline/passes.def"

int ew_step_find(const char *name, enum ew_step *step, struct ew_error *error)
{
    int found = ew_find_name(ew_step_names, EW_STEP_COUNT, "optimizer step", name, error);
    if (found < 0)
        return -1;
    *step = (enum ew_step)found;
    return 0;
}

unsigned ew_passes_named(const char *name)
{
    unsigned named = 0;
    for (int pass = 0; pass < EW_PASS_COUNT; pass++) {
        bool matches = strcmp(ew_passes[pass].name, name) == 0;
        for (int step = 0; step < EW_STEP_COUNT; step++)
            matches |= ew_pass_has_step(pass, step) && strcmp(ew_step_names[step], name) == 0;
        named |= (unsigned)matches << pass;
    }
    return named;
}
