/* Usage: run_xz FILE ROUNDS. Packs and unpacks it with hash chains and with binary trees. */
#include "round_trip.h"

#include <lzma.h>

static size_t pack(const char *in, size_t size, char *out, size_t room, int level)
{
    size_t made = 0;
    lzma_ret status =
        lzma_easy_buffer_encode((uint32_t)level, LZMA_CHECK_CRC64, NULL, (const uint8_t *)in, size,
                                (uint8_t *)out, &made, room);
    return status == LZMA_OK ? made : 0;
}

static size_t unpack(const char *in, size_t size, char *out, size_t room, int level)
{
    (void)level;
    uint64_t memory_limit = UINT64_MAX;
    size_t taken = 0, made = 0;
    lzma_ret status = lzma_stream_buffer_decode(&memory_limit, 0, NULL, (const uint8_t *)in, &taken,
                                                size, (uint8_t *)out, &made, room);
    return status == LZMA_OK ? made : 0;
}

static uint64_t work(const char *data, size_t size)
{
    return round_trip(pack, unpack, data, size, 1) + round_trip(pack, unpack, data, size, 4);
}

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, work);
}
