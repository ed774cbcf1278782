/* The one content hash: XXH3, inlined so that the runtime needs no library for it. */
#ifndef EW_BASE_HASH_H
#define EW_BASE_HASH_H

#include <stdint.h>

#define XXH_INLINE_ALL
#define XXH_NO_STDLIB
#include <xxhash.h>

static inline uint64_t ew_hash(const void *data, size_t size_bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size_bytes, seed);
}

#endif
