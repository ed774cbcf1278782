#include "base/text/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

void ew_text_padded(struct ew_writer *out, uint64_t value, int width)
{
    int digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    size_t length = (size_t)EW_MAX(width, digits);
    EW_RESERVE(out->arena, *out, length);
    uint8_t *start = out->at + out->count, *at = start + length;
    for (; digits > 0; digits--, value /= 10)
        *--at = (uint8_t)('0' + value % 10);
    while (at > start)
        *--at = ' ';
    out->count += length;
}

void ew_text_format(struct ew_writer *out, const char *format, ...)
{
    for (size_t room = 128;;) {
        EW_RESERVE(out->arena, *out, room);
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf((char *)out->at + out->count, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            out->count += length;
            return;
        }
        room = length + 1;
    }
}

/* Copies text, passing each ASCII character that is not `plain` through `escape`. */
static inline void copy_escaped(struct ew_writer *out, struct ew_bytes text,
                                const uint64_t plain[2],
                                void (*escape)(struct ew_writer *out, uint8_t character))
{
    for (size_t i = 0; i < text.size;) {
        size_t start = i;
        while (i < text.size && text.data[i] < 128 &&
               plain[text.data[i] >> 6] >> (text.data[i] & 63) & 1)
            i++;
        ew_put_raw(out, text.data + start, i - start);
        if (i == text.size)
            break;
        if (text.data[i] < 128) {
            escape(out, text.data[i++]);
            continue;
        }
        utf8proc_int32_t point;
        utf8proc_uint8_t encoded[4];
        utf8proc_ssize_t length =
            utf8proc_iterate(text.data + i, (utf8proc_ssize_t)(text.size - i), &point);
        point = length > 0 ? point : text.data[i];
        ew_put_raw(out, encoded, (size_t)utf8proc_encode_char(point, encoded));
        i += length > 0 ? (size_t)length : 1;
    }
}

#define BIT(character) ((uint64_t)1 << ((character) & 63))
#define PRINTABLE_LOW (UINT64_MAX << ' ')
#define PRINTABLE_HIGH (UINT64_MAX >> 1)

static void escape_json(struct ew_writer *out, uint8_t character)
{
    ew_text_format(out, character == '"' || character == '\\' ? "\\%c" : "\\u%04x", character);
}

void ew_text_json_string(struct ew_writer *out, const char *text)
{
    static const uint64_t plain[2] = {PRINTABLE_LOW & ~BIT('"') & ~BIT('<'),
                                      PRINTABLE_HIGH & ~BIT('\\')};
    ew_text(out, "\"");
    copy_escaped(out, ew_bytes_of(text), plain, escape_json);
    ew_text(out, "\"");
}

/* XML cannot represent control characters, so they become spaces. */
static void escape_markup(struct ew_writer *out, uint8_t character)
{
    ew_text(out, character == '<'   ? "&lt;"
                 : character == '>' ? "&gt;"
                 : character == '&' ? "&amp;"
                 : character == '"' ? "&quot;"
                                    : " ");
}

void ew_text_markup(struct ew_writer *out, struct ew_bytes text)
{
    static const uint64_t plain[2] = {
        (PRINTABLE_LOW | BIT('\t')) & ~(BIT('<') | BIT('>') | BIT('&') | BIT('"')), PRINTABLE_HIGH};
    copy_escaped(out, text, plain, escape_markup);
}

static void escape_control(struct ew_writer *out, uint8_t character)
{
    ew_text(out, character == '\f' ? " " : "?");
}

void ew_text_printable(struct ew_writer *out, struct ew_bytes text)
{
    static const uint64_t plain[2] = {PRINTABLE_LOW | BIT('\t'), PRINTABLE_HIGH};
    copy_escaped(out, text, plain, escape_control);
}

void ew_text_quoted_argument(struct ew_writer *out, const char *argument)
{
    ew_text(out, "\"");
    for (const char *at = argument; *at; at++) {
        ew_text(out, *at == '"' || *at == '\\' ? "\\" : "");
        ew_put_raw(out, at, 1);
    }
    ew_text(out, "\"\n");
}

size_t ew_character_size(struct ew_bytes text)
{
    utf8proc_int32_t point;
    utf8proc_ssize_t length = utf8proc_iterate(text.data, (utf8proc_ssize_t)text.size, &point);
    return length > 0 ? (size_t)length : 1;
}
