#include "profdata/gcov/stream.h"

enum { CLANG_MAJOR = 4, OLDEST_MAJOR = 9, NEWEST_MAJOR = 16 };

/* "B22*" is 12.2, and "408*" is 4.8. */
unsigned ew_gcov_major(uint32_t version)
{
    unsigned first = version >> 24, second = version >> 16 & 0xff;
    return first >= 'A' ? 10 * (first - 'A') + (second - '0') : first - '0';
}

int ew_gcov_read_header(struct ew_reader *in, uint32_t magic, struct ew_gcov_header *header,
                        const char *path, struct ew_error *error)
{
    const char *kind = magic == EW_GCNO_MAGIC ? "notes" : "data";
    uint32_t found = ew_get_u32(in);
    *header = (struct ew_gcov_header){.version = ew_get_u32(in)};
    header->stamp = ew_get_u32(in);
    header->major = ew_gcov_major(header->version);
    if (found == __builtin_bswap32(magic))
        return ew_fail(error, "%s: written on a big-endian machine; read it with gcov there", path);
    if (found != magic)
        return ew_fail(
            error, "%s: not a gcov %s file, or one that is cut short; delete it or make it again",
            path, kind);
    if (header->major >= 12)
        header->checksum = ew_get_u32(in);
    if (in->failed)
        return ew_fail(error, "%s: gcov %s file is cut short; delete it or make it again", path,
                       kind);
    if (header->major != CLANG_MAJOR &&
        (header->major < OLDEST_MAJOR || header->major > NEWEST_MAJOR))
        return ew_fail(error,
                       "%s: written by gcc %u, and only gcc %d to %d and clang are supported; use "
                       "that compiler's gcov",
                       path, header->major, OLDEST_MAJOR, NEWEST_MAJOR);
    return 0;
}

const char *ew_gcov_get_string(struct ew_reader *in, const struct ew_gcov_header *header)
{
    struct ew_bytes bytes = ew_get_raw(in, ew_get_u32(in) * ew_gcov_unit_bytes(header));
    if (bytes.size > 0 && bytes.data[bytes.size - 1] == '\0')
        return (const char *)bytes.data;
    if (bytes.size > 0)
        ew_reject(in);
    return "";
}

bool ew_gcov_next(struct ew_reader *in, const struct ew_gcov_header *header,
                  struct ew_gcov_record *record, bool *terminated)
{
    *terminated = ew_left(in) > 0;
    *record = (struct ew_gcov_record){.tag = *terminated ? ew_get_u32(in) : 0};
    if (record->tag == 0)
        return false;
    int64_t length = (int32_t)ew_get_u32(in) * (int64_t)ew_gcov_unit_bytes(header);
    record->zero_bytes = length < 0 ? (size_t)-length : 0;
    record->body = ew_read(ew_get_raw(in, length < 0 ? 0 : (uint64_t)length));
    return !in->failed;
}

void ew_gcov_put_string(struct ew_writer *out, const struct ew_gcov_header *header,
                        const char *text)
{
    size_t unit = ew_gcov_unit_bytes(header), length = strlen(text), units = length / unit + 1;
    ew_put_u32(out, (uint32_t)units);
    ew_put_raw(out, text, length);
    ew_put_raw(out, "\0\0\0", units * unit - length);
}

size_t ew_gcov_begin_record(struct ew_writer *out, uint32_t tag)
{
    ew_put_u32(out, tag);
    ew_put_u32(out, 0);
    return out->count;
}

void ew_gcov_end_record(struct ew_writer *out, const struct ew_gcov_header *header, size_t start)
{
    uint32_t length = (uint32_t)((out->count - start) / ew_gcov_unit_bytes(header));
    memcpy(out->at + start - sizeof length, &length, sizeof length);
}
