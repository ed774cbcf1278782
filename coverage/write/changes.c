#include "coverage/write/changes.h"

#include "base/os/path.h"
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

struct ew_ratio ew_write_changed_lines(struct ew_writer *out, const struct ew_report *report,
                                       const struct ew_diff *diff)
{
    struct ew_writer list = {.arena = out->arena};
    struct ew_ratio ratio = {0};
    EW_EACH (each, report->coverage.files) {
        const struct ew_covered_file *file = *each;
        const struct ew_diff_file *changes = ew_diff_find(diff, file->path);
        if (!changes)
            continue;
        bool *missed = EW_NEW(out->arena, bool, file->lines.count);
        for (size_t i = 0; i < file->lines.count; i++) {
            bool changed = ew_diff_old_line(changes, file->lines.at[i].line) == 0;
            missed[i] = changed && file->lines.at[i].count == 0;
            ew_ratio_add(&ratio, (struct ew_ratio){changed && !missed[i], changed});
        }
        list_file(&list, file, missed);
    }
    ew_text_format(out, "changed lines that ran: %" PRIu64 " of %" PRIu64 " (", ratio.hit,
                   ratio.total);
    ew_text_percent(out, ratio, 0);
    ew_text(out, list.count ? "); these did not:\n" : ")\n");
    ew_put_raw(out, list.at, list.count);
    return ratio;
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
    return EW_COMPARE(*(const uint32_t *)number, ((const struct ew_covered_line *)line)->line);
}

static size_t list_lost(struct ew_writer *out, const struct ew_covered_file *file,
                        const struct ew_covered_file *earlier, const struct ew_diff_file *changes)
{
    bool *lost = EW_NEW(out->arena, bool, file->lines.count),
         moved = file->lines.count != earlier->lines.count;
    size_t count = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        uint32_t number =
            changes ? ew_diff_old_line(changes, file->lines.at[i].line) : file->lines.at[i].line;
        const struct ew_covered_line *was =
            bsearch(&number, earlier->lines.at, earlier->lines.count, sizeof *was, by_line);
        moved |= !was;
        count += lost[i] = was && was->count > 0 && file->lines.at[i].count == 0;
    }
    if (moved && !changes) {
        ew_warn("%s: its lines differ from the baseline's, so it is not compared; add --diff to "
                "follow the edits",
                file->path);
        return 0;
    }
    list_file(out, file, lost);
    return count;
}

void ew_write_lost_lines(struct ew_writer *out, const struct ew_report *report,
                         const struct ew_coverage *baseline, const struct ew_diff *diff)
{
    struct name_index by_name = {.next = ew_new_ids(out->arena, baseline->files.count)};
    for (uint32_t i = 0; i < baseline->files.count; i++) {
        uint32_t *first = ew_map_slot(out->arena, &by_name.first,
                                      ew_string_key(ew_path_base(baseline->files.at[i]->path)));
        by_name.next[i] = *first;
        *first = i;
    }
    struct ew_writer list = {.arena = out->arena};
    size_t lost = 0, compared = 0;
    EW_EACH (file, report->coverage.files) {
        const struct ew_covered_file *earlier = find_earlier(baseline, &by_name, *file);
        compared += earlier != NULL;
        if (earlier && earlier->lines.count > 0)
            lost += list_lost(&list, *file, earlier, ew_diff_find(diff, (*file)->path));
    }
    if (compared == 0)
        ew_warn("the baseline has none of this report's files");
    ew_text_format(out, "lines that lost coverage: %zu\n", lost);
    ew_put_raw(out, list.at, list.count);
}
