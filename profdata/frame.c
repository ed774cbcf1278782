#include "profdata/frame.h"

#include "profdata/checksum.h"

#include <assert.h>
#include <zlib.h>

/* Level 3 packs notes within a tenth of the default level's size, in half its time. */
enum { PACKING_LEVEL = 3, DEFLATE_BEST_RATIO = 1032 };

struct ew_frame_header ew_frame_write(struct ew_writer *out, enum ew_frame_type type,
                                      struct ew_bytes plain)
{
    struct ew_frame_header header;
    uLongf packed_bytes = compressBound(plain.size);
    EW_RESERVE(out->arena, *out, sizeof header + packed_bytes);
    uint8_t *packed = out->at + out->count + sizeof header;
    int status = compress2(packed, &packed_bytes, plain.data, plain.size, PACKING_LEVEL);
    assert(status == Z_OK && plain.size <= EW_FRAME_MOST_BYTES);
    (void)status;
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
    if (header->plain_bytes > EW_FRAME_MOST_BYTES ||
        header->plain_bytes > (uint64_t)DEFLATE_BEST_RATIO * header->packed_bytes)
        return ew_fail_damaged(error, path, "it claims an impossible size");
    return 0;
}

int ew_frame_unpack(struct ew_arena *arena, const struct ew_frame *frame, struct ew_bytes *plain,
                    const char *path, struct ew_error *error)
{
    uLongf size = frame->header.plain_bytes;
    uint8_t *data = EW_NEW(arena, uint8_t, size);
    if (uncompress(data, &size, frame->packed, frame->header.packed_bytes) != Z_OK ||
        size != frame->header.plain_bytes)
        return ew_fail_damaged(error, path, "it does not decompress");
    *plain = (struct ew_bytes){data, size};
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
