/* What `edgewise show` prints: a summary and the hottest functions, or some functions in full. */
#ifndef EW_CLI_LISTING_H
#define EW_CLI_LISTING_H

#include "profdata/digest.h"

int ew_list_digest(struct ew_writer *out, const struct ew_digest *digest, bool json,
                   struct ew_error *error);

#endif
