#include "coverage/read/patch.h"

#include "base/map.h"
#include "base/os/path.h"

#include <stdlib.h>

ew_lines ew_split_at_line_feeds(struct ew_arena *arena, struct ew_bytes text)
{
    ew_lines lines = {0};
    size_t at = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < text.size) {
        const uint8_t *start = text.data + at, *end = memchr(start, '\n', text.size - at);
        size_t size = end ? (size_t)(end - start) : text.size - at;
        EW_PUSH(arena, lines, (struct ew_bytes){start, size});
        at += size + 1;
    }
    return lines;
}

/* Git quotes an unusual name as C would. Otherwise a name ends at a tab, before a date. */
static char *read_name(struct ew_arena *arena, const char *text)
{
    static const char letters[] = "abtnvfr";
    char *name = ew_copy(arena, text, strcspn(text, "\t")), *end = name;
    if (name[0] != '"')
        return name;
    for (const char *at = name + 1; *at && *at != '"'; at++) {
        if (*at != '\\' || !at[1]) {
            *end++ = *at;
        } else if (strspn(++at, "01234567") >= 3) {
            *end++ = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 2;
        } else {
            *end++ = (char)(strchr(letters, *at) ? '\a' + (strchr(letters, *at) - letters) : *at);
        }
    }
    *end = '\0';
    return name;
}

struct parser {
    struct ew_arena *arena;
    ew_patches *patches;
    struct ew_map changed; /* names without their prefix, if that is known */
    const char *repeated;  /* the first of those to come twice */
    struct ew_patch git;   /* what the last "diff --git" line and its headers say */
    struct ew_patch *patch, deleted;
    const char *awaited; /* how the next line must start, or NULL */
    unsigned long new_line, old_left, new_left;
    bool is_diff;
};

static void add_patch(struct parser *p, struct ew_patch patch)
{
    const char *slash = patch.prefix == EW_PREFIX_PRESENT ? strchr(patch.name, '/') : NULL;
    const char *name = slash ? slash + 1 : patch.name;
    p->is_diff = true;
    p->git = (struct ew_patch){0};
    p->patch = &p->deleted;
    if (strcmp(name, "/dev/null") == 0 || strcmp(patch.name, "/dev/null") == 0)
        return;
    if (!ew_map_mark(p->arena, &p->changed, ew_string_key(name)))
        p->repeated = name;
    EW_PUSH(p->arena, *p->patches, patch);
    p->patch = &p->patches->at[p->patches->count - 1];
}

/* Unless a later header gives the new name, the two names differ only in their prefixes. */
static void take_git_names(struct parser *p, const char *names)
{
    size_t half = strlen(names) / 2;
    const char *second = names + half + (names[half] == ' ');
    bool are_equal = strlen(second) == half && memcmp(names, second, half) == 0;
    p->git = (struct ew_patch){.name = read_name(p->arena, second),
                               .prefix = are_equal ? EW_PREFIX_NONE : EW_PREFIX_PRESENT};
    p->patch = NULL;
    p->is_diff = true;
}

static void take_git_header(struct parser *p, const char *line)
{
    if (ew_starts_with(line, "rename from ")) {
        const char *name = read_name(p->arena, line + strlen("rename from "));
        p->repeated = ew_map_has(&p->changed, ew_string_key(name)) ? name : NULL;
    } else if (ew_starts_with(line, "rename to ")) {
        p->git = (struct ew_patch){.name = read_name(p->arena, line + strlen("rename to ")),
                                   .prefix = EW_PREFIX_NONE};
    } else if (ew_starts_with(line, "copy to ")) {
        add_patch(p, (struct ew_patch){.name = read_name(p->arena, line + strlen("copy to ")),
                                       .kind = EW_PATCH_ADDS,
                                       .prefix = EW_PREFIX_NONE});
        p->git.kind = EW_PATCH_ADDS;
    } else if (ew_starts_with(line, "Binary files ") || strcmp(line, "GIT binary patch") == 0) {
        p->git.kind = EW_PATCH_BINARY;
        add_patch(p, p->git);
    }
}

static void take_new_name(struct parser *p, const char *text)
{
    const char *name = read_name(p->arena, text);
    bool is_known = p->git.prefix == EW_PREFIX_NONE && strcmp(name, "/dev/null") != 0;
    p->awaited = "@@";
    if (p->git.kind == EW_PATCH_ADDS) /* the hunks of a copy add nothing to that */
        add_patch(p, (struct ew_patch){.name = "/dev/null"});
    else
        add_patch(p, is_known ? p->git : (struct ew_patch){.name = name, .prefix = p->git.prefix});
}

/* What `diff -r` says in place of a file's lines. */
static void take_remark(struct parser *p, const char *line)
{
    const char *colon = ew_starts_with(line, "Only in ") ? strstr(line, ": ") : NULL;
    const char *second = strstr(line, " and ");
    if (colon) {
        const char *only = line + strlen("Only in ");
        const char *name = ew_format(p->arena, "%.*s/%s", (int)(colon - only), only, colon + 2);
        EW_PUSH(p->arena, *p->patches, (struct ew_patch){.name = name, .kind = EW_PATCH_ADDS});
        p->patch = NULL;
        p->is_diff = true;
    } else if (ew_starts_with(line, "Binary files ") && second &&
               ew_ends_with(second + strlen(" and "), " differ")) {
        second += strlen(" and ");
        add_patch(p, (struct ew_patch){
                         .name = ew_copy(p->arena, second, strlen(second) - strlen(" differ")),
                         .kind = EW_PATCH_BINARY});
    }
}

/* Reads " -12,3". An empty range names the line before it. */
static bool read_range(char **at, char sign, unsigned long *line, unsigned long *left)
{
    if ((*at)[0] != ' ' || (*at)[1] != sign)
        return false;
    *line = strtoul(*at + 2, at, 10);
    *left = **at == ',' ? strtoul(*at + 1, at, 10) : 1;
    *line += *left == 0;
    return *line < UINT32_MAX && *left < UINT32_MAX;
}

/* Editors strip the space from an empty context line. */
static bool take_hunk_line(struct parser *p, struct ew_bytes line)
{
    int kind = line.size ? line.data[0] : ' ';
    bool in_old = kind == ' ' || kind == '-', in_new = kind == ' ' || kind == '+';
    if (kind == '\\')
        return true;
    if ((!in_old && !in_new) || (in_old && p->old_left == 0) || (in_new && p->new_left == 0))
        return false;
    size_t skipped = line.size > 0;
    EW_PUSH(p->arena, p->patch->lines,
            (struct ew_patch_line){
                (char)kind, (uint32_t)p->new_line, {line.data + skipped, line.size - skipped}});
    p->old_left -= in_old;
    p->new_line += in_new;
    p->new_left -= in_new;
    return true;
}

/* The start of a hunk of `diff` or `diff -e` ("12,14c12"), or of `diff -c`. */
static bool is_of_another_format(const char *line)
{
    static const char range[] = "0123456789,";
    const char *command = line + strspn(line, range);
    return strcmp(line, "***************") == 0 ||
           (command > line && *command && strchr("acd", *command) &&
            command[1 + strspn(command + 1, range)] == '\0');
}

static bool take_hunk_header(struct parser *p, char *ranges)
{
    unsigned long old_line;
    if (!p->patch || !read_range(&ranges, '-', &old_line, &p->old_left) ||
        !read_range(&ranges, '+', &p->new_line, &p->new_left))
        return false;
    return p->patch == &p->deleted || p->patch->lines.count == 0 ||
           p->patch->lines.at[p->patch->lines.count - 1].number <= p->new_line;
}

/* Other text, such as a commit's message, may come between the files. */
static bool take_other_line(struct parser *p, char *line)
{
    const char *awaited = p->awaited;
    p->awaited = NULL;
    if ((awaited && !ew_starts_with(line, awaited)) || is_of_another_format(line) ||
        ew_starts_with(line, "diff --cc "))
        return false;
    if (ew_starts_with(line, "@@"))
        return take_hunk_header(p, line + strlen("@@"));
    if (ew_starts_with(line, "diff --git "))
        take_git_names(p, line + strlen("diff --git "));
    else if (ew_starts_with(line, "diff -"))
        p->awaited = "--- ";
    else if (ew_starts_with(line, "+++ "))
        take_new_name(p, line + strlen("+++ "));
    else if (ew_starts_with(line, "--- ") && (awaited || p->git.name))
        p->awaited = "+++ ";
    else if (p->git.name)
        take_git_header(p, line);
    else
        take_remark(p, line);
    return true;
}

int ew_patches_parse(struct ew_arena *arena, struct ew_bytes text, const char *source,
                     ew_patches *patches, struct ew_error *error)
{
    struct parser p = {.arena = arena, .patches = patches};
    bool has_line_feed = text.size > 0 && memchr(text.data, '\n', text.size);
    ew_lines lines = (has_line_feed ? ew_split_at_line_feeds : ew_split_lines)(arena, text);
    bool is_blank = true;
    for (size_t i = 0; i < lines.count; i++) {
        struct ew_bytes line = lines.at[i];
        while (line.size > 0 &&
               (line.data[line.size - 1] == '\r' || line.data[line.size - 1] == ' '))
            line.size--;
        for (size_t c = 0; is_blank && c < line.size; c++)
            is_blank = line.data[c] == ' ' || line.data[c] == '\t';
        if (p.patch && p.old_left + p.new_left > 0
                ? !take_hunk_line(&p, line)
                : !take_other_line(&p, ew_copy(arena, line.data, line.size)))
            return ew_fail(
                error,
                "%s:%zu: not a line of a unified diff; make the diff with 'git diff' or 'diff -u'",
                source, i + 1);
        if (p.repeated)
            return ew_fail(error,
                           "%s:%zu: changes %s a second time, as a series of patches does; "
                           "make one diff of them all, or name the revision",
                           source, i + 1, p.repeated);
    }
    if (p.old_left + p.new_left > 0 || p.awaited)
        return ew_fail(error, "%s: the diff is cut short in its last hunk; make it again", source);
    if (!p.is_diff && !is_blank)
        return ew_fail(error, "%s: not a unified diff; make one with 'git diff' or 'diff -u'",
                       source);
    return 0;
}
