/* Writing and reading byte strings of numbers (unsigned LEB128) and text.
 *
 * A reader never goes past its end: it sets `failed` and yields zeros, so a parser checks once,
 * after a whole record. */
#ifndef EW_BASE_BYTES_H
#define EW_BASE_BYTES_H

#include "base/arena.h"
#include "base/varint.h"

#include <string.h>

struct ew_bytes {
    const uint8_t *data;
    size_t size;
};

/* Bytes that follow each other in a file, but not in memory. */
typedef EW_VECTOR(struct ew_bytes) ew_pieces;

struct ew_writer {
    struct ew_arena *arena;
    uint8_t *at;
    size_t count, capacity;
};

static inline struct ew_bytes ew_written(const struct ew_writer *writer)
{
    return (struct ew_bytes){writer->at, writer->count};
}

static inline void ew_put_raw(struct ew_writer *writer, const void *data, size_t size_bytes)
{
    EW_RESERVE(writer->arena, *writer, size_bytes);
    if (size_bytes)
        memcpy(writer->at + writer->count, data, size_bytes);
    writer->count += size_bytes;
}

static inline void ew_put_number(struct ew_writer *writer, uint64_t value)
{
    EW_RESERVE(writer->arena, *writer, EW_VARINT_MAX_BYTES);
    writer->count += ew_varint_encode(writer->at + writer->count, value);
}

static inline void ew_put_u32(struct ew_writer *writer, uint32_t value)
{
    ew_put_raw(writer, &value, sizeof value);
}

static inline void ew_put_u64(struct ew_writer *writer, uint64_t value)
{
    ew_put_raw(writer, &value, sizeof value);
}

/* Writes the length, then the bytes. */
static inline void ew_put_bytes(struct ew_writer *writer, struct ew_bytes bytes)
{
    ew_put_number(writer, bytes.size);
    ew_put_raw(writer, bytes.data, bytes.size);
}

/* Writes the text and its NUL. */
static inline void ew_put_string(struct ew_writer *writer, const char *text)
{
    ew_put_raw(writer, text, strlen(text) + 1);
}

struct ew_reader {
    const uint8_t *at, *end;
    bool failed;
};

static inline struct ew_reader ew_read(struct ew_bytes bytes)
{
    return (struct ew_reader){bytes.data, bytes.size ? bytes.data + bytes.size : bytes.data, false};
}

static inline size_t ew_left(const struct ew_reader *reader)
{
    return (size_t)(reader->end - reader->at);
}

static inline void ew_reject(struct ew_reader *reader)
{
    reader->failed = true;
    reader->at = reader->end;
}

/* Whether the reader consumed all of its input without failing. */
static inline bool ew_read_whole(const struct ew_reader *reader)
{
    return !reader->failed && reader->at == reader->end;
}

static inline struct ew_bytes ew_get_raw(struct ew_reader *reader, uint64_t size_bytes)
{
    if (size_bytes > ew_left(reader)) {
        ew_reject(reader);
        size_bytes = 0;
    }
    struct ew_bytes bytes = {reader->at, size_bytes};
    if (size_bytes)
        reader->at += size_bytes;
    return bytes;
}

static inline uint64_t ew_get_number(struct ew_reader *reader)
{
    uint64_t value = 0;
    if (!ew_varint_decode(&reader->at, reader->end, &value))
        ew_reject(reader);
    return value;
}

/* Reads a number, such as an index, and fails the reader unless it is below `limit`. */
static inline uint32_t ew_get_below(struct ew_reader *reader, uint64_t limit)
{
    uint64_t value = ew_get_number(reader);
    if (value < limit && value < EW_NONE)
        return (uint32_t)value;
    ew_reject(reader);
    return 0;
}

/* Reads the length of a list. Each item takes at least a byte, so the length is checked against the
 * bytes left, which bounds what a caller allocates. */
static inline uint32_t ew_get_count(struct ew_reader *reader)
{
    return ew_get_below(reader, ew_left(reader));
}

/* Fills `out` with the next bytes, or leaves it alone if there are too few. */
static inline void ew_get_into(struct ew_reader *reader, void *out, size_t size_bytes)
{
    struct ew_bytes bytes = ew_get_raw(reader, size_bytes);
    if (bytes.size)
        memcpy(out, bytes.data, size_bytes);
}

static inline uint32_t ew_get_u32(struct ew_reader *reader)
{
    uint32_t value = 0;
    ew_get_into(reader, &value, sizeof value);
    return value;
}

static inline uint64_t ew_get_u64(struct ew_reader *reader)
{
    uint64_t value = 0;
    ew_get_into(reader, &value, sizeof value);
    return value;
}

static inline struct ew_bytes ew_get_bytes(struct ew_reader *reader)
{
    return ew_get_raw(reader, ew_get_number(reader));
}

/* The result points into the reader's input. */
static inline const char *ew_get_string(struct ew_reader *reader)
{
    const uint8_t *text = reader->at;
    const uint8_t *nul = ew_left(reader) ? memchr(text, 0, ew_left(reader)) : NULL;
    if (!nul) {
        ew_reject(reader);
        return "";
    }
    reader->at = nul + 1;
    return (const char *)text;
}

/* The difference from `base`, as a number that is small if the two are close. */
static inline uint64_t ew_zigzag(uint32_t value, uint32_t base)
{
    return value >= base ? 2 * (uint64_t)(value - base) : 2 * (uint64_t)(base - value) - 1;
}

static inline uint32_t ew_unzigzag(uint64_t code, uint32_t base)
{
    return (uint32_t)(code & 1 ? base - (code + 1) / 2 : base + code / 2);
}

static inline uint64_t ew_add_saturating(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t ew_multiply_saturating(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t ew_round_count(double count)
{
    return count >= 0x1p63 ? INT64_MAX : count > 0 ? (uint64_t)(count + 0.5) : 0;
}

#endif
