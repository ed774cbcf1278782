/* Usage: run_libdeflate FILE ROUNDS. Packs and unpacks it as gzip, with each of the match finders.
 */
#include "round_trip.h"

#include <libdeflate.h>

static size_t pack(const char *in, size_t size, char *out, size_t room, int level)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    size_t made = libdeflate_gzip_compress(compressor, in, size, out, room);
    libdeflate_free_compressor(compressor);
    return made;
}

static size_t unpack(const char *in, size_t size, char *out, size_t room, int level)
{
    (void)level;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    size_t made = 0;
    libdeflate_gzip_decompress(decompressor, in, size, out, room, &made);
    libdeflate_free_decompressor(decompressor);
    return made;
}

static uint64_t work(const char *data, size_t size)
{
    static const int levels[] = {1, 1, 3, 6, 6, 9, 10};
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof levels / sizeof levels[0]; i++)
        sum += round_trip(pack, unpack, data, size, levels[i]);
    return sum;
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
