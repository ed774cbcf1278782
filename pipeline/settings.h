/* What the driver tells the plugin, as `-edgewise=NAME=VALUE` options. */
#ifndef EW_PIPELINE_SETTINGS_H
#define EW_PIPELINE_SETTINGS_H

#include "base/arena.h"
#include "pipeline/passes.h"

/* How `edgewise pgo` reaches the driver through any build system: flags that go before each
 * command's own. */
#define EW_FLAGS_VARIABLE "EDGEWISE_FLAGS"

/* If set, every pass is followed by the checks of ir/verify.h. */
#define EW_CHECK_VARIABLE "EDGEWISE_CHECK"

enum ew_mode { EW_MODE_NONE, EW_MODE_TRAIN, EW_MODE_COVER, EW_MODE_USE, EW_MODE_COUNT };

/* Link-time optimization runs the late passes in the linker. */
enum ew_lto_stage { EW_WHOLE_COMPILE, EW_BEFORE_LINK, EW_AT_LINK, EW_STAGE_COUNT };

enum { EW_MOST_PREFIX_MAPS = 64 };

/* Which functions are counted. Each is the value of a flag of clang's, or NULL. */
struct ew_selection {
    const char *lists, *list_section; /* -fprofile-list, a path on each line; "llvm" by default */
    const char *groups, *group;       /* -fprofile-function-groups, and the one selected */
    const char *only_files, *excluded_files; /* -fprofile-filter-files, -fprofile-exclude-files */
};

struct ew_settings {
    enum ew_mode mode;
    enum ew_lto_stage stage;
    const char *profile;      /* to read; may be NULL */
    const char *directory;    /* for the runtime to write in; may be NULL */
    bool strips_lines;        /* the line tables are there only for us to read */
    bool has_intel_syntax;    /* the compiler writes its assembly so */
    bool samples;             /* marks blocks for `edgewise import`, whatever the mode */
    bool allows_lost_counts;  /* in the profile that is read */
    bool is_partly_trained;   /* a function that never ran is unknown, and not cold */
    bool has_clangs_counts;   /* clang reads the profile, and leaves us the late steps */
    bool measures_conditions; /* MC/DC, in a coverage build */
    /* Each is OLD=NEW, as for -ffile-prefix-map. They lead back to the sources. */
    const char *prefix_maps[EW_MOST_PREFIX_MAPS];
    unsigned prefix_map_count;
    struct ew_selection selection;
    bool disabled[EW_STEP_COUNT];
    unsigned print_before, print_after; /* a bit for each pass around which to print the IR */
};

/* Whether the build writes notes, which name source lines. */
static inline bool ew_settings_need_lines(const struct ew_settings *settings)
{
    return settings->mode == EW_MODE_TRAIN || settings->mode == EW_MODE_COVER || settings->samples;
}

/* Keeps pointing to `map`. */
int ew_settings_add_prefix_map(struct ew_settings *settings, const char *map,
                               struct ew_error *error);

/* Applies one NAME=VALUE, and keeps pointing into it. */
int ew_settings_parse(struct ew_settings *settings, const char *option, struct ew_error *error);

/* The options that give these settings. */
ew_strings ew_settings_format(struct ew_arena *arena, const struct ew_settings *settings);

/* Whether a build with these settings runs the pass. */
bool ew_settings_want(const struct ew_settings *settings, enum ew_pass_id pass);

#endif
