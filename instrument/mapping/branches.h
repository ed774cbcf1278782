/* Ties each condition and each switch of the source to the edges of its outcomes.
 *
 * Clang counts one value of a condition in a block of its own, and subtracts to get the other. Here
 * the other is the edges that leave the condition for anywhere else. */
#ifndef EW_INSTRUMENT_MAPPING_BRANCHES_H
#define EW_INSTRUMENT_MAPPING_BRANCHES_H

#include "instrument/mapping/mapper.h"

/* Adds the mapping's branches, and the mapper's leaves. A constant condition is no branch. */
void ew_map_branches(struct ew_mapper *mapper);

/* The point of the branch, if the region is a condition; else EW_NONE. */
uint32_t ew_point_of_condition(const struct ew_mapper *mapper, const struct ew_llvm_region *region);

/* The count of an outcome that has the region's expression; else EW_NONE. */
uint32_t ew_count_of_like_outcome(const struct ew_mapper *mapper,
                                  const struct ew_llvm_region *region);

#endif
