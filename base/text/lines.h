/* Splitting text into lines. */
#ifndef EW_BASE_TEXT_LINES_H
#define EW_BASE_TEXT_LINES_H

#include "base/bytes.h"

typedef EW_VECTOR(struct ew_bytes) ew_lines;

/* The lines of a text file, as compilers count them: without their LF, CRLF or CR, and without
 * a byte order mark. They point into `text`. */
ew_lines ew_split_lines(struct ew_arena *arena, struct ew_bytes text);

/* Both count from 1. A column is a byte. */
struct ew_position {
    uint32_t line, column;
};

static inline uint64_t ew_position_key(struct ew_position position)
{
    return (uint64_t)position.line << 32 | position.column;
}

/* The rest of a line from a position on; empty if there is no such position. */
static inline struct ew_bytes ew_text_from(const ew_lines *lines, struct ew_position at)
{
    if (at.line - 1 >= lines->count || at.column - 1 >= lines->at[at.line - 1].size)
        return (struct ew_bytes){0};
    return (struct ew_bytes){lines->at[at.line - 1].data + at.column - 1,
                             lines->at[at.line - 1].size - at.column + 1};
}

/* If a list in parentheses is next after `at`, the position past it; else `at`. The lines must have
 * their comments and literals blanked. */
struct ew_position ew_after_arguments(const ew_lines *code, struct ew_position at);

#endif
