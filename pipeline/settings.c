#include "pipeline/settings.h"

#include "base/os/path.h"
#include "base/text/suggest.h"

#include <string.h>

static const char *const MODES[EW_MODE_COUNT] = {"none", "train", "cover", "use"};
static const char *const STAGES[EW_STAGE_COUNT] = {"whole", "before-link", "at-link"};

static const struct {
    const char *prefix;
    size_t offset;
} SELECTIONS[] = {
    {"lists=", offsetof(struct ew_selection, lists)},
    {"list-section=", offsetof(struct ew_selection, list_section)},
    {"groups=", offsetof(struct ew_selection, groups)},
    {"group=", offsetof(struct ew_selection, group)},
    {"only-files=", offsetof(struct ew_selection, only_files)},
    {"excluded-files=", offsetof(struct ew_selection, excluded_files)},
};

static const char **selection_field(struct ew_selection *selection, size_t row)
{
    return (const char **)((char *)selection + SELECTIONS[row].offset);
}

static int add_passes(unsigned *passes, const char *name, struct ew_error *error)
{
    unsigned named = ew_passes_named(name);
    *passes |= named;
    return named ? 0 : ew_fail(error, "no pass or step is called '%s'", name);
}

int ew_settings_add_prefix_map(struct ew_settings *settings, const char *map,
                               struct ew_error *error)
{
    for (unsigned i = 0; i < settings->prefix_map_count; i++)
        if (strcmp(settings->prefix_maps[i], map) == 0)
            return 0;
    if (settings->prefix_map_count == EW_MOST_PREFIX_MAPS)
        return ew_fail(error, "there are more than %d prefix maps; use fewer", EW_MOST_PREFIX_MAPS);
    if (strchr(map, '=')) /* clang refuses any other */
        settings->prefix_maps[settings->prefix_map_count++] = map;
    return 0;
}

int ew_settings_parse(struct ew_settings *settings, const char *option, struct ew_error *error)
{
    const char *value = strchr(option, '=') ? strchr(option, '=') + 1 : "";
    enum ew_step step;
    for (size_t row = 0; row < EW_LENGTH(SELECTIONS); row++) {
        if (ew_starts_with(option, SELECTIONS[row].prefix)) {
            *selection_field(&settings->selection, row) = value;
            return 0;
        }
    }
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
    } else if (ew_starts_with(option, "prefix-map=")) {
        return ew_settings_add_prefix_map(settings, value, error);
    } else if (strcmp(option, "conditions") == 0) {
        settings->measures_conditions = true;
    } else if (strcmp(option, "intel-syntax") == 0) {
        settings->has_intel_syntax = true;
    } else if (strcmp(option, "sampling") == 0) {
        settings->samples = true;
    } else if (strcmp(option, "allow-lost-counts") == 0) {
        settings->allows_lost_counts = true;
    } else if (strcmp(option, "partial-training") == 0) {
        settings->is_partly_trained = true;
    } else if (strcmp(option, "clangs-counts") == 0) {
        settings->has_clangs_counts = true;
    } else if (ew_starts_with(option, "disable=")) {
        if (ew_step_find(value, &step, error) != 0)
            return -1;
        settings->disabled[step] = true;
    } else if (ew_starts_with(option, "print-before=")) {
        return add_passes(&settings->print_before, value, error);
    } else if (ew_starts_with(option, "print-after=")) {
        return add_passes(&settings->print_after, value, error);
    } else {
        return ew_fail(
            error,
            "unknown setting '%s'; choose from mode=, stage=, profile=, directory=, disable=, "
            "print-before=, print-after=, prefix-map=, strip-lines, conditions, intel-syntax, "
            "sampling, allow-lost-counts, partial-training, clangs-counts",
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
    for (unsigned i = 0; ew_settings_need_lines(settings) && i < settings->prefix_map_count; i++)
        EW_PUSH(arena, options, ew_format(arena, "prefix-map=%s", settings->prefix_maps[i]));
    if (settings->measures_conditions)
        EW_PUSH(arena, options, "conditions");
    if (settings->has_intel_syntax)
        EW_PUSH(arena, options, "intel-syntax");
    if (settings->samples)
        EW_PUSH(arena, options, "sampling");
    if (settings->allows_lost_counts)
        EW_PUSH(arena, options, "allow-lost-counts");
    if (settings->is_partly_trained)
        EW_PUSH(arena, options, "partial-training");
    if (settings->has_clangs_counts)
        EW_PUSH(arena, options, "clangs-counts");
    struct ew_selection selection = settings->selection;
    for (size_t row = 0; row < EW_LENGTH(SELECTIONS); row++)
        if (*selection_field(&selection, row))
            EW_PUSH(arena, options,
                    ew_format(arena, "%s%s", SELECTIONS[row].prefix,
                              *selection_field(&selection, row)));
    for (int step = 0; step < EW_STEP_COUNT; step++)
        if (settings->disabled[step])
            EW_PUSH(arena, options, ew_format(arena, "disable=%s", ew_step_names[step]));
    return options;
}

static bool is_kind_of_build(const struct ew_settings *settings, enum ew_when when)
{
    bool optimizes = settings->mode == EW_MODE_USE && !settings->disabled[EW_STEP_ANNOTATION];
    switch (when) {
    case EW_WHEN_COUNTING:
        return settings->mode == EW_MODE_TRAIN || settings->mode == EW_MODE_COVER;
    case EW_WHEN_SAMPLING:
        return settings->samples && settings->stage != EW_AT_LINK;
    case EW_WHEN_READING:
        return optimizes && settings->stage != EW_AT_LINK && !settings->has_clangs_counts;
    case EW_WHEN_LINK_FOLLOWS:
        return optimizes && settings->stage == EW_BEFORE_LINK;
    case EW_WHEN_FINISHING:
        return optimizes && settings->stage != EW_BEFORE_LINK;
    case EW_WHEN_NAMED:
        break;
    }
    return false;
}

bool ew_settings_want(const struct ew_settings *settings, enum ew_pass_id pass)
{
    bool has_work = ew_passes[pass].steps == 0;
    for (int step = 0; step < EW_STEP_COUNT; step++)
        has_work |= ew_pass_has_step(pass, step) && !settings->disabled[step];
    return has_work && is_kind_of_build(settings, ew_passes[pass].when);
}
