/* Reads the address map of an executable or library that was built for sampling. */
#ifndef EW_PROFDATA_PERF_BINARY_H
#define EW_PROFDATA_PERF_BINARY_H

#include "base/error.h"
#include "profdata/perf/address_map.h"

bool ew_is_built_for_sampling(struct ew_arena *arena, const char *path);

/* In hex; "" if the file has none. */
const char *ew_build_id_of(struct ew_arena *arena, const char *path);

/* `path` may be a separate debug file. */
int ew_binary_read(struct ew_arena *arena, const char *path, struct ew_sampled_binary *binary,
                   struct ew_error *error);

#endif
