#include "base/text/comments.h"

#include <ctype.h>

enum { MOST_RAW_DELIMITER_BYTES = 16 };

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static void blank(char *from, const char *to)
{
    for (; from < to; from++)
        if (!ends_line(*from))
            *from = ' ';
}

/* The first `quote`, or else the end of the line. A backslash continues the line. */
static char *end_within_line(char *at, char *end, char quote)
{
    for (; at < end && *at != quote && !ends_line(*at); at++)
        if (*at == '\\' && at + 1 < end && (quote != '\n' || ends_line(at[1])))
            at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
    return at;
}

/* The word, or the number with its digit separators, that ends at `at`. */
static const char *word_before(const char *start, const char *at)
{
    while (at > start && (ew_is_word_byte((uint8_t)at[-1]) || at[-1] == '\'' || at[-1] == '.'))
        at--;
    return at;
}

/* The closing quote of a raw string that opens at `quote`; NULL if none does. */
static char *end_of_raw_string(const char *start, char *quote, char *end)
{
    char closing[MOST_RAW_DELIMITER_BYTES + 2] = ")";
    size_t length = strcspn(quote + 1, "( \"\r\n");
    if (quote == start || quote[-1] != 'R' || length > MOST_RAW_DELIMITER_BYTES ||
        quote[1 + length] != '(')
        return NULL;
    memcpy(closing + 1, quote + 1, length);
    closing[1 + length] = '"';
    char *found = memmem(quote, (size_t)(end - quote), closing, length + 2);
    return found ? found + length + 1 : NULL;
}

/* Blanks what starts at `at`, and returns where the search goes on. */
static char *blank_at(const char *start, char *at, char *end)
{
    char *stop;
    if (*at == '/' && at[1] == '*') {
        stop = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
        blank(at, stop = stop ? stop + 2 : end);
        return stop;
    }
    if (*at == '/' && at[1] == '/') {
        blank(at, stop = end_within_line(at, end, '\n'));
        return stop;
    }
    if (*at != '"' && (*at != '\'' || isdigit((unsigned char)*word_before(start, at))))
        return at + 1;
    stop = *at == '"' ? end_of_raw_string(start, at, end) : NULL;
    stop = stop ? stop : end_within_line(at + 1, end, *at);
    blank(at + 1, stop);
    return stop + 1;
}

struct ew_bytes ew_blank_comments(struct ew_arena *arena, struct ew_bytes source)
{
    char *copy = ew_copy(arena, source.data, source.size), *end = copy + source.size;
    for (char *at = copy; at < end && (at += strcspn(at, "/\"'")) < end;)
        at = blank_at(copy, at, end);
    return (struct ew_bytes){(const uint8_t *)copy, source.size};
}
