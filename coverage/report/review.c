#include "coverage/report/review.h"

#include "base/os/path.h"
#include "coverage/report/select.h"

#include <stdlib.h>

static void notify(struct ew_report *report, const char *path, const char *words)
{
    ew_warn("%s: %s", path, words);
    ew_report_notice(report, path, words);
}

static void keep_marks(struct ew_file_review *review, enum ew_line_mark mark, const bool *marks,
                       size_t line_count)
{
    for (size_t i = 0; i < line_count; i++)
        review->totals.marked[mark] += marks[i];
    review->marks[mark] = review->totals.marked[mark] > 0 ? marks : NULL;
}

static void mark_changed_lines(struct ew_arena *arena, const struct ew_covered_file *file,
                               struct ew_file_review *review)
{
    bool *missed = EW_NEW(arena, bool, file->lines.count);
    for (size_t i = 0; i < file->lines.count; i++) {
        bool changed = ew_is_changed(review, file->lines.at[i].line);
        missed[i] = changed && file->lines.at[i].count == 0;
        ew_ratio_add(&review->totals.changed.of[EW_LINES],
                     (struct ew_ratio){changed && !missed[i], changed});
    }
    keep_marks(review, EW_CHANGED_NOT_RUN, missed, file->lines.count);
}

static void mark_changed_branches(struct ew_arena *arena, const struct ew_covered_file *file,
                                  struct ew_file_review *review)
{
    bool *missed = EW_NEW(arena, bool, file->lines.count);
    size_t i = 0;
    EW_EACH (branch, file->branches) {
        if (!ew_is_changed(review, branch->line) &&
            !(ew_is_label(branch) && ew_is_changed(review, branch->outcome)))
            continue;
        while (i + 1 < file->lines.count && file->lines.at[i + 1].line <= branch->line)
            i++;
        missed[i] |= branch->count == 0;
        ew_ratio_add(&review->totals.changed.of[EW_BRANCHES],
                     (struct ew_ratio){branch->count > 0, 1});
    }
    keep_marks(review, EW_CHANGED_NOT_TAKEN, missed, file->lines.count);
}

static void notify_of_unmeasured_changes(struct ew_report *report,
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
            notify(report, file->path, file->doubt);
        else if (!is_known && ew_source_kind_of(file->path) == EW_C_UNIT)
            notify(report, file->path, "has changed, but no build with coverage has code from it");
    }
    ew_arena_free(&arena);
}

static void review_diff(struct ew_report *report, struct ew_review *review,
                        const struct ew_diff *diff)
{
    for (size_t f = 0; f < report->coverage.files.count; f++) {
        const struct ew_covered_file *file = report->coverage.files.at[f];
        if (!(review->files[f].changes = ew_diff_find(diff, file->path)))
            continue;
        mark_changed_lines(&report->coverage.arena, file, &review->files[f]);
        mark_changed_branches(&report->coverage.arena, file, &review->files[f]);
    }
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
        if (ew_path_has_tail(other->path, file->name) &&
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

static void compare_file(struct ew_report *report, const struct ew_covered_file *file,
                         const struct ew_covered_file *earlier, struct ew_file_review *review)
{
    const struct ew_diff_file *changes = review->changes;
    bool *gained = EW_NEW(&report->coverage.arena, bool, file->lines.count),
         *lost = EW_NEW(&report->coverage.arena, bool, file->lines.count), moved = false;
    for (size_t i = 0; i < file->lines.count; i++) {
        uint32_t number =
            changes ? ew_diff_old_line(changes, file->lines.at[i].line) : file->lines.at[i].line;
        const struct ew_covered_line *was =
            bsearch(&number, earlier->lines.at, earlier->lines.count, sizeof *was, by_line);
        moved |= !was;
        if (was && (was->count > 0) != (file->lines.at[i].count > 0))
            (was->count > 0 ? lost : gained)[i] = true;
    }
    EW_EACH (was, earlier->lines)
        moved |= !changes && !has_code_at(file, was->line);
    if (moved && !changes) {
        notify(report, file->path,
               "its lines differ from the baseline's, so it is not compared; add --diff to follow "
               "the edits");
        return;
    }
    keep_marks(review, EW_GAINED, gained, file->lines.count);
    keep_marks(review, EW_LOST, lost, file->lines.count);
}

static void review_baseline(struct ew_report *report, struct ew_review *review,
                            const struct ew_coverage *baseline)
{
    struct ew_arena arena = {0};
    struct name_index by_name = {.next = ew_new_ids(&arena, baseline->files.count)};
    for (uint32_t i = 0; i < baseline->files.count; i++) {
        uint32_t *first = ew_map_slot(&arena, &by_name.first,
                                      ew_string_key(ew_path_base(baseline->files.at[i]->path)));
        by_name.next[i] = *first;
        *first = i;
    }
    size_t compared = 0;
    for (size_t f = 0; f < report->coverage.files.count; f++) {
        const struct ew_covered_file *file = report->coverage.files.at[f],
                                     *earlier = find_earlier(baseline, &by_name, file);
        compared += earlier != NULL;
        if (earlier && earlier->lines.count > 0)
            compare_file(report, file, earlier, &review->files[f]);
    }
    if (compared == 0) {
        const char *words = "the baseline has none of this report's files";
        ew_warn("%s", words);
        ew_report_notice(report, NULL, words);
    }
    ew_arena_free(&arena);
}

void ew_review(struct ew_report *report, const struct ew_gather_options *options,
               const struct ew_diff *diff, const struct ew_coverage *baseline)
{
    struct ew_arena *arena = &report->coverage.arena;
    struct ew_review *review = EW_NEW(arena, struct ew_review, 1);
    *review = (struct ew_review){
        .has_diff = diff != NULL,
        .has_baseline = baseline != NULL,
        .files = EW_NEW(arena, struct ew_file_review, report->coverage.files.count)};
    if (diff) {
        review_diff(report, review, diff);
        notify_of_unmeasured_changes(report, options, diff);
    }
    if (baseline)
        review_baseline(report, review, baseline);
    for (size_t f = 0; f < report->coverage.files.count; f++)
        ew_review_totals_add(&review->totals, &review->files[f].totals);
    report->review = review;
}

void ew_review_totals_add(struct ew_review_totals *into, const struct ew_review_totals *from)
{
    ew_totals_add(&into->changed, from->changed);
    for (int mark = 0; mark < EW_MARK_COUNT; mark++)
        into->marked[mark] += from->marked[mark];
}
