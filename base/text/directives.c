#include "base/text/directives.h"

#include <ctype.h>
#include <stdlib.h>

static size_t skip_blanks(struct ew_bytes line, size_t at)
{
    while (at < line.size && isspace(line.data[at]))
        at++;
    return at;
}

/* Where the text after "#" and `word` starts; 0 if the line is no such directive. */
static size_t after_word(struct ew_bytes code, const char *word)
{
    size_t at = skip_blanks(code, 0), length = strlen(word);
    if (at == code.size || code.data[at] != '#')
        return 0;
    at = skip_blanks(code, at + 1);
    return code.size - at >= length && memcmp(code.data + at, word, length) == 0
               ? skip_blanks(code, at + length)
               : 0;
}

bool ew_is_directive(struct ew_bytes code, const char *word)
{
    return after_word(code, word) != 0;
}

static const char *unescaped(struct ew_arena *arena, const uint8_t *quoted, size_t size)
{
    char *name = ew_copy(arena, quoted, size), *end = name;
    for (const char *at = name; *at; at++)
        *end++ = *(at += *at == '\\' && at[1]);
    *end = '\0';
    return name;
}

bool ew_parse_line_directive(struct ew_arena *arena, struct ew_bytes code, struct ew_bytes text,
                             struct ew_presumed_place *place)
{
    size_t at = after_word(code, "");
    at = at ? EW_MAX(at, after_word(code, "line")) : code.size;
    if (at == code.size || !isdigit(code.data[at]))
        return false;
    const uint8_t *open = memchr(code.data, '"', code.size),
                  *close = memrchr(code.data, '"', code.size);
    place->line = (uint32_t)strtoul((const char *)code.data + at, NULL, 10);
    place->name = open == close ? NULL
                                : unescaped(arena, text.data + (open - code.data) + 1,
                                            (size_t)(close - open) - 1);
    return true;
}
