/* Usage: run_lz4 FILE ROUNDS. Packs and unpacks it with the fast and the thorough compressor. */
#include "round_trip.h"

#include <lz4hc.h>

static size_t pack(const char *in, size_t size, char *out, size_t room, int level)
{
    return (size_t)(level ? LZ4_compress_HC(in, out, (int)size, (int)room, level)
                          : LZ4_compress_default(in, out, (int)size, (int)room));
}

static size_t unpack(const char *in, size_t size, char *out, size_t room, int level)
{
    (void)level;
    return (size_t)LZ4_decompress_safe(in, out, (int)size, (int)room);
}

static uint64_t work(const char *data, size_t size)
{
    uint64_t sum =
        round_trip(pack, unpack, data, size, 4) + round_trip(pack, unpack, data, size, 9);
    for (int repeat = 0; repeat < 12; repeat++)
        sum += round_trip(pack, unpack, data, size, 0);
    return sum;
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
