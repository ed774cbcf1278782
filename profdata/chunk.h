/* A chunk of a merged profile: the descriptions of some functions, and apart from them their
 * counts. Profiles of one program have the same descriptions, which are then decoded only once. */
#ifndef EW_PROFDATA_CHUNK_H
#define EW_PROFDATA_CHUNK_H

#include "profdata/frame.h"
#include "profdata/profile.h"

struct ew_chunk {
    const char *first_name, *last_name;
    struct ew_frame descriptions, counts;
};

/* Appends the two frames, and gives their checksums. */
void ew_chunk_write(struct ew_writer *out, const struct ew_record *records, size_t count,
                    uint64_t checksums[2]);

/* The records of the chunks that one profile has seen. A zeroed one is empty. */
struct ew_chunk_cache {
    EW_VECTOR(ew_records) lists;
    struct ew_map by_checksum;
};

/* `weight` multiplies the counts. */
int ew_chunk_add(struct ew_profile *profile, struct ew_chunk_cache *cache,
                 const struct ew_chunk *chunk, uint64_t weight, const char *path,
                 struct ew_error *error);

#endif
