#include "base/text/suggest.h"

#include "base/arena.h"

#include <string.h>

enum { LONGEST_WORD = 48 };

/* Edit distance, counting deletions, insertions, substitutions and adjacent transpositions. */
static size_t count_slips(const char *a, const char *b)
{
    size_t slips[LONGEST_WORD + 1][LONGEST_WORD + 1], rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return SIZE_MAX;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0)
                least = EW_MIN(slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                               EW_MIN(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = EW_MIN(least, slips[i - 2][j - 2] + 1);
            slips[i][j] = least;
        }
    }
    return slips[rows][columns];
}

const char *ew_suggest(const char *const *names, size_t count, const char *word)
{
    const char *best = NULL;
    for (size_t i = 0, too_many = EW_MIN(strlen(word) / 4, 2) + 2; i < count; i++) {
        size_t slips = count_slips(names[i], word);
        if (slips < too_many) {
            too_many = slips;
            best = names[i];
        }
    }
    return best;
}

int ew_find_name(const char *const *names, size_t count, const char *what, const char *word,
                 struct ew_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], word) == 0)
            return (int)i;
    const char *meant = ew_suggest(names, count, word), *all = names[0];
    if (meant)
        return ew_fail(error, "unknown %s '%s'; did you mean '%s'?", what, word, meant);
    struct ew_arena arena = {0};
    for (size_t i = 1; i < count; i++)
        all = ew_format(&arena, "%s, %s", all, names[i]);
    ew_error_set(error, "unknown %s '%s'; choose from %s", what, word, all);
    ew_arena_free(&arena);
    return -1;
}
