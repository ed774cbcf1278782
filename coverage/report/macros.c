#include "coverage/report/macros.h"

#include "base/os/file.h"
#include "base/text/comments.h"

#include <ctype.h>
#include <fnmatch.h>

struct use {
    struct ew_position start, end;
};

struct excluder {
    struct ew_arena *arena;
    const struct ew_patterns *patterns;
    ew_lines code;
    EW_VECTOR(struct use) uses; /* in order, and none within another */
};

static bool matches(const struct excluder *x, const void *word, size_t length)
{
    char name[256] = "";
    memcpy(name, word, length < sizeof name ? length : 0);
    bool any = false;
    for (size_t i = 0; i < x->patterns->texts.count; i++)
        if (fnmatch(x->patterns->texts.at[i], name, 0) == 0)
            any = x->patterns->has_matched[i] = true;
    return any;
}

static void find_uses(struct excluder *x)
{
    for (struct ew_position at = {1, 1}; at.line <= x->code.count;) {
        struct ew_bytes rest = ew_text_from(&x->code, at);
        uint32_t length = 0;
        while (length < rest.size && ew_is_word_byte(rest.data[length]))
            length++;
        struct use use = {at, {at.line, at.column + EW_MAX(length, 1)}};
        if (length > 0 && matches(x, rest.data, length)) {
            use.end = ew_after_arguments(&x->code, use.end);
            EW_PUSH(x->arena, x->uses, use);
        }
        at = rest.size > 0 ? use.end : (struct ew_position){at.line + 1, 1};
    }
}

static const struct use *use_at(const struct excluder *x, struct ew_position at)
{
    size_t after;
    EW_FIRST_WHERE(after, x->uses.count,
                   ew_position_key(x->uses.at[after].start) > ew_position_key(at));
    return after > 0 && ew_position_key(x->uses.at[after - 1].end) > ew_position_key(at)
               ? &x->uses.at[after - 1]
               : NULL;
}

static bool fills_line(const struct excluder *x, uint32_t line)
{
    struct ew_bytes code = ew_text_from(&x->code, (struct ew_position){line, 1});
    bool any = false;
    for (uint32_t i = 0; i < code.size; i++) {
        bool is_use = use_at(x, (struct ew_position){line, i + 1}) != NULL;
        if (!is_use && !isspace(code.data[i]) && !strchr(";{}", code.data[i]))
            return false;
        any |= is_use;
    }
    return any;
}

/* A condition that only starts with the macro, as in `if (CHECKED(x) > 0)`, is not the macro's. */
static bool is_excluded(const struct excluder *x, struct ew_position at, const char *macros)
{
    for (size_t length; *macros; macros += length + (macros[length] == ' '))
        if (matches(x, macros, length = strcspn(macros, " ")))
            return true;
    const struct use *use = use_at(x, at);
    return at.column == 0 ? fills_line(x, at.line)
                          : use && ew_position_key(use->start) != ew_position_key(at);
}

void ew_exclude_macros(struct ew_arena *scratch, struct ew_covered_file *file,
                       const struct ew_patterns *patterns)
{
    if (patterns->texts.count == 0)
        return;
    struct excluder x = {
        .arena = scratch,
        .patterns = patterns,
        .code = ew_split_lines(
            scratch, ew_blank_comments(scratch, ew_file_read_if_regular(scratch, file->path)))};
    find_uses(&x);
    EW_REMOVE(region, file->regions,
              *region->macros && is_excluded(&x, (struct ew_position){region->line, region->column},
                                             region->macros));
    EW_REMOVE(branch, file->branches,
              is_excluded(&x, (struct ew_position){branch->line, branch->column},
                          branch->words ? branch->words->macros : ""));
    EW_REMOVE(condition, file->conditions,
              is_excluded(&x, (struct ew_position){condition->line, condition->column},
                          condition->mcdc ? condition->mcdc->macros : ""));
}
