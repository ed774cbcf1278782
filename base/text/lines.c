#include "base/text/lines.h"

#include <ctype.h>

static const uint8_t *find(const uint8_t *at, const uint8_t *end, char byte)
{
    const uint8_t *found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

ew_lines ew_split_lines(struct ew_arena *arena, struct ew_bytes text)
{
    ew_lines lines = {0};
    if (text.size == 0)
        return lines;
    const uint8_t *at = text.data, *end = at + text.size;
    if (text.size >= 3 && memcmp(at, "\xef\xbb\xbf", 3) == 0)
        at += 3;
    EW_RESERVE(arena, lines, text.size / 32);
    for (const uint8_t *lf = find(at, end, '\n'), *cr = find(at, end, '\r'); at < end;) {
        lf = lf < at ? find(at, end, '\n') : lf;
        cr = cr < at ? find(at, end, '\r') : cr;
        const uint8_t *stop = EW_MIN(lf, cr);
        EW_PUSH(arena, lines, (struct ew_bytes){at, (size_t)(stop - at)});
        at = stop == end ? end : stop + 1 + (stop + 1 == lf && lf != end);
    }
    return lines;
}

struct ew_position ew_after_arguments(const ew_lines *code, struct ew_position at)
{
    uint32_t depth = 0;
    for (struct ew_position from = at; from.line <= code->count;
         from = (struct ew_position){from.line + 1, 1}) {
        struct ew_bytes rest = ew_text_from(code, from);
        for (uint32_t i = 0; i < rest.size; i++) {
            if (depth == 0 && rest.data[i] != '(' && !isspace(rest.data[i]))
                return at;
            depth += rest.data[i] == '(';
            if (rest.data[i] == ')' && --depth == 0)
                return (struct ew_position){from.line, from.column + i + 1};
        }
    }
    return at;
}
