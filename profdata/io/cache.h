/* Keeps the sum of a large directory of profiles inside it. A raw profile has no index, so without
 * this every compile of a build would read the whole program's. */
#ifndef EW_PROFDATA_IO_CACHE_H
#define EW_PROFDATA_IO_CACHE_H

#include "profdata/io/inputs.h"

/* The path of a merged profile of `inputs`, which were found in `directory`. It is named after
 * their content, and made if it is not there. NULL if they are small or damaged, or it cannot be
 * written. */
const char *ew_cached_sum(const struct ew_inputs *inputs, const char *directory);

#endif
