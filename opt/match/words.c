#include "opt/match/words.h"

#include "base/bytes.h"
#include "base/os/path.h"

#include <ctype.h>
#include <stdlib.h>

/* A change that is no word has at most LONGEST_CHANGE bytes, and CONTEXT equal ones on each side.
 */
enum { MOST_REPLACEMENTS = 3, LONGEST_CHANGE = 32, CONTEXT = 8 };

static bool is_mangled(const char *name)
{
    return ew_starts_with(name, "_Z");
}

/* The length of the word that starts at `name[at]`, or 0. */
static size_t word_length(const char *name, size_t at)
{
    if (!is_mangled(name))
        return at == 0 || name[at - 1] == '_' ? strcspn(name + at, "_") : 0;
    if (!isdigit((unsigned char)name[at]))
        return 0;
    char *end;
    size_t length = strtoul(name + at, &end, 10);
    return length > 0 && strnlen(end, length) == length ? (size_t)(end - name) - at + length : 0;
}

const char *ew_replace_in_name(struct ew_arena *arena, const char *name,
                               struct ew_replacement replacement)
{
    struct ew_writer out = {.arena = arena};
    size_t length = strlen(replacement.text), done = 0;
    for (const char *at = name; (at = strstr(at, replacement.text)); at += length) {
        if (replacement.is_word && word_length(name, (size_t)(at - name)) != length)
            continue;
        ew_put_raw(&out, name + done, (size_t)(at - name) - done);
        ew_put_raw(&out, replacement.by, strlen(replacement.by));
        done = (size_t)(at - name) + length;
    }
    if (done == 0)
        return name;
    ew_put_raw(&out, name + done, strlen(name + done) + 1);
    return (const char *)out.at;
}

/* In both of these, the names first differ at `same`. */
static bool find_word(struct ew_arena *arena, const char *name, const char *other, size_t same,
                      struct ew_replacement *found)
{
    for (size_t at = 0, end = 0; at <= same; at = EW_MAX(at + 1, end)) {
        size_t ours = word_length(name, at), theirs = word_length(other, at);
        end = at + ours;
        if (ours > 0 && theirs > 0 && at + EW_MAX(ours, theirs) > same) {
            *found = (struct ew_replacement){ew_copy(arena, name + at, ours),
                                             ew_copy(arena, other + at, theirs), true};
            return true;
        }
        /* A digit of a substitution, as in S1_, starts no word. */
        if (at > 0 && is_mangled(name) && strchr("STL", name[at - 1]))
            end = 0;
    }
    return false;
}

static bool find_change(struct ew_arena *arena, const char *name, const char *other, size_t same,
                        struct ew_replacement *found)
{
    if (!is_mangled(name) || same < CONTEXT)
        return false;
    size_t our_rest = strlen(name + same), their_rest = strlen(other + same);
    for (size_t both = 1; both <= LONGEST_CHANGE; both++) {
        for (size_t ours = 0; ours <= EW_MIN(both, our_rest); ours++) {
            size_t theirs = both - ours;
            if (theirs > their_rest ||
                strncmp(name + same + ours, other + same + theirs, CONTEXT) != 0)
                continue;
            *found = (struct ew_replacement){
                ew_copy(arena, name + same - CONTEXT, CONTEXT + ours),
                ew_copy(arena, other + same - CONTEXT, CONTEXT + theirs), false};
            return true;
        }
    }
    return false;
}

ew_replacements ew_find_replacements(struct ew_arena *arena, const char *name, const char *other)
{
    ew_replacements list = {0};
    while (strcmp(name, other) != 0) {
        size_t same = 0;
        while (name[same] == other[same])
            same++;
        struct ew_replacement found;
        if (list.count == MOST_REPLACEMENTS || (!find_word(arena, name, other, same, &found) &&
                                                !find_change(arena, name, other, same, &found)))
            return (ew_replacements){0};
        EW_PUSH(arena, list, found);
        name = ew_replace_in_name(arena, name, found);
    }
    return list;
}
