/* Scans that are unrolled: each trip makes the same test of 2, 4, 8 or 16 bytes in a row.
 *
 * If only whole trips were skipped, the last one would still end in a mispredicted branch. But
 * usually all copies of the test lead to one block, with values that differ by the copy's offset.
 * The scan can then go there directly from any byte. */
#ifndef EW_OPT_TRANSFORM_SCAN_UNROLLED_H
#define EW_OPT_TRANSFORM_SCAN_UNROLLED_H

#include "opt/transform/scan_loop.h"

/* Leaves only the first copy of the test in `scan`, and sets its `join` if it has one. Returns
 * NULL, or why the trip does not consist of such copies. */
const char *ew_scan_reroll(const struct ew_ir_graph *graph, struct ew_scan *scan);

#endif
