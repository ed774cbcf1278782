/* Fast text formatting and escaping into a `struct ew_writer`.
 *
 * The escaping functions always produce valid UTF-8: an invalid byte is read as Latin-1. */
#ifndef EW_BASE_TEXT_TEXT_H
#define EW_BASE_TEXT_TEXT_H

#include "base/bytes.h"

static inline struct ew_bytes ew_bytes_of(const char *text)
{
    return (struct ew_bytes){(const uint8_t *)text, strlen(text)};
}

static inline void ew_text(struct ew_writer *out, const char *text)
{
    ew_put_raw(out, text, strlen(text));
}

/* Writes `value` in decimal, right-aligned in `width` columns. */
void ew_text_padded(struct ew_writer *out, uint64_t value, int width);

/* Writes `before`, then `value` in decimal. */
static inline void ew_text_number(struct ew_writer *out, const char *before, uint64_t value)
{
    ew_text(out, before);
    ew_text_padded(out, value, 0);
}

void ew_text_format(struct ew_writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* How many bytes the first character of some text takes, which must not be empty. */
size_t ew_character_size(struct ew_bytes text);

/* Writes a quoted, escaped JSON string; used by base/text/json.h. */
void ew_text_json_string(struct ew_writer *out, const char *text);

/* Escapes text for the content or a quoted attribute of an HTML or XML element. */
void ew_text_markup(struct ew_writer *out, struct ew_bytes text);

/* Writes text for a terminal or a line-based format: control characters become question marks. */
void ew_text_printable(struct ew_writer *out, struct ew_bytes text);

/* Writes one quoted argument and a newline, in the syntax of a compiler's response file. */
void ew_text_quoted_argument(struct ew_writer *out, const char *argument);

#endif
