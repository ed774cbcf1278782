/* Puts code at the top of a loop that skips its idle trips, `lanes` bytes at a time.
 *
 *     top:  if (the next trip would not load each byte) goto head;
 *           if (the lanes from there cross a page) goto head;
 *           n = the trips before the first that fails a test;
 *           step the variables n times;
 *           if (that was all the lanes) goto top;
 *     head: one trip of the loop as it was; goto top;
 *
 * So a wide load stays in a page that the program was about to read, and whatever is not idle is
 * still done by the loop's own code. */
#ifndef EW_OPT_TRANSFORM_SCAN_REWRITE_H
#define EW_OPT_TRANSFORM_SCAN_REWRITE_H

#include "opt/transform/scan_loop.h"

/* No computed goto may lead to the header. `graph` is stale afterwards. */
void ew_scan_rewrite(struct ew_job *job, const struct ew_ir_graph *graph, struct ew_scan *scan);

#endif
