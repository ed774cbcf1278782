#include "coverage/read/amalgams.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/comments.h"
#include "base/text/directives.h"
#include "base/text/lines.h"

/* The lines between two directives. */
struct stretch {
    const char *name;
    uint32_t presumed_first, first, line_count;
};
typedef EW_VECTOR(struct stretch) stretches;

static stretches read_stretches(struct ew_arena *arena, const char *path)
{
    stretches all = {0};
    struct ew_bytes source = ew_file_read_if_regular(arena, path);
    if (source.size == 0)
        return all;
    ew_lines text = ew_split_lines(arena, source),
             code = ew_split_lines(arena, ew_blank_comments(arena, source));
    const char *name = "";
    for (uint32_t i = 0; i < code.count; i++) {
        struct ew_presumed_place place;
        if (ew_parse_line_directive(arena, code.at[i], text.at[i], &place)) {
            name = place.name ? ew_path_join(arena, "", place.name) : name;
            EW_PUSH(arena, all, (struct stretch){name, place.line, i + 2, 0});
        } else if (all.count > 0) {
            all.at[all.count - 1].line_count++;
        }
    }
    return all;
}

/* 0 if the line has no place, or several. */
static uint32_t place_of(stretches own, uint32_t line)
{
    uint32_t place = 0, places = 0;
    EW_EACH (stretch, own) {
        if (line - stretch->presumed_first < stretch->line_count) {
            place = stretch->first + (line - stretch->presumed_first);
            places++;
        }
    }
    return places == 1 ? place : 0;
}

static bool renumber(struct ew_arena *arena, stretches all, const char *name,
                     struct ew_covered_file *file)
{
    stretches own = {0};
    name = ew_path_join(arena, "", name);
    EW_EACH (stretch, all)
        if (strcmp(stretch->name, name) == 0)
            EW_PUSH(arena, own, *stretch);
    bool fits = own.count > 0;
    EW_EACH (line, file->lines)
        fits = fits && place_of(own, line->line) != 0;
    EW_EACH (function, file->functions)
        fits = fits && place_of(own, function->line) != 0;
    if (!fits)
        return false;
    EW_EACH (line, file->lines)
        line->line = place_of(own, line->line);
    EW_EACH (branch, file->branches) {
        uint32_t target = place_of(own, branch->line + (uint32_t)branch->leap);
        branch->line = place_of(own, branch->line);
        branch->leap = ew_leap(branch->line, target);
    }
    EW_EACH (condition, file->conditions)
        condition->line = place_of(own, condition->line);
    EW_EACH (function, file->functions) {
        function->line = place_of(own, function->line);
        function->end_line = EW_MAX(function->line, place_of(own, function->end_line));
    }
    return true;
}

/* With -g, an object has the path that the compiler was given as one of its strings. */
static void add_from_object(struct ew_arena *arena, struct ew_bytes object, const char *directory,
                            const char *name, ew_strings *paths)
{
    const char *tail = ew_format(arena, "/%s", name);
    const uint8_t *at =
        object.size ? memmem(object.data, object.size, tail, strlen(tail) + 1) : NULL;
    const uint8_t *before = at ? memrchr(object.data, 0, (size_t)(at - object.data)) : NULL;
    if (before)
        EW_PUSH(arena, *paths, ew_path_join(arena, directory, (const char *)before + 1));
}

/* Build systems name the notes of a.c a.gcno, a.c.gcno, program-a.gcno or folder_a.c.gcno. */
static void add_by_name(struct ew_arena *arena, const struct ew_unhashed_origin *origin,
                        const char *notes, ew_strings *paths)
{
    static const char *const suffixes[] = {"", ".c", ".cc", ".cpp", ".cxx"};
    const char *stem = ew_copy(arena, notes, strlen(notes) - strlen(".gcno"));
    struct ew_bytes object = ew_file_read_if_regular(arena, ew_format(arena, "%s.o", stem));
    for (const char *at = ew_path_base(stem); *at; at += strcspn(at, "-_"), at += *at != '\0') {
        for (size_t i = 0; i < EW_LENGTH(suffixes); i++) {
            const char *name = ew_format(arena, "%s%s", at, suffixes[i]);
            if (ew_source_kind_of(name) != EW_C_UNIT)
                continue;
            add_from_object(arena, object, origin->directory, name, paths);
            const char *found = ew_locate_by_name(origin->locator, origin->directory, name);
            if (found)
                EW_PUSH(arena, *paths, found);
        }
    }
}

void ew_place_missing_files(struct ew_arena *scratch, const struct ew_unhashed_origin *origin,
                            const char *notes, ew_strings names, struct ew_covered_file **files)
{
    size_t missing = 0;
    ew_strings paths = {0};
    for (size_t f = 0; f < names.count; f++) {
        if (files[f] && files[f]->is_missing)
            missing++;
        else if (files[f])
            EW_PUSH(scratch, paths, files[f]->path);
    }
    if (missing > 0 && ew_ends_with(notes, ".gcno"))
        add_by_name(scratch, origin, notes, &paths);
    for (size_t p = 0; p < paths.count && missing > 0; p++) {
        stretches all = read_stretches(scratch, paths.at[p]);
        for (size_t f = 0; f < names.count; f++) {
            if (!files[f] || !files[f]->is_missing ||
                !renumber(scratch, all, names.at[f], files[f]))
                continue;
            struct ew_covered_file *whole = ew_unhashed_file(origin, paths.at[p]);
            files[f]->is_missing = false;
            if (whole)
                ew_covered_file_absorb(&origin->coverage->arena, whole, files[f]);
            files[f] = whole;
            missing--;
        }
    }
    for (size_t f = 0; f < names.count; f++)
        if (files[f] && files[f]->is_missing)
            files[f] = ew_covered_file_absorb(&origin->coverage->arena,
                                              ew_coverage_file(origin->coverage, files[f]->path),
                                              files[f]);
}
