/* The framing that .gcno and .gcda files share, for gcc 9 to 16 and for clang. */
#ifndef EW_PROFDATA_GCOV_STREAM_H
#define EW_PROFDATA_GCOV_STREAM_H

#include "base/bytes.h"
#include "base/error.h"

#define EW_GCNO_MAGIC 0x67636e6fU
#define EW_GCDA_MAGIC 0x67636461U

#define EW_TAG_FUNCTION 0x01000000U
#define EW_TAG_BLOCKS 0x01410000U
#define EW_TAG_ARCS 0x01430000U
#define EW_TAG_LINES 0x01450000U
#define EW_TAG_CONDITIONS 0x01470000U
#define EW_TAG_SUMMARY 0xa1000000U
#define EW_TAG_OLD_SUMMARY 0xa3000000U
#define EW_TAG_COUNTERS(kind) (0x01a10000U + 0x20000U * (kind))

enum { EW_ARC_COUNTERS = 0, EW_CONDITION_COUNTERS = 8, EW_COUNTER_KINDS = 10 };

struct ew_gcov_header {
    uint32_t version, stamp, checksum;
    unsigned major; /* of gcc; 4 for the layout that older clangs write */
};

unsigned ew_gcov_major(uint32_t version);

/* From gcc 12, lengths are in bytes and there is a checksum; before, they are in words. */
static inline size_t ew_gcov_unit_bytes(const struct ew_gcov_header *header)
{
    return header->major >= 12 ? 1 : 4;
}

int ew_gcov_read_header(struct ew_reader *in, uint32_t magic, struct ew_gcov_header *header,
                        const char *path, struct ew_error *error);

/* Points into the bytes being read; "" for no string. */
const char *ew_gcov_get_string(struct ew_reader *in, const struct ew_gcov_header *header);

struct ew_gcov_record {
    uint32_t tag;
    struct ew_reader body;
    size_t zero_bytes; /* counters that are all 0 are given by their size alone */
};

/* Reads the next record. Returns false at a zero tag, at the end of the file, and on damage, which
 * sets `in->failed`. `*terminated` is true for a zero tag and false at the end of the file. */
bool ew_gcov_next(struct ew_reader *in, const struct ew_gcov_header *header,
                  struct ew_gcov_record *record, bool *terminated);

void ew_gcov_put_string(struct ew_writer *out, const struct ew_gcov_header *header,
                        const char *text);

/* ew_gcov_end_record fills in the record's length; `start` is what ew_gcov_begin_record
 * returned. */
size_t ew_gcov_begin_record(struct ew_writer *out, uint32_t tag);
void ew_gcov_end_record(struct ew_writer *out, const struct ew_gcov_header *header, size_t start);

#endif
