/* Source text with each line's count, and how many of its branches and conditions were seen. */
#include "base/os/file.h"
#include "base/text/lines.h"
#include "coverage/write/format.h"

#include <inttypes.h>

enum { COUNT_COLUMNS = 12, OUTCOME_COLUMNS = 9 };

static void write_outcomes(struct ew_writer *out, struct ew_ratio ratio)
{
    const char *text = ratio.total == 0
                           ? ""
                           : ew_format(out->arena, "%s%" PRIu64 "/%" PRIu64,
                                       ratio.hit < ratio.total ? "*" : "", ratio.hit, ratio.total);
    ew_text_format(out, "%*s", OUTCOME_COLUMNS, text);
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    ew_lines source = ew_split_lines(out->arena, ew_file_read_if_regular(out->arena, file->path));
    ew_text(out, index ? "\n" : "");
    ew_text_printable(out, ew_bytes_of(file->name));
    ew_text(out, ":\n");
    struct ew_line_cursor cursor = {0};
    for (size_t number = 1, next = 0; number <= source.count || next < file->lines.count;
         number++) {
        const struct ew_covered_line *line =
            next < file->lines.count ? &file->lines.at[next] : NULL;
        if (line &&
            number > source.count) /* the source is missing or shorter: list what has counts */
            number = EW_MAX(number, line->line);
        bool has_code = line && line->line <= number;
        next += has_code;
        ew_text_padded(out, number, 6);
        if (has_code && line->count > 0)
            ew_text_padded(out, line->count, COUNT_COLUMNS);
        else
            ew_text_format(out, "%*s", COUNT_COLUMNS, has_code ? "#####" : "");
        ew_line_cursor_move(&cursor, file, (uint32_t)number);
        write_outcomes(out, cursor.branches);
        if (file->conditions.count > 0)
            write_outcomes(out, cursor.conditions);
        ew_text(out, " | ");
        if (number <= source.count)
            ew_text_printable(out, source.at[number - 1]);
        ew_text(out, "\n");
    }
}

const struct ew_format ew_annotated_format = {.file = write_file};
