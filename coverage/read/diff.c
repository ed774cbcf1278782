#include "coverage/read/diff.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "coverage/read/git.h"
#include "coverage/read/patch.h"

#include <unistd.h>

struct placer {
    struct ew_arena *arena, scratch;
    const struct ew_diff_places *places;
    struct ew_diff *diff;
    ew_strings bases; /* directories that a name may start from */
    struct ew_map is_source;
};

/* Spaces and encodings often change on a diff's way, so only visible ASCII is compared. */
static bool look_alike(struct ew_bytes a, struct ew_bytes b)
{
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.size && (a.data[i] <= ' ' || a.data[i] > '~'))
            i++;
        while (j < b.size && (b.data[j] <= ' ' || b.data[j] > '~'))
            j++;
        if (i == a.size || j == b.size)
            return i == a.size && j == b.size;
        if (a.data[i] != b.data[j])
            return false;
    }
}

static ew_lines lines_of(struct placer *p, const char *path)
{
    ew_arena_clear(&p->scratch);
    return ew_split_at_line_feeds(&p->scratch, ew_file_read_if_regular(&p->scratch, path));
}

static bool is_result_of(const struct ew_patch *patch, ew_lines file)
{
    EW_EACH (line, patch->lines)
        if (line->kind != '-' &&
            (line->number - 1 >= file.count || !look_alike(line->text, file.at[line->number - 1])))
            return false;
    return true;
}

/* The reasons to take a file for the one that a patch names, from the weakest up. */
enum { EXISTS = 1, IS_SOURCE = 2, IS_WHERE_GIT_SAYS = 4, HAS_THE_LINES = 8 };

struct candidate {
    const char *path;
    unsigned reasons;
};

static void consider(struct placer *p, const struct ew_patch *patch, const char *path,
                     unsigned reasons, struct candidate *best)
{
    if (access(path, F_OK) != 0)
        return;
    path = ew_path_real(p->arena, path);
    reasons |= EXISTS | (ew_map_has(&p->is_source, ew_string_key(path)) ? IS_SOURCE : 0);
    if ((reasons | HAS_THE_LINES) <= best->reasons)
        return;
    if (p->places->is_of_work_tree || is_result_of(patch, lines_of(p, path)))
        reasons |= HAS_THE_LINES;
    if (reasons > best->reasons)
        *best = (struct candidate){path, reasons};
}

static void consider_name(struct placer *p, const struct ew_patch *patch, const char *name,
                          struct candidate *best)
{
    const struct ew_diff_places *places = p->places;
    if (places->repository && patch->prefix != EW_PREFIX_UNKNOWN)
        consider(p, patch, ew_path_join(p->arena, places->repository, name), IS_WHERE_GIT_SAYS,
                 best);
    if (places->is_of_work_tree || best->reasons > (HAS_THE_LINES | IS_WHERE_GIT_SAYS))
        return;
    EW_EACH (base, p->bases)
        consider(p, patch, ew_path_join(p->arena, *base, name), 0, best);
    if (patch->lines.count == 0 && best->path) /* nothing would confirm a match by its tail */
        return;
    const char *tail = ew_format(p->arena, "/%s", ew_path_join(p->arena, "", name));
    EW_EACH (source, places->sources)
        if (ew_ends_with(*source, tail) && (patch->kind != EW_PATCH_ADDS || !best->path))
            consider(p, patch, *source, 0, best);
}

static struct candidate locate(struct placer *p, const struct ew_patch *patch)
{
    struct candidate best = {0};
    const char *slash = patch->name[0] == '/' ? NULL : strchr(patch->name, '/');
    if (!slash || patch->prefix != EW_PREFIX_PRESENT)
        consider_name(p, patch, patch->name, &best);
    if (slash && patch->prefix != EW_PREFIX_NONE)
        consider_name(p, patch, slash + 1, &best);
    return best;
}

/* To a compiler, a carriage return within a line ends it too. */
static uint32_t compiler_lines_in(struct ew_bytes line)
{
    uint32_t count = 1;
    for (size_t i = 0; i + 1 < line.size; i++)
        count += line.data[i] == '\r';
    return count;
}

static void add_spans(struct placer *p, const struct ew_patch *patch, struct ew_diff_file *file)
{
    ew_lines text = lines_of(p, file->path);
    uint32_t passed = 0, extra = 0; /* lines of `text`, and how many more a compiler sees in them */
    int64_t shift = 0;
    EW_EACH (line, patch->lines) {
        if (line->kind == ' ')
            continue;
        for (; passed + 1 < line->number && passed < text.count; passed++)
            extra += compiler_lines_in(text.at[passed]) - 1;
        bool is_new = line->kind == '+';
        uint32_t first = line->number + extra,
                 size = compiler_lines_in(is_new && passed < text.count ? text.at[passed]
                                                                        : line->text);
        shift += is_new ? (int64_t)size : -(int64_t)size;
        if (is_new)
            EW_PUSH(p->arena, file->spans, (struct ew_diff_span){.first = first, .is_new = true});
        EW_PUSH(p->arena, file->spans,
                (struct ew_diff_span){.first = first + (is_new ? size : 0), .shift = shift});
    }
}

static void add_file(struct placer *p, const struct ew_patch *patch, struct candidate found)
{
    struct ew_diff_file file = {.path = found.path};
    if (patch->kind == EW_PATCH_BINARY)
        file.doubt = "is binary in the diff; make the diff with --text";
    else if (!(found.reasons & HAS_THE_LINES))
        file.doubt = "does not have the diff's lines; make the diff from these sources";
    if (patch->kind == EW_PATCH_ADDS)
        EW_PUSH(p->arena, file.spans, (struct ew_diff_span){.first = 1, .is_new = true});
    else
        add_spans(p, patch, &file);

    uint32_t *index = ew_map_slot(p->arena, &p->diff->by_path, ew_string_key(file.path));
    if (*index >= p->diff->files.count) {
        *index = (uint32_t)p->diff->files.count;
        EW_PUSH(p->arena, p->diff->files, file);
    } else if (patch->kind == EW_PATCH_EDITS && !file.doubt) {
        struct ew_diff_file *earlier = &p->diff->files.at[*index];
        if (!earlier->doubt)
            file.doubt = "is in the diff under two names; make the diff with git";
        *earlier = file;
    }
}

static bool add_patch(struct placer *p, const struct ew_patch *patch)
{
    struct candidate found = locate(p, patch);
    if (found.path && ew_is_directory(found.path)) {
        EW_EACH (source, p->places->sources)
            if (patch->kind == EW_PATCH_ADDS && ew_path_within(found.path, *source))
                add_file(p, patch, (struct candidate){*source, found.reasons});
    } else if (found.path) {
        add_file(p, patch, found);
    }
    return found.path != NULL;
}

int ew_diff_parse(struct ew_arena *arena, struct ew_bytes text, const char *source,
                  const struct ew_diff_places *places, struct ew_diff *diff, struct ew_error *error)
{
    ew_patches patches = {0};
    if (ew_patches_parse(arena, text, source, &patches, error) != 0)
        return -1;
    struct placer p = {.arena = arena, .places = places, .diff = diff};
    EW_PUSH(arena, p.bases, ew_path_real(arena, "."));
    for (const char *base = places->root; base;
         base = base[1] ? ew_path_directory(arena, base) : NULL)
        EW_PUSH(arena, p.bases, base);
    EW_EACH (path, places->sources)
        ew_map_mark(arena, &p.is_source, ew_string_key(*path));
    bool any_edited = false, any_found = places->is_of_work_tree;
    EW_EACH (patch, patches) {
        any_edited |= patch->kind == EW_PATCH_EDITS;
        any_found |= add_patch(&p, patch);
    }
    ew_arena_free(&p.scratch);
    if (any_edited && !any_found)
        return ew_fail(
            error,
            "%s: none of its files is in %s or above it; name the sources' directory with --root",
            source, places->root);
    return 0;
}

static bool may_be_diff(struct ew_bytes text)
{
    return text.data && (text.size == 0 || (!memchr(text.data, '\0', text.size) &&
                                            memmem(text.data, text.size, "\n+++ ", 5)));
}

int ew_diff_load(struct ew_arena *arena, const char *source, struct ew_diff_places places,
                 struct ew_diff *diff, struct ew_error *error)
{
    struct ew_bytes text;
    *diff = (struct ew_diff){0};
    bool is_piped = strcmp(source, "-") == 0, is_file = is_piped || access(source, F_OK) == 0;
    if (is_file && !is_piped && places.repository &&
        ew_git_knows(arena, places.repository, source)) {
        if (may_be_diff(ew_file_read_if_regular(arena, source)))
            return ew_fail(error, "%s: is both a file and a revision; write ./%s or %s^0", source,
                           source, source);
        is_file = false;
    }
    if (is_file)
        return ew_file_read(arena, source, &text, error) != 0
                   ? -1
                   : ew_diff_parse(arena, text, source, &places, diff, error);

    places.repository = places.repository ? places.repository : places.root;
    places.is_of_work_tree = !ew_git_is_range(source);
    if (!ew_git_diff(arena, places.repository, source, &text))
        return ew_fail(error,
                       "%s: is neither a file nor a revision that git knows in %s; "
                       "in a shallow clone, fetch more history",
                       source, places.repository);
    return ew_diff_parse(arena, text, source, &places, diff, error);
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
