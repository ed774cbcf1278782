/* Counters that clang's expressions use, but that its code never increments.
 *
 * If nothing in a `try` block can throw, clang drops the handlers, and with them the increment that
 * says how often the statement was left. Every later expression is short by that much. The flow of
 * such a counter follows from a region that uses it and has code. */
#ifndef EW_INSTRUMENT_MAPPING_UNCOUNTED_H
#define EW_INSTRUMENT_MAPPING_UNCOUNTED_H

#include "instrument/mapping/mapper.h"

void ew_solve_uncounted(struct ew_mapper *mapper);

#endif
