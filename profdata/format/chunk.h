/* A chunk of a merged profile: the descriptions of some functions in one frame, and their counts in
 * another. Profiles of one program have the same descriptions, which are then decoded only once. */
#ifndef EW_PROFDATA_FORMAT_CHUNK_H
#define EW_PROFDATA_FORMAT_CHUNK_H

#include "profdata/format/frame.h"
#include "profdata/model/profile.h"

struct ew_chunk {
    const char *first_name, *last_name;
    struct ew_part descriptions, counts;
};

struct ew_known_chunk {
    ew_records records;
    struct ew_part descriptions;
};

struct ew_queued_counts {
    uint32_t known;      /* the chunk's index in the cache */
    size_t offset, size; /* in the queue's `frames` */
    uint64_t checksum, weight;
    const char *path;
};

/* Counts that wait to be added. Adding one chunk of many files in a row is twice as fast as adding
 * file after file, since its records stay in the processor's cache. A zeroed queue is empty. */
struct ew_chunk_queue {
    struct ew_arena arena;
    EW_VECTOR(struct ew_queued_counts) counts;
    struct ew_writer frames;
};

/* The records of the chunks already added to one profile. A zeroed cache is empty. */
struct ew_chunk_cache {
    EW_VECTOR(struct ew_known_chunk) known;
    struct ew_map by_checksum;
    /* If set, the cache copies its frames, and the counts of chunks that it knows go here. */
    struct ew_chunk_queue *queue;
};

/* `records` must not be empty. If `cache` holds a chunk with the same descriptions, its compressed
 * frame is reused, so the files behind the cache must stay mapped. */
struct ew_chunk ew_chunk_pack(struct ew_arena *arena, ew_records records,
                              const struct ew_chunk_cache *cache);

/* `weight` multiplies the counts. */
int ew_chunk_add(struct ew_profile *profile, struct ew_chunk_cache *cache,
                 const struct ew_chunk *chunk, uint64_t weight, const char *path,
                 struct ew_error *error);

/* Empties the cache's queue. */
int ew_chunks_add_queued(struct ew_profile *profile, const struct ew_chunk_cache *cache,
                         struct ew_error *error);

/* Whether the cache has verified the same bytes before. That is quicker to tell than a checksum. */
bool ew_chunk_cache_has_copy(const struct ew_chunk_cache *cache, struct ew_part descriptions);

/* Appends the ew_record_weight of each function that ran, in order. It unpacks only the counts,
 * which are a small part of a chunk. */
typedef EW_VECTOR(uint64_t) ew_weights;
int ew_chunk_weigh(struct ew_arena *arena, const struct ew_chunk *chunk, ew_weights *weights,
                   const char *path, struct ew_error *error);

#endif
