/* From the recordings of `perf record` to a profile. */
#ifndef EW_PROFDATA_PERF_IMPORT_H
#define EW_PROFDATA_PERF_IMPORT_H

#include "profdata/model/profile.h"

/* Takes the samples of `binaries`, or if there are none, of all that are still where they ran. */
int ew_import_samples(struct ew_arena *arena, ew_strings recordings, ew_strings binaries,
                      struct ew_profile *profile, struct ew_error *error);

#endif
