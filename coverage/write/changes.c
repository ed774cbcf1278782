#include "coverage/write/changes.h"

#include "base/os/path.h"
#include "coverage/report/select.h"
#include "coverage/write/format.h"

#include <inttypes.h>
#include <stdlib.h>

static void list_file(struct ew_writer *out, const struct ew_covered_file *file,
                      const bool *is_listed)
{
    if (!memchr(is_listed, true, file->lines.count))
        return;
    ew_text(out, "  ");
    ew_text_printable(out, ew_bytes_of(file->name));
    ew_text(out, ": ");
    ew_text_ranges(out, file, is_listed, SIZE_MAX);
    ew_text(out, "\n");
}

static bool is_changed(const struct ew_diff_file *changes, uint32_t line)
{
    return line != EW_NONE && ew_diff_old_line(changes, line) == 0;
}

/* Both count a file's changed code, and mark the lines on which some is not covered. */

static struct ew_ratio count_lines(const struct ew_covered_file *file,
                                   const struct ew_diff_file *changes, bool *missed)
{
    struct ew_ratio ratio = {0};
    for (size_t i = 0; i < file->lines.count; i++) {
        bool changed = is_changed(changes, file->lines.at[i].line);
        missed[i] = changed && file->lines.at[i].count == 0;
        ew_ratio_add(&ratio, (struct ew_ratio){changed && !missed[i], changed});
    }
    return ratio;
}

static struct ew_ratio count_branches(const struct ew_covered_file *file,
                                      const struct ew_diff_file *changes, bool *missed)
{
    struct ew_ratio ratio = {0};
    size_t i = 0;
    EW_EACH (branch, file->branches) {
        if (!is_changed(changes, branch->line) &&
            !(ew_is_label(branch) && is_changed(changes, branch->outcome)))
            continue;
        while (i + 1 < file->lines.count && file->lines.at[i + 1].line <= branch->line)
            i++;
        missed[i] |= branch->count == 0;
        ew_ratio_add(&ratio, (struct ew_ratio){branch->count > 0, 1});
    }
    return ratio;
}

static struct ew_ratio write_changed(struct ew_writer *out, const struct ew_report *report,
                                     const struct ew_diff *diff, bool of_lines)
{
    struct ew_writer list = {.arena = out->arena};
    struct ew_ratio ratio = {0};
    EW_EACH (file, report->coverage.files) {
        const struct ew_diff_file *changes = ew_diff_find(diff, (*file)->path);
        if (!changes)
            continue;
        bool *missed = EW_NEW(out->arena, bool, (*file)->lines.count);
        ew_ratio_add(&ratio, (of_lines ? count_lines : count_branches)(*file, changes, missed));
        list_file(&list, *file, missed);
    }
    if (!of_lines && ratio.total == 0)
        return ratio;
    ew_text_format(out, "changed %s: %" PRIu64 " of %" PRIu64 " (",
                   of_lines ? "lines that ran" : "branches that were taken", ratio.hit,
                   ratio.total);
    ew_text_percent(out, ratio, 0);
    ew_text(out, !list.count ? ")\n"
                 : of_lines  ? "); these did not:\n"
                             : "); the others are on:\n");
    ew_put_raw(out, list.at, list.count);
    return ratio;
}

struct ew_totals ew_write_changed_code(struct ew_writer *out, const struct ew_report *report,
                                       const struct ew_diff *diff)
{
    struct ew_totals totals = {0};
    totals.of[EW_BRANCHES] = write_changed(out, report, diff, false);
    totals.of[EW_LINES] = write_changed(out, report, diff, true);
    return totals;
}

void ew_warn_of_unmeasured_changes(const struct ew_report *report,
                                   const struct ew_gather_options *options,
                                   const struct ew_diff *diff)
{
    struct ew_arena arena = {0};
    struct ew_map known = {0};
    EW_EACH (path, report->paths)
        ew_map_mark(&arena, &known, ew_string_key(*path));
    EW_EACH (file, diff->files) {
        bool is_known = ew_map_has(&known, ew_string_key(file->path));
        if (!ew_is_selected(&arena, file->path, report->root, options->include, options->exclude))
            continue;
        if (is_known && file->doubt)
            ew_warn("%s: %s", file->path, file->doubt);
        else if (!is_known && ew_source_kind_of(file->path) == EW_C_UNIT)
            ew_warn("%s: has changed, but no build with coverage has code from it", file->path);
    }
    ew_arena_free(&arena);
}

/* The baseline's files by base name, each list chained through `next`. */
struct name_index {
    struct ew_map first;
    uint32_t *next;
};

/* Finds a file in the baseline. That may come from another checkout, so failing the same path, the
 * shortest path that ends in the file's relative name is taken. */
static const struct ew_covered_file *find_earlier(const struct ew_coverage *baseline,
                                                  const struct name_index *by_name,
                                                  const struct ew_covered_file *file)
{
    const struct ew_covered_file *best = NULL;
    for (uint32_t i = ew_map_get(&by_name->first, ew_string_key(ew_path_base(file->path)));
         i != EW_NONE; i = by_name->next[i]) {
        const struct ew_covered_file *other = baseline->files.at[i];
        if (strcmp(other->path, file->path) == 0)
            return other;
        if (ew_path_shared_tail(other->path, file->name) ==
                ew_path_shared_tail(file->name, file->name) &&
            (!best || strlen(other->path) < strlen(best->path)))
            best = other;
    }
    return best;
}

static int by_line(const void *number, const void *line)
{
    return EW_COMPARE(*(const uint32_t *)number, *(const uint32_t *)line);
}

/* Each kind of entry starts with its line. An LCOV file may have a line for any of them. */
#define HAS_LINE(vector, number)                                                                   \
    ((vector).count > 0 &&                                                                         \
     bsearch(&(number), (vector).at, (vector).count, sizeof *(vector).at, by_line))

static bool has_code_at(const struct ew_covered_file *file, uint32_t line)
{
    return HAS_LINE(file->lines, line) || HAS_LINE(file->functions, line) ||
           HAS_LINE(file->branches, line);
}

enum { GAINED, LOST, DIRECTIONS };

struct difference {
    struct ew_writer list;
    size_t count;
};

static void compare_file(struct difference differences[DIRECTIONS],
                         const struct ew_covered_file *file, const struct ew_covered_file *earlier,
                         const struct ew_diff_file *changes)
{
    struct ew_arena *arena = differences->list.arena;
    bool *differs[DIRECTIONS] = {EW_NEW(arena, bool, file->lines.count),
                                 EW_NEW(arena, bool, file->lines.count)};
    bool moved = false;
    for (size_t i = 0; i < file->lines.count; i++) {
        uint32_t number =
            changes ? ew_diff_old_line(changes, file->lines.at[i].line) : file->lines.at[i].line;
        const struct ew_covered_line *was =
            bsearch(&number, earlier->lines.at, earlier->lines.count, sizeof *was, by_line);
        moved |= !was;
        if (was && (was->count > 0) != (file->lines.at[i].count > 0))
            differs[was->count > 0 ? LOST : GAINED][i] = true;
    }
    EW_EACH (was, earlier->lines)
        moved |= !changes && !has_code_at(file, was->line);
    if (moved && !changes) {
        ew_warn("%s: its lines differ from the baseline's, so it is not compared; add --diff to "
                "follow the edits",
                file->path);
        return;
    }
    for (int d = 0; d < DIRECTIONS; d++) {
        for (size_t i = 0; i < file->lines.count; i++)
            differences[d].count += differs[d][i];
        list_file(&differences[d].list, file, differs[d]);
    }
}

void ew_write_baseline_changes(struct ew_writer *out, const struct ew_report *report,
                               const struct ew_coverage *baseline, const struct ew_diff *diff)
{
    struct name_index by_name = {.next = ew_new_ids(out->arena, baseline->files.count)};
    for (uint32_t i = 0; i < baseline->files.count; i++) {
        uint32_t *first = ew_map_slot(out->arena, &by_name.first,
                                      ew_string_key(ew_path_base(baseline->files.at[i]->path)));
        by_name.next[i] = *first;
        *first = i;
    }
    struct difference differences[DIRECTIONS] = {{.list.arena = out->arena},
                                                 {.list.arena = out->arena}};
    size_t compared = 0;
    EW_EACH (file, report->coverage.files) {
        const struct ew_covered_file *earlier = find_earlier(baseline, &by_name, *file);
        compared += earlier != NULL;
        if (earlier && earlier->lines.count > 0)
            compare_file(differences, *file, earlier, ew_diff_find(diff, (*file)->path));
    }
    if (compared == 0)
        ew_warn("the baseline has none of this report's files");
    for (int d = 0; d < DIRECTIONS; d++) {
        ew_text_format(out, "lines that %s coverage: %zu\n", d == LOST ? "lost" : "gained",
                       differences[d].count);
        ew_put_raw(out, differences[d].list.at, differences[d].list.count);
    }
}
