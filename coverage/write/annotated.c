/* Source text with each line's count, and below a line that ran what it left out. */
#include "base/os/file.h"
#include "base/text/lines.h"
#include "coverage/write/words.h"

#include <inttypes.h>

enum { NUMBER_COLUMNS = 6, COUNT_COLUMNS = 12, OUTCOME_COLUMNS = 9 };

static void write_outcomes(struct ew_writer *out, struct ew_ratio ratio)
{
    const char *text = ratio.total == 0
                           ? ""
                           : ew_format(out->arena, "%s%" PRIu64 "/%" PRIu64,
                                       ratio.hit < ratio.total ? "*" : "", ratio.hit, ratio.total);
    ew_text_format(out, "%*s", OUTCOME_COLUMNS, text);
}

static void begin_note(struct ew_writer *out, const struct ew_covered_file *file)
{
    int outcomes = OUTCOME_COLUMNS * (file->conditions.count > 0 ? 2 : 1);
    ew_text_format(out, "%*s : ", NUMBER_COLUMNS + COUNT_COLUMNS + outcomes, "");
}

static void write_note(struct ew_writer *out, const struct ew_covered_file *file, const char *note)
{
    begin_note(out, file);
    ew_text_printable(out, ew_bytes_of(note));
    ew_text(out, "\n");
}

static void underline(struct ew_writer *out, const struct ew_covered_file *file,
                      struct ew_bytes text, const bool *missed)
{
    size_t end = (size_t)((const bool *)memrchr(missed, true, text.size) - missed) + 1;
    begin_note(out, file);
    for (size_t i = 0, step; text.data && i < end; i += step) {
        step = ew_character_size((struct ew_bytes){text.data + i, text.size - i});
        ew_text(out, text.data[i] == '\t' ? "\t" : missed[i] ? "^" : " ");
    }
    ew_text(out, "\n");
}

static void write_missed(struct ew_writer *out, const struct ew_covered_file *file,
                         const struct ew_line_cursor *cursor, struct ew_bytes text)
{
    const bool *missed = ew_missed_bytes(out->arena, file, cursor, text);
    if (missed)
        underline(out, file, text, missed);
    for (size_t b = cursor->first_branch; b < cursor->branch_end; b++)
        if (file->branches.at[b].count == 0 && file->branches.at[b].words)
            write_note(out, file,
                       ew_format(out->arena, "never taken: %s",
                                 ew_outcome_name(out->arena, &file->branches.at[b], 0)));
}

static void write_conditions(struct ew_writer *out, const struct ew_covered_file *file,
                             const struct ew_line_cursor *cursor)
{
    for (size_t c = cursor->first_condition; c < cursor->condition_end; c++) {
        const struct ew_covered_condition *condition = &file->conditions.at[c];
        for (uint32_t term = 0; condition->mcdc && term < condition->terms; term++)
            if (!condition->mcdc->conditions[term].is_shown)
                write_note(out, file, ew_condition_verdict(out->arena, condition, term, 0));
    }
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
        ew_text_padded(out, number, NUMBER_COLUMNS);
        if (has_code && line->count > 0)
            ew_text_padded(out, line->count, COUNT_COLUMNS);
        else
            ew_text_format(out, "%*s", COUNT_COLUMNS, has_code ? "#####" : "");
        ew_line_cursor_move(&cursor, file, (uint32_t)number);
        write_outcomes(out, cursor.branches);
        if (file->conditions.count > 0)
            write_outcomes(out, cursor.conditions);
        ew_text(out, " | ");
        struct ew_bytes text =
            number <= source.count ? source.at[number - 1] : (struct ew_bytes){0};
        ew_text_printable(out, text);
        ew_text(out, "\n");
        if (has_code && line->count > 0)
            write_missed(out, file, &cursor, text);
        write_conditions(out, file, &cursor);
    }
}

const struct ew_format ew_annotated_format = {.file = write_file};
