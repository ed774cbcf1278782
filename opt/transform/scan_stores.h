/* Scans that keep their position in memory, as `while (in->text[in->at] == ' ') in->at++;` does.
 *
 * A byte may alias anything, so LLVM leaves the store in the loop. But if each trip stores to the
 * same place, and no load reads that place, then only the last store matters. */
#ifndef EW_OPT_TRANSFORM_SCAN_STORES_H
#define EW_OPT_TRANSFORM_SCAN_STORES_H

#include "opt/transform/trip_replay.h"

/* NULL if the trip's stores are of that kind, provided that ew_build_apart holds for each load. */
const char *ew_check_stores(struct ew_trip *trip, ew_values stores);

/* Whether a load is clear of the stores, from the trip before to `trips` trips from now. NULL if it
 * always is. */
LLVMValueRef ew_build_apart(struct ew_replay *replay, LLVMValueRef load, ew_values stores,
                            unsigned trips);

#endif
