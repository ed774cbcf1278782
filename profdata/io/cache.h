/* Caches the merged profile of a large profile directory, in that directory. A raw profile has no
 * index, so without the cache every compile of a build would read the whole program's profile. */
#ifndef EW_PROFDATA_IO_CACHE_H
#define EW_PROFDATA_IO_CACHE_H

#include "profdata/io/inputs.h"

/* Returns the path of the merged profile of `inputs`, which were found in `directory`, and writes
 * it if it does not exist. Its name is a hash of their content. Returns NULL if the inputs are
 * small or damaged, or the cache cannot be written. */
const char *ew_cached_sum(const struct ew_inputs *inputs, const char *directory);

#endif
