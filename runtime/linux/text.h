/* Paths and messages, built without the C library. */
#ifndef EW_RUNTIME_LINUX_TEXT_H
#define EW_RUNTIME_LINUX_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Always ends in a NUL. Text that is cut off at the end is longer than any path may be,
 * so the kernel refuses it. */
struct ew_text {
    size_t length;
    char data[4096 + 512];
};

static inline void ew_text_cut(struct ew_text *text, size_t length)
{
    text->data[text->length = length] = '\0';
}

static inline void ew_text_add(struct ew_text *text, const char *more)
{
    while (*more && text->length < sizeof text->data - 1)
        text->data[text->length++] = *more++;
    text->data[text->length] = '\0';
}

static inline void ew_text_add_number(struct ew_text *text, uint64_t value, unsigned base,
                                      int least_digits)
{
    char digits[24], *at = digits + sizeof digits - 1;
    for (*at = '\0'; value > 0 || least_digits > 0; value /= base, least_digits--)
        *--at = "0123456789abcdef"[value % base];
    ew_text_add(text, at);
}

/* What follows `prefix` in `text`, or NULL if `text` does not start with it. */
static inline const char *ew_text_after(const char *text, const char *prefix)
{
    for (; *prefix; prefix++, text++)
        if (*text != *prefix)
            return NULL;
    return text;
}

static inline bool ew_text_equals(const char *text, const char *other)
{
    const char *rest = ew_text_after(text, other);
    return rest && !*rest;
}

/* The next of several strings that lie end to end. */
static inline const char *ew_text_next(const char *text)
{
    while (*text++)
        ;
    return text;
}

#endif
