/* Building text in a `struct ew_writer`, quickly, and so that users' text stays text.
 * The escaping functions always give valid UTF-8: a byte that is not is taken as Latin-1. */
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

/* In decimal, after as many spaces as make it `width` wide. */
void ew_text_padded(struct ew_writer *out, uint64_t value, int width);

/* `before`, then the number. */
static inline void ew_text_number(struct ew_writer *out, const char *before, uint64_t value)
{
    ew_text(out, before);
    ew_text_padded(out, value, 0);
}

void ew_text_format(struct ew_writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For base/text/json.h. */
void ew_text_json_string(struct ew_writer *out, const char *text);

/* For the content or a quoted attribute of an HTML or XML element. */
void ew_text_markup(struct ew_writer *out, struct ew_bytes text);

/* For a terminal or a line-based format: control characters become question marks. */
void ew_text_printable(struct ew_writer *out, struct ew_bytes text);

/* In quotes and followed by a newline, as compilers read an argument from a response file. */
void ew_text_quoted_argument(struct ew_writer *out, const char *argument);

#endif
