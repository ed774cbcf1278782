/* The hashes that the runtime and the readers must agree on. */
#ifndef EW_PROFDATA_ABI_CHECKSUM_H
#define EW_PROFDATA_ABI_CHECKSUM_H

#include "base/hash.h"
#include "profdata/abi/layout.h"

#include <stddef.h>

static inline uint64_t ew_frame_checksum(const struct ew_frame_header *header, const void *packed)
{
    return ew_hash(packed, header->packed_bytes,
                   ew_hash(header, offsetof(struct ew_frame_header, checksum), 0));
}

static inline struct ew_frame_header ew_frame_header_for(enum ew_frame_type type,
                                                         size_t plain_bytes, const void *packed,
                                                         size_t packed_bytes)
{
    struct ew_frame_header header = {.magic = EW_FRAME_MAGIC,
                                     .version = EW_FORMAT_VERSION,
                                     .type = (uint16_t)type,
                                     .plain_bytes = (uint32_t)plain_bytes,
                                     .packed_bytes = (uint32_t)packed_bytes};
    header.checksum = ew_frame_checksum(&header, packed);
    return header;
}

/* A binary's id starts at 0 and is extended with each module's notes checksum, in link order. */
static inline uint64_t ew_binary_id_extend(uint64_t id, uint64_t notes_checksum)
{
    return ew_hash(&notes_checksum, sizeof notes_checksum, id);
}

#endif
