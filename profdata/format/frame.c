#include "profdata/format/frame.h"

#include "profdata/abi/checksum.h"

#include <assert.h>
#include <libdeflate.h>
#include <pthread.h>

/* Higher levels gain little on notes, and take several times as long. */
enum { PACKING_LEVEL = 3 };

/* Real profiles pack about 5 to 1. Only a small or a very regular one gets far beyond that. */
enum { MOST_RATIO = 250, ANY_RATIO_BYTES = 32 << 20 };

struct ew_frame_header ew_frame_write(struct ew_writer *out, enum ew_frame_type type,
                                      struct ew_bytes plain)
{
    struct ew_frame_header header;
    struct libdeflate_compressor *packer = ew_must(libdeflate_alloc_compressor(PACKING_LEVEL));
    size_t room = libdeflate_zlib_compress_bound(packer, plain.size);
    EW_RESERVE(out->arena, *out, sizeof header + room);
    uint8_t *packed = out->at + out->count + sizeof header;
    size_t packed_bytes = libdeflate_zlib_compress(packer, plain.size ? plain.data : packed,
                                                   plain.size, packed, room);
    libdeflate_free_compressor(packer);
    assert(packed_bytes > 0 && plain.size <= EW_FRAME_MOST_BYTES);
    header = ew_frame_header_for(type, plain.size, packed, packed_bytes);
    ew_put_raw(out, &header, sizeof header);
    out->count += packed_bytes;
    return header;
}

int ew_check_version(unsigned version, const char *path, struct ew_error *error)
{
    if (version > EW_FORMAT_VERSION)
        return ew_fail(error,
                       "%s: profile format %u is newer than this Edgewise reads (%d); "
                       "upgrade Edgewise",
                       path, version, EW_FORMAT_VERSION);
    return version == 0 ? ew_fail_damaged(error, path, "no format version") : 0;
}

int ew_frame_next(struct ew_reader *in, enum ew_frame_type type, struct ew_frame *frame,
                  const char *path, struct ew_error *error)
{
    struct ew_frame_header *header = &frame->header;
    *header = (struct ew_frame_header){0};
    ew_get_into(in, header, sizeof *header);
    if (in->failed)
        return ew_fail_damaged(error, path, "it is cut short");
    if (header->magic != EW_FRAME_MAGIC)
        return ew_fail_damaged(error, path, "wrong magic number");
    if (ew_check_version(header->version, path, error) != 0)
        return -1;
    frame->packed = ew_get_raw(in, header->packed_bytes).data;
    if (in->failed)
        return ew_fail_damaged(error, path, "it is cut short");
    if (header->checksum != ew_frame_checksum(header, frame->packed))
        return ew_fail_damaged(error, path, "wrong checksum");
    if (header->type != type)
        return ew_fail_damaged(error, path, "it holds another kind of data");
    return 0;
}

static pthread_key_t unpacker_key;

static void free_unpacker(void *unpacker)
{
    libdeflate_free_decompressor(unpacker);
}

static void make_unpacker_key(void)
{
    if (pthread_key_create(&unpacker_key, free_unpacker) != 0)
        ew_must(NULL);
}

/* Each thread keeps one. For a small frame, filling a new one's tables is most of the work. */
static struct libdeflate_decompressor *own_unpacker(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_unpacker_key);
    if (!pthread_getspecific(unpacker_key))
        pthread_setspecific(unpacker_key, libdeflate_alloc_decompressor());
    return ew_must(pthread_getspecific(unpacker_key));
}

bool ew_inflate(struct ew_arena *arena, struct ew_bytes packed, uint64_t plain_bytes,
                struct ew_bytes *plain)
{
    enum { DEFLATE_BEST_RATIO = 1032 };
    if (plain_bytes > EW_FRAME_MOST_BYTES || plain_bytes / DEFLATE_BEST_RATIO > packed.size ||
        (plain_bytes > ANY_RATIO_BYTES && plain_bytes / MOST_RATIO > packed.size))
        return false;
    uint8_t *data = EW_NEW(arena, uint8_t, plain_bytes);
    *plain = (struct ew_bytes){data, plain_bytes};
    return libdeflate_zlib_decompress(own_unpacker(), packed.data, packed.size, data, plain_bytes,
                                      NULL) == LIBDEFLATE_SUCCESS;
}

int ew_frame_unpack(struct ew_arena *arena, const struct ew_frame *frame, struct ew_bytes *plain,
                    const char *path, struct ew_error *error)
{
    if (!ew_inflate(arena, (struct ew_bytes){frame->packed, frame->header.packed_bytes},
                    frame->header.plain_bytes, plain))
        return ew_fail_damaged(error, path, "it does not decompress to a possible size");
    return 0;
}

int ew_frame_read(struct ew_arena *arena, struct ew_reader *in, enum ew_frame_type type,
                  struct ew_bytes *plain, const char *path, struct ew_error *error)
{
    struct ew_frame frame;
    if (ew_frame_next(in, type, &frame, path, error) != 0)
        return -1;
    return ew_frame_unpack(arena, &frame, plain, path, error);
}

struct ew_part ew_part_pack(struct ew_arena *arena, enum ew_frame_type type, struct ew_bytes plain)
{
    struct ew_arena scratch = {0}; /* packing needs room for the worst case */
    struct ew_writer frame = {.arena = &scratch};
    struct ew_part part = {.checksum = ew_frame_write(&frame, type, plain).checksum};
    part.bytes =
        (struct ew_bytes){(const uint8_t *)ew_copy(arena, frame.at, frame.count), frame.count};
    ew_arena_free(&scratch);
    return part;
}

int ew_part_read(struct ew_arena *arena, struct ew_part part, enum ew_frame_type type,
                 struct ew_bytes *plain, const char *path, struct ew_error *error)
{
    struct ew_reader in = ew_read(part.bytes);
    struct ew_frame frame;
    if (ew_frame_next(&in, type, &frame, path, error) != 0)
        return -1;
    if (frame.header.checksum != part.checksum || !ew_read_whole(&in))
        return ew_fail_damaged(error, path, "its parts do not belong together");
    return plain ? ew_frame_unpack(arena, &frame, plain, path, error) : 0;
}
