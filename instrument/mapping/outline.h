/* The outline of one view of text: how its regions nest, and which code belongs to each. */
#ifndef EW_INSTRUMENT_MAPPING_OUTLINE_H
#define EW_INSTRUMENT_MAPPING_OUTLINE_H

#include "instrument/mapping/mapper.h"

/* A family is a region and those nested in it that have its expression, such as a block and the
 * conditions of its statements. */
struct ew_outlined {
    const struct ew_llvm_region *region;
    uint32_t counter; /* for an expansion, that of the first region that it leads to */
    uint32_t family;
    /* For the caller; both start as EW_NONE. */
    uint32_t point, count;
};

struct ew_placed_code {
    uint64_t at; /* a position's key */
    uint32_t family, point;
    bool only_jumps;
};

struct ew_outline {
    EW_VECTOR(struct ew_outlined) regions; /* each before those in it; no branches */
    EW_VECTOR(struct ew_placed_code) by_position, by_family;
    uint32_t *earliest; /* by index in `by_position`: the first point of all code from there on */
};

struct ew_outline ew_outline_of(struct ew_mapper *mapper, uint32_t view);

/* The first point whose code is at or after a position; EW_NONE if there is none. */
uint32_t ew_outline_anchor(const struct ew_outline *outline, struct ew_position from);

/* The code of a region's family from one position up to another, or to the region's end. */
typedef EW_VECTOR(const struct ew_placed_code) ew_placed_codes;
ew_placed_codes ew_outline_code(const struct ew_outline *outline, const struct ew_outlined *region,
                                struct ew_position from, struct ew_position to);

/* Walks the regions. A zeroed one is before the first. */
struct ew_outline_cursor {
    ew_ids open;
    size_t next;
};

/* Opens the next region if it starts at or before `at`, and returns it; else NULL. */
struct ew_outlined *ew_outline_open(struct ew_arena *arena, const struct ew_outline *outline,
                                    struct ew_outline_cursor *cursor, uint64_t at);

/* The innermost of the opened regions that goes on past `at`, or NULL. */
struct ew_outlined *ew_outline_innermost(const struct ew_outline *outline,
                                         struct ew_outline_cursor *cursor, uint64_t at);

#endif
