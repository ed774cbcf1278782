/* Frames: the versioned, checksummed, zlib-compressed pieces of all our files. */
#ifndef EW_PROFDATA_FORMAT_FRAME_H
#define EW_PROFDATA_FORMAT_FRAME_H

#include "base/bytes.h"
#include "base/error.h"
#include "profdata/abi/layout.h"

struct ew_frame {
    struct ew_frame_header header;
    const uint8_t *packed;
};

/* Appends a frame holding `plain`, and returns its header. */
struct ew_frame_header ew_frame_write(struct ew_writer *out, enum ew_frame_type type,
                                      struct ew_bytes plain);

/* Takes the next frame and verifies it, without unpacking it. `path` is for messages. */
int ew_frame_next(struct ew_reader *in, enum ew_frame_type type, struct ew_frame *frame,
                  const char *path, struct ew_error *error);

int ew_frame_unpack(struct ew_arena *arena, const struct ew_frame *frame, struct ew_bytes *plain,
                    const char *path, struct ew_error *error);

/* ew_frame_next followed by ew_frame_unpack. */
int ew_frame_read(struct ew_arena *arena, struct ew_reader *in, enum ew_frame_type type,
                  struct ew_bytes *plain, const char *path, struct ew_error *error);

/* A frame listed in an index. It is verified and unpacked only when it is needed. */
struct ew_part {
    struct ew_bytes bytes;
    uint64_t checksum;
};

/* The part's bytes lie in `arena`. */
struct ew_part ew_part_pack(struct ew_arena *arena, enum ew_frame_type type, struct ew_bytes plain);

/* Verifies the part and, unless `plain` is NULL, unpacks it. */
int ew_part_read(struct ew_arena *arena, struct ew_part part, enum ew_frame_type type,
                 struct ew_bytes *plain, const char *path, struct ew_error *error);

/* Decompresses a zlib stream of exactly `plain_bytes`. An implausible compression ratio is rejected
 * before anything is allocated. */
bool ew_inflate(struct ew_arena *arena, struct ew_bytes packed, uint64_t plain_bytes,
                struct ew_bytes *plain);

/* Fails unless we can read this format version. */
int ew_check_version(unsigned version, const char *path, struct ew_error *error);

/* Fails with the standard message for a damaged Edgewise file. */
#define ew_fail_damaged(error, path, what)                                                         \
    ew_fail((error), "%s: damaged profile (%s); restore it, or delete it and collect it again",    \
            (path), (what))

#endif
