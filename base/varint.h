/* Unsigned LEB128. Free of any library, because the runtime uses it too. */
#ifndef EW_BASE_VARINT_H
#define EW_BASE_VARINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EW_VARINT_MAX_BYTES = 10 };

static inline size_t ew_varint_encode(uint8_t *out, uint64_t value)
{
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        out[length++] = (uint8_t)(value | 0x80);
    out[length++] = (uint8_t)value;
    return length;
}

/* Advances `*at`. False if the number is cut short or too long. */
static inline bool ew_varint_decode(const uint8_t **at, const uint8_t *end, uint64_t *out)
{
    if (*at != end && **at < 0x80) {
        *out = *(*at)++;
        return true;
    }
    uint64_t value = 0;
    for (unsigned shift = 0; *at != end && shift < 64; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *out = value;
            return true;
        }
    }
    return false;
}

#endif
