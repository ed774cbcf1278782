#include "base/text/lines.h"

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
