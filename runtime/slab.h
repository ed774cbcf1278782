/* Slabs: files of counters, each mapped shared and written by one thread at a time.
 *
 * A slab is claimed with flock, and the lock lasts exactly as long as the mapping. So
 * counts outlive any death of the process, and the slab is then free for the next run. */
#ifndef EW_RUNTIME_SLAB_H
#define EW_RUNTIME_SLAB_H

#include "runtime/binary.h"

struct ew_slab {
    struct ew_slab_header *header;
    unsigned index; /* EW_NO_INDEX: it is private memory, and its counts are lost */
    /* What a reset goes back to: the counters as earlier runs left them. NULL for zeros. */
    uint64_t *baseline;
};

static inline uint64_t *ew_slab_counters(const struct ew_slab *slab)
{
    return (uint64_t *)(slab->header + 1);
}

static inline bool ew_slab_is_ours(const struct ew_slab_header *header, size_t file_bytes)
{
    return header->magic == EW_SLAB_MAGIC && header->version == EW_FORMAT_VERSION &&
           header->binary_id == ew_binary.id && file_bytes == ew_binary.slab_bytes;
}

/* Maps a free slab, making one if need be. If `slab->header` is set, the new mapping replaces
 * the old at that address, in one step for all threads. Returns 0, or -errno with nothing changed.
 */
int ew_slab_claim(struct ew_slab *slab);

/* Gives up the file and puts private memory at the same address, or anywhere if there is none. */
void ew_slab_make_private(struct ew_slab *slab);

void ew_slab_unmap(struct ew_slab *slab);

/* Lets go of a slab that a live thread may still use, when its library is unloaded. */
void ew_slab_strand(struct ew_slab *slab);

/* Puts the counters back to the baseline. `in_use`: another thread may be counting in it. */
void ew_slab_reset(struct ew_slab *slab, bool in_use);

/* Whether the file has lost its name, and with it the counts. */
bool ew_slab_was_deleted(const struct ew_slab *slab);

#endif
