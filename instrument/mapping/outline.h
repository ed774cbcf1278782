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
};

struct ew_outline ew_outline_of(struct ew_mapper *mapper, uint32_t view);

/* The first point with code between two positions. If there is none, it is that of the code after
 * them, or EW_NONE. Later code may come earlier in the function: a handler follows the first call
 * that can throw to it. */
uint32_t ew_outline_anchor(const struct ew_outline *outline, struct ew_position from,
                           struct ew_position to);

/* The point of the last code before a position, or else the first point. */
uint32_t ew_outline_point_before(const struct ew_outline *outline, struct ew_position at);

bool ew_outline_has_code(const struct ew_outline *outline, struct ew_position from,
                         struct ew_position to);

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
