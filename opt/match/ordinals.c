#include "opt/match/ordinals.h"

#include "base/os/path.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DIGITS = 6 };

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static uint32_t read_number(const char *text, size_t digits)
{
    uint32_t value = 0;
    for (size_t i = 0; i < digits; i++)
        value = value * 10 + (uint32_t)(text[i] - '0');
    return value;
}

static void find_types(struct ew_arena *arena, const char *name, ew_ordinals *found)
{
    bool is_after_lambda = false;
    for (size_t at = strlen("_Z"); name[at]; at++) {
        const char *here = name + at;
        is_after_lambda |= ew_starts_with(here, "Ul");
        if (isdigit((unsigned char)*here) && ew_starts_with(here + 1, "$_")) {
            /* The length in front tells the value from a length that follows it. */
            size_t digits = read_number(here, 1) - strlen("$_"), first = at + strlen("3$_");
            if (digits > 0 && digits <= MOST_DIGITS && digits <= count_digits(name + first))
                EW_PUSH(arena, *found,
                        (struct ew_ordinal){EW_LOCAL_TYPE, at, first + digits,
                                            read_number(name + first, digits)});
        } else if ((is_after_lambda && here[-1] == 'E') || ew_starts_with(here - 2, "Ut")) {
            size_t digits = count_digits(here);
            if (digits <= MOST_DIGITS && here[digits] == '_')
                EW_PUSH(arena, *found,
                        (struct ew_ordinal){EW_SHARED_TYPE, at, at + digits,
                                            read_number(here, digits) + (digits > 0)});
        }
    }
}

static void find_suffix(struct ew_arena *arena, const char *name, ew_ordinals *found)
{
    bool is_block = strstr(name, "_block_invoke");
    if (!is_block && !strstr(name, ".omp"))
        return;
    const char *last = strrchr(name, is_block ? '_' : '.');
    size_t end = strlen(name), digits = last ? count_digits(last + 1) : 0;
    struct ew_ordinal ordinal = {is_block ? EW_BLOCK : EW_SUFFIX, end, end, 0};
    if (digits > 0 && digits <= MOST_DIGITS && last[1 + digits] == '\0') {
        ordinal.start = (size_t)(last - name);
        ordinal.value = read_number(last + 1, digits);
    }
    EW_PUSH(arena, *found, ordinal);
}

ew_ordinals ew_ordinals_find(struct ew_arena *arena, const char *name)
{
    ew_ordinals found = {0};
    if (ew_starts_with(name, "_Z"))
        find_types(arena, name, &found);
    find_suffix(arena, name, &found);
    return found;
}

static const char *spell(struct ew_arena *arena, enum ew_spelling spelling, uint32_t value)
{
    if (spelling == EW_LOCAL_TYPE) {
        const char *word = ew_format(arena, "$_%u", value);
        return ew_format(arena, "%zu%s", strlen(word), word);
    }
    if (value == 0)
        return "";
    if (spelling == EW_SHARED_TYPE)
        return ew_format(arena, "%u", value - 1);
    return ew_format(arena, "%c%u", spelling == EW_BLOCK ? '_' : '.', value);
}

const char *ew_ordinal_replace(struct ew_arena *arena, const char *name, struct ew_ordinal ordinal,
                               uint32_t value)
{
    if (value == ordinal.value)
        return name;
    return ew_format(arena, "%.*s%s%s", (int)ordinal.start, name,
                     spell(arena, ordinal.spelling, value), name + ordinal.end);
}
