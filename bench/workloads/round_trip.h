#ifndef EW_BENCH_ROUND_TRIP_H
#define EW_BENCH_ROUND_TRIP_H

#include "rounds.h"

/* Packs or unpacks into `out`, and returns the size, or 0 on failure. */
typedef size_t coder(const char *in, size_t size, char *out, size_t room, int level);

/* Requires that the data survive, and returns a digest of the packed form. */
static inline uint64_t round_trip(coder *pack, coder *unpack, const char *data, size_t size,
                                  int level)
{
    /* Kept between calls, or page faults would outweigh the fastest codecs. */
    static char packed[1 << 23], unpacked[1 << 22];
    size_t packed_size = pack(data, size, packed, sizeof packed, level);
    require(unpack(packed, packed_size, unpacked, sizeof unpacked, level) == size &&
                memcmp(data, unpacked, size) == 0,
            "the round trip");
    return digest(0, packed, packed_size);
}

#endif
