// Usage: run_snappy FILE ROUNDS. Packs, validates and unpacks it.
#include "round_trip.h"

#include <snappy.h>

namespace
{

size_t pack(const char *in, size_t size, char *out, size_t room, int)
{
    size_t made = 0;
    if (snappy::MaxCompressedLength(size) <= room)
        snappy::RawCompress(in, size, out, &made);
    return made;
}

size_t unpack(const char *in, size_t size, char *out, size_t room, int)
{
    size_t made = 0;
    bool fits = snappy::GetUncompressedLength(in, size, &made) && made <= room;
    return fits && snappy::IsValidCompressedBuffer(in, size) && snappy::RawUncompress(in, size, out)
               ? made
               : 0;
}

} // namespace

int main(int argc, char **argv)
{
    return run_rounds(argc, argv, [](const char *data, size_t size) {
        return round_trip(pack, unpack, data, size, 0);
    });
}
