#include "coverage/write/format.h"

#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"

/* Files are written in batches, so that memory does not grow with the report. */
enum { BATCH_FILES = 64 };

struct batch {
    const struct ew_report *report;
    const struct ew_format *format;
    size_t first;
    struct ew_arena arenas[BATCH_FILES];
    struct ew_writer parts[BATCH_FILES];
};

static int write_part(void *context, struct ew_task task)
{
    struct batch *batch = context;
    const struct ew_covered_file *file =
        batch->report->coverage.files.at[batch->first + task.index];
    struct ew_writer *out = &batch->parts[task.index];
    *out = (struct ew_writer){.arena = &batch->arenas[task.index]};
    EW_RESERVE(out->arena, *out,
               24 * (file->lines.count + file->branches.count + file->regions.count) +
                   96 * file->functions.count);
    batch->format->file(out, batch->report, batch->first + task.index);
    return 0;
}

static void send(struct ew_writer *text, FILE *stream)
{
    if (text->count > 0)
        fwrite(text->at, 1, text->count, stream);
    ew_arena_free(text->arena);
    *text = (struct ew_writer){.arena = text->arena};
}

int ew_write_report(const struct ew_report *report, const struct ew_format *format,
                    const char *path, struct ew_error *error)
{
    struct ew_output output;
    if (ew_output_open(&output, path, error) != 0)
        return -1;
    struct ew_arena arena = {0};
    struct ew_arena for_order = {0};
    struct ew_report ordered = *report;
    if (format->order) {
        ordered.coverage.files.at = NULL;
        ordered.coverage.files.count = ordered.coverage.files.capacity = 0;
        EW_EACH (file, report->coverage.files)
            EW_PUSH(&for_order, ordered.coverage.files, *file);
        EW_SORT(ordered.coverage.files, format->order);
        report = &ordered;
    }
    struct ew_writer ends = {.arena = &arena};
    if (format->head)
        format->head(&ends, report);
    send(&ends, output.stream);
    struct batch batch = {.report = report, .format = format};
    for (size_t total = format->file ? report->coverage.files.count : 0; batch.first < total;
         batch.first += BATCH_FILES) {
        size_t count = EW_MIN(total - batch.first, BATCH_FILES);
        ew_parallel("writing", count, write_part, &batch, error);
        for (size_t i = 0; i < count; i++)
            send(&batch.parts[i], output.stream);
    }
    if (format->tail)
        format->tail(&ends, report);
    send(&ends, output.stream);
    ew_arena_free(&for_order);
    return ew_output_commit(&output, error);
}

void ew_text_percent(struct ew_writer *out, struct ew_ratio ratio, int width)
{
    unsigned permille = ew_ratio_permille(ratio);
    if (ratio.total == 0)
        ew_text_format(out, "%*s", width, "-");
    else
        ew_text_format(out, "%*u.%u%%", EW_MAX(width - 3, 0), permille / 10, permille % 10);
}

void ew_text_ranges(struct ew_writer *out, const struct ew_covered_file *file,
                    const bool *is_listed, size_t room)
{
    enum { RANGE_AND_REST_COLUMNS = 28 };
    size_t start = out->count, left_out = 0;
    for (size_t first = 0, last; first < file->lines.count; first = last + 1) {
        for (last = first; is_listed[last] && last + 1 < file->lines.count && is_listed[last + 1];)
            last++;
        if (!is_listed[first])
            continue;
        if (out->count > start && out->count - start + RANGE_AND_REST_COLUMNS > room) {
            left_out++;
            continue;
        }
        ew_text_number(out, out->count > start ? ", " : "", file->lines.at[first].line);
        if (last > first)
            ew_text_number(out, "-", file->lines.at[last].line);
    }
    if (left_out > 0)
        ew_text_format(out, " and %zu more", left_out);
}

void ew_text_missed_lines(struct ew_writer *out, const struct ew_covered_file *file, size_t room)
{
    bool *missed = EW_NEW(out->arena, bool, file->lines.count);
    for (size_t i = 0; i < file->lines.count; i++)
        missed[i] = file->lines.at[i].count == 0;
    ew_text_ranges(out, file, missed, room);
}

const char *ew_project_name(const struct ew_report *report, const struct ew_covered_file *file)
{
    const char *name = report->repository ? ew_path_within(report->repository, file->path) : NULL;
    return name ? name : file->name;
}

void ew_number_branch(struct ew_branch_number *number, const struct ew_covered_file *file,
                      const struct ew_covered_branch *branch)
{
    bool starts_line = branch == file->branches.at || branch[-1].line != branch->line;
    bool starts_block = starts_line || !ew_share_branch(branch, branch - 1);
    number->block = starts_line ? 0 : number->block + starts_block;
    number->index = starts_block ? 0 : number->index + 1;
}

void ew_line_cursor_move(struct ew_line_cursor *cursor, const struct ew_covered_file *file,
                         uint32_t line)
{
    size_t b = cursor->branch_end, c = cursor->condition_end, r = cursor->region_end;
    while (r < file->regions.count && file->regions.at[r].line < line)
        r++;
    while (b < file->branches.count && file->branches.at[b].line < line)
        b++;
    while (c < file->conditions.count && file->conditions.at[c].line < line)
        c++;
    *cursor = (struct ew_line_cursor){.first_branch = b, .first_condition = c, .first_region = r};
    while (r < file->regions.count && file->regions.at[r].line == line)
        r++;
    cursor->region_end = r;
    for (; b < file->branches.count && file->branches.at[b].line == line; b++)
        ew_ratio_add(&cursor->branches, (struct ew_ratio){file->branches.at[b].count > 0, 1});
    for (; c < file->conditions.count && file->conditions.at[c].line == line; c++)
        ew_ratio_add(&cursor->conditions, ew_condition_ratio(&file->conditions.at[c]));
    cursor->branch_end = b;
    cursor->condition_end = c;
}
