#include "coverage/read/diff.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/text/lines.h"

#include <stdlib.h>
#include <unistd.h>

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

static const char *find_from(struct ew_arena *arena, const char *name, const char *root)
{
    for (const char *directory = root;; directory = ew_path_directory(arena, directory)) {
        const char *path = ew_path_join(arena, directory, name);
        if (access(path, F_OK) == 0)
            return path;
        if (strcmp(directory, "/") == 0)
            return access(name, F_OK) == 0 ? name : NULL;
    }
}

/* Most diffs put one made-up directory, such as "b/", before each name. */
static const char *locate(struct ew_arena *arena, const char *name, const char *root)
{
    const char *slash = name[0] == '/' ? NULL : strchr(name, '/');
    bool has_prefix = slash == name + 1;
    const char *path = find_from(arena, has_prefix ? slash + 1 : name, root);
    if (!path && slash)
        path = find_from(arena, has_prefix ? name : slash + 1, root);
    return path ? ew_path_real(arena, path) : NULL;
}

struct parser {
    struct ew_arena *arena;
    struct ew_diff_file *file;
    unsigned long old_line, new_line, old_left, new_left;
};

static void add_span(struct parser *p, bool is_new)
{
    struct ew_diff_span span = {(uint32_t)p->new_line,
                                is_new ? 0 : (int64_t)p->new_line - (int64_t)p->old_line, is_new};
    const struct ew_diff_span *last =
        p->file->spans.count ? &p->file->spans.at[p->file->spans.count - 1] : NULL;
    if (!last || last->is_new != is_new || last->shift != span.shift)
        EW_PUSH(p->arena, p->file->spans, span);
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
    if (in_new)
        add_span(p, !in_old);
    p->old_line += in_old;
    p->old_left -= in_old;
    p->new_line += in_new;
    p->new_left -= in_new;
    if (p->old_left + p->new_left == 0)
        add_span(p, false);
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

int ew_diff_parse(struct ew_arena *arena, struct ew_bytes text, const char *source,
                  const char *root, struct ew_diff *diff, struct ew_error *error)
{
    struct parser p = {.arena = arena};
    ew_lines lines = ew_split_lines(arena, text);
    bool is_diff = false, is_blank = true;
    size_t changed = 0, found = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (i > 0 && lines.at[i].data[-1] == '\r') /* in a diff, only LF ends a line */
            continue;
        bool sound = true, in_hunk = p.old_left + p.new_left > 0;
        char *line = in_hunk ? "" : ew_copy(arena, lines.at[i].data, lines.at[i].size);
        is_diff |= ew_starts_with(line, "+++ ") || ew_starts_with(line, "diff ");
        is_blank &= line[strspn(line, " \t")] == '\0';
        if (in_hunk) {
            sound = take_hunk_line(&p, lines.at[i]);
        } else if (is_of_another_format(line)) {
            sound = false;
        } else if (ew_starts_with(line, "+++ ")) {
            const char *path = locate(arena, read_name(arena, line + 4), root);
            if (path && ew_diff_find(diff, path))
                return ew_fail(error,
                               "%s:%zu: changes %s a second time, as a series of patches does; "
                               "make one diff of them all, or name the revision",
                               source, i + 1, path);
            changed++;
            found += path != NULL;
            if (path)
                *ew_map_slot(arena, &diff->by_path, ew_string_key(path)) =
                    (uint32_t)diff->files.count;
            EW_PUSH(arena, diff->files, (struct ew_diff_file){0});
            p.file = &diff->files.at[diff->files.count - 1];
        } else if (ew_starts_with(line, "@@")) {
            line += 2;
            sound = p.file && read_range(&line, '-', &p.old_line, &p.old_left) &&
                    read_range(&line, '+', &p.new_line, &p.new_left);
        }
        if (!sound)
            return ew_fail(
                error,
                "%s:%zu: not a line of a unified diff; make the diff with 'git diff' or 'diff -u'",
                source, i + 1);
    }
    if (p.old_left + p.new_left > 0)
        return ew_fail(error, "%s: the diff is cut short in its last hunk; make it again", source);
    if (!is_diff && !is_blank)
        return ew_fail(error, "%s: not a unified diff; make one with 'git diff' or 'diff -u'",
                       source);
    if (changed > 0 && found == 0)
        return ew_fail(
            error,
            "%s: none of its files is in %s or above it; name the sources' directory with --root",
            source, root);
    return 0;
}

int ew_diff_load(struct ew_arena *arena, const char *source, const char *root, struct ew_diff *diff,
                 struct ew_error *error)
{
    struct ew_bytes text;
    *diff = (struct ew_diff){0};
    if (strcmp(source, "-") == 0 || access(source, F_OK) == 0)
        return ew_file_read(arena, source, &text, error) != 0
                   ? -1
                   : ew_diff_parse(arena, text, source, root, diff, error);

    const char *from_ancestor = strstr(source, "..") ? "--no-color" : "--merge-base";
    const char *const git[] = {"git",
                               "-C",
                               root,
                               "diff",
                               "-U0",
                               "--no-color",
                               "--no-ext-diff",
                               "--no-textconv",
                               "--relative",
                               "--src-prefix=a/",
                               "--dst-prefix=b/",
                               from_ancestor,
                               "--end-of-options",
                               source,
                               "--",
                               NULL};
    if (!ew_process_output(arena, git, &text))
        return ew_fail(error,
                       "%s: is neither a file nor a revision that git knows in %s; "
                       "in a shallow clone, fetch more history",
                       source, root);
    return ew_diff_parse(arena, text, source, root, diff, error);
}

const struct ew_diff_file *ew_diff_find(const struct ew_diff *diff, const char *path)
{
    uint32_t index = ew_map_get(&diff->by_path, ew_string_key(path));
    return index == EW_NONE ? NULL : &diff->files.at[index];
}

uint32_t ew_diff_old_line(const struct ew_diff_file *file, uint32_t line)
{
    size_t after;
    EW_FIRST_WHERE(after, file->spans.count, file->spans.at[after].first > line);
    if (after == 0)
        return line;
    return file->spans.at[after - 1].is_new ? 0
                                            : (uint32_t)(line - file->spans.at[after - 1].shift);
}
