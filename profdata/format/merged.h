/* Merged profiles (.ewprof): an index, the pages of a directory, then chunks of records sorted by
 * name. A compile unpacks only the chunks that hold its functions. */
#ifndef EW_PROFDATA_FORMAT_MERGED_H
#define EW_PROFDATA_FORMAT_MERGED_H

#include "profdata/format/chunk.h"
#include "profdata/format/directory.h"
#include "profdata/model/summary.h"

#include <stdio.h>

/* Files of this size or more are read chunk by chunk where possible. */
enum { EW_LARGE_PROFILE_BYTES = 4 << 20 };

/* The decoded index of a merged profile. */
struct ew_merged {
    const char *path;
    uint64_t runs;
    unsigned losses;
    struct ew_summary summary;
    EW_VECTOR(struct ew_part) pages; /* at least one */
    EW_VECTOR(struct ew_chunk) chunks;
    ew_pieces tests; /* see profdata/tests/store.h; when read, one piece or none */
};

void ew_merged_write(FILE *out, const struct ew_merged *merged);

/* Reads only the index, and checks the file's size. The result points into `file`. */
int ew_merged_open(struct ew_arena *arena, struct ew_bytes file, const char *path,
                   struct ew_merged *merged, struct ew_error *error);

/* Verifies the checksums of the pages and the chunks. */
int ew_merged_verify(const struct ew_merged *merged, struct ew_error *error);

/* The first chunk that could hold this name or a later one. */
size_t ew_merged_seek(const struct ew_merged *merged, const char *name);

/* Adds a file's counts to `profile`, times `weight`. If a checksum is wrong, nothing is added. */
int ew_merged_add(struct ew_profile *profile, struct ew_chunk_cache *cache, struct ew_bytes file,
                  uint64_t weight, const char *path, struct ew_error *error);

#endif
