#include "base/settings.h"

#include "base/path.h"
#include "base/suggest.h"

#include <string.h>

static const char *const MODES[EW_MODE_COUNT] = {"none", "train", "cover", "use"};
static const char *const STAGES[EW_STAGE_COUNT] = {"whole", "before-link", "at-link"};
static const char *const STEPS[EW_STEP_COUNT] = {
    "annotation",     "recovery",  "values",  "binding", "context",
    "predictability", "rotation",  "peeling", "cloning", "placement",
    "loop-bottoms",   "splitting", "journal"};

int ew_step_find(const char *name, enum ew_step *step, struct ew_error *error)
{
    int found = ew_find_name(STEPS, EW_STEP_COUNT, "optimizer step", name, error);
    if (found < 0)
        return -1;
    *step = (enum ew_step)found;
    return 0;
}

int ew_settings_parse(struct ew_settings *settings, const char *option, struct ew_error *error)
{
    const char *value = strchr(option, '=') ? strchr(option, '=') + 1 : "";
    enum ew_step step;
    if (ew_starts_with(option, "mode=")) {
        int mode = ew_find_name(MODES, EW_MODE_COUNT, "mode", value, error);
        if (mode < 0)
            return -1;
        settings->mode = (enum ew_mode)mode;
    } else if (ew_starts_with(option, "stage=")) {
        int stage = ew_find_name(STAGES, EW_STAGE_COUNT, "stage", value, error);
        if (stage < 0)
            return -1;
        settings->stage = (enum ew_lto_stage)stage;
    } else if (ew_starts_with(option, "profile=")) {
        settings->profile = value;
    } else if (ew_starts_with(option, "directory=")) {
        settings->directory = value;
    } else if (strcmp(option, "strip-lines") == 0) {
        settings->strips_lines = true;
    } else if (strcmp(option, "sampling") == 0) {
        settings->samples = true;
    } else if (strcmp(option, "allow-lost-counts") == 0) {
        settings->allows_lost_counts = true;
    } else if (ew_starts_with(option, "disable=")) {
        if (ew_step_find(value, &step, error) != 0)
            return -1;
        settings->disabled[step] = true;
    } else {
        return ew_fail(
            error,
            "unknown setting '%s'; choose from mode=, stage=, profile=, directory=, disable=, "
            "strip-lines, sampling, allow-lost-counts",
            option);
    }
    return 0;
}

ew_strings ew_settings_format(struct ew_arena *arena, const struct ew_settings *settings)
{
    ew_strings options = {0};
    EW_PUSH(arena, options, ew_format(arena, "mode=%s", MODES[settings->mode]));
    if (settings->stage != EW_WHOLE_COMPILE)
        EW_PUSH(arena, options, ew_format(arena, "stage=%s", STAGES[settings->stage]));
    if (settings->profile)
        EW_PUSH(arena, options, ew_format(arena, "profile=%s", settings->profile));
    if (settings->directory)
        EW_PUSH(arena, options, ew_format(arena, "directory=%s", settings->directory));
    if (settings->strips_lines)
        EW_PUSH(arena, options, "strip-lines");
    if (settings->samples)
        EW_PUSH(arena, options, "sampling");
    if (settings->allows_lost_counts)
        EW_PUSH(arena, options, "allow-lost-counts");
    for (int step = 0; step < EW_STEP_COUNT; step++)
        if (settings->disabled[step])
            EW_PUSH(arena, options, ew_format(arena, "disable=%s", STEPS[step]));
    return options;
}
