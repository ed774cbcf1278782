/* Merged profiles (.ewprof): an index, a directory, then chunks of records sorted by name.
 * A compile unpacks only the chunks that hold its functions. */
#ifndef EW_PROFDATA_MERGED_H
#define EW_PROFDATA_MERGED_H

#include "profdata/chunk.h"
#include "profdata/summary.h"

/* The same counts always give the same bytes. Sorts the profile. */
struct ew_bytes ew_merged_encode(struct ew_arena *arena, struct ew_profile *profile);

int ew_merged_save(struct ew_profile *profile, const char *path, struct ew_error *error);

/* Points into the file. */
struct ew_merged {
    const char *path;
    uint64_t runs;
    struct ew_summary summary;
    struct ew_frame directory;
    EW_VECTOR(struct ew_chunk) chunks;
};

/* Verifies every byte, and unpacks only the index. */
int ew_merged_open(struct ew_arena *arena, struct ew_bytes file, const char *path,
                   struct ew_merged *merged, struct ew_error *error);

/* The directory says which chunks hold a function that ran and has a clue (profdata/record.h). */
struct ew_directory_entry {
    uint32_t clue, chunk;
};
typedef EW_VECTOR(struct ew_directory_entry) ew_directory;

/* Sorted by clue. */
int ew_merged_read_directory(struct ew_arena *arena, const struct ew_merged *merged,
                             ew_directory *directory, struct ew_error *error);

/* Adds all of a file's counts to `profile`, times `weight`. */
int ew_merged_add(struct ew_profile *profile, struct ew_chunk_cache *cache, struct ew_bytes file,
                  uint64_t weight, const char *path, struct ew_error *error);

#endif
