/* Where the regions of clang's mapping lie, as a report shows them.
 *
 * A view is text, that of the function or of a file that it includes, or it is the body of a macro.
 * Only text has lines. All that is in a macro is shown where the outermost macro is used. */
#ifndef EW_INSTRUMENT_MAPPING_VIEWS_H
#define EW_INSTRUMENT_MAPPING_VIEWS_H

#include "instrument/source/directives.h"
#include "profdata/llvm/coverage_mapping.h"

struct ew_view {
    struct ew_source *source; /* NULL if nothing leads to this view */
    uint32_t use;             /* for a macro: the outermost expansion region; else EW_NONE */
    uint32_t key;
    const char *macros;
    /* For text: */
    uint32_t first_line, last_line;
    EW_VECTOR(struct ew_line_directive) directives; /* those in force there */
    size_t recent;                                  /* the one that was last found */
};

struct ew_views {
    struct ew_arena *arena;
    struct ew_sources *sources;
    struct ew_function *function; /* receives the files */
    struct ew_llvm_mapping clang; /* the region of a macro's use also covers its arguments */
    struct ew_view *at;
    struct ew_map places;
};

/* `heading` is the function's presumed line, if that is known; it tells which directives hold. */
void ew_views_find(struct ew_views *views, ew_strings files, const struct ew_source *heading_file,
                   uint32_t heading);

static inline struct ew_llvm_region *ew_first_region(const struct ew_views *views, uint32_t view)
{
    return views->clang.regions.at + views->clang.views.at[view].first_region;
}

#define EW_EACH_REGION(region, all, view)                                                          \
    for (struct ew_llvm_region * (region) = ew_first_region(all, view);                            \
         (region) < ew_first_region(all, view) + (all)->clang.views.at[view].region_count;         \
         (region)++)

/* Clang gives each region of a system header's macro the first byte of its use, and no width. */
static inline bool ew_is_in_system_macro(const struct ew_llvm_region *region)
{
    return ew_position_key(region->start) == ew_position_key(region->end);
}

/* The line of text that has this presumed line; 0 if none has. */
uint32_t ew_view_line(struct ew_view *view, const struct ew_source *presumed, uint32_t line);

/* A line of text as reports show it; number 0 for a #line directive. */
struct ew_line ew_reported_line(struct ew_views *views, const struct ew_view *view, uint32_t line);

/* A region's place, which no earlier region of its kind has. `text` goes into its key. */
struct ew_source_place ew_place_of(struct ew_views *views, const struct ew_llvm_region *region,
                                   const char *text);

/* A region's source, on one line and shortened. */
const char *ew_text_of(struct ew_views *views, const struct ew_llvm_region *region);

#endif
