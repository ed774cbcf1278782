/* Converts the recordings of `perf record` to a profile. */
#ifndef EW_PROFDATA_PERF_IMPORT_H
#define EW_PROFDATA_PERF_IMPORT_H

#include "profdata/model/profile.h"

/* Imports the samples that fall in `binaries`. If that list is empty, uses every sampling build
 * that is still at its recorded path. */
int ew_import_samples(struct ew_arena *arena, ew_strings recordings, ew_strings binaries,
                      struct ew_profile *profile, struct ew_error *error);

#endif
