/* Ties each region and each line of a function to the point whose count it has.
 *
 * Clang gives a region one count, as an expression that holds only if every call returns. The
 * points that have the expression's flow (instrument/mapping/circulation.h) are those that it could
 * mean, and the code's locations pick the right one: for a region the first that runs its code, and
 * for a line the first that runs code on that line. */
#ifndef EW_INSTRUMENT_MAPPING_REGIONS_H
#define EW_INSTRUMENT_MAPPING_REGIONS_H

#include "instrument/mapping/mapper.h"

/* Adds the mapping's regions and spans. The branches must be mapped already. */
void ew_map_regions(struct ew_mapper *mapper);

#endif
