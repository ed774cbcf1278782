/* What `edgewise show` prints: a summary and the hottest functions, or some functions in full. */
#ifndef EW_PROFDATA_TOOLS_LISTING_H
#define EW_PROFDATA_TOOLS_LISTING_H

#include "profdata/tools/top_functions.h"

int ew_show_as_text(struct ew_writer *out, const struct ew_top_functions *top,
                    struct ew_error *error);
int ew_show_as_json(struct ew_writer *out, const struct ew_top_functions *top,
                    struct ew_error *error);

#endif
