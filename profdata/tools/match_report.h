/* How much of a profile a build could use: what `show --match` and `pgo` report. */
#ifndef EW_PROFDATA_TOOLS_MATCH_REPORT_H
#define EW_PROFDATA_TOOLS_MATCH_REPORT_H

#include "profdata/io/journals.h"
#include "profdata/model/profile.h"

/* Returns the percentage of the profile's weight that is exact or recovered. The text form lists
 * `top` of the functions that did not match exactly. */
double ew_write_match_report(struct ew_writer *out, const struct ew_profile *profile,
                             ew_found_journals found, uint64_t top, bool json);

#endif
