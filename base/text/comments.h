/* Blanking the comments and literals of C and C++ source, so that the rest can be searched. */
#ifndef EW_BASE_TEXT_COMMENTS_H
#define EW_BASE_TEXT_COMMENTS_H

#include "base/bytes.h"

/* A copy in which comments, and the insides of string and character literals, are spaces. Line ends
 * and quotes stay, so each byte keeps its line and column. A NUL follows the copy. */
struct ew_bytes ew_blank_comments(struct ew_arena *arena, struct ew_bytes source);

static inline bool ew_is_word_byte(uint8_t byte)
{
    return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_' ||
           byte == '$' || byte >= 0x80;
}

#endif
