/* Markdown for a pull request or a CI summary: totals, the lists for review, and the files with the
 * most lines that did not run. */
#include "coverage/write/changes.h"
#include "coverage/write/words.h"

#include <ctype.h>
#include <inttypes.h>

/* GitHub takes a comment of up to 65,536 characters. Each of three parts may take this many. */
enum { MOST_PART_BYTES = 18000, RANGE_COLUMNS = 80 };

static void write_escaped(struct ew_writer *out, const char *text)
{
    struct ew_writer plain = {.arena = out->arena};
    ew_text_printable(&plain, ew_bytes_of(text));
    EW_EACH (byte, plain) {
        if (ispunct(*byte) && *byte != '/' && *byte != '.')
            ew_text(out, "\\");
        ew_put_raw(out, byte, 1);
    }
}

static bool is_shown(const struct ew_report *report, int measure)
{
    return report->totals.of[measure].total > 0;
}

static void write_cells(struct ew_writer *out, const struct ew_report *report,
                        struct ew_totals totals)
{
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        if (!is_shown(report, m))
            continue;
        ew_text(out, " | ");
        ew_text_percent(out, totals.of[m], 0);
        ew_text_format(out, " (%" PRIu64 "/%" PRIu64 ")", totals.of[m].hit, totals.of[m].total);
    }
    ew_text(out, " | ");
}

static void write_notices(struct ew_writer *out, const struct ew_report *report)
{
    size_t start = out->count, listed = 0;
    for (; listed < report->notices.count && out->count - start < MOST_PART_BYTES; listed++) {
        ew_text(out, "> ");
        write_escaped(out, ew_notice_sentence(out->arena, report, &report->notices.at[listed]));
        ew_text(out, "\n\n");
    }
    if (listed < report->notices.count)
        ew_text_format(out, "> There are %zu more notices.\n\n", report->notices.count - listed);
}

/* An indented block needs no escapes. */
static void write_review(struct ew_writer *out, const struct ew_report *report)
{
    ew_lines lines = ew_split_lines(out->arena, ew_review_lists(out->arena, report));
    size_t start = out->count, listed = 0;
    EW_EACH (line, lines) {
        bool is_file = line->size > 0 && line->data[0] == ' ';
        if (is_file && out->count - start + line->size > MOST_PART_BYTES)
            continue;
        ew_text(out, "    ");
        ew_put_raw(out, line->data, line->size);
        ew_text(out, "\n");
        listed++;
    }
    if (listed < lines.count)
        ew_text_format(out, "    (%zu more files are not listed)\n", lines.count - listed);
    ew_text(out, lines.count > 0 ? "\n" : "");
}

struct row {
    const struct ew_covered_file *file;
    struct ew_totals totals;
};

static int by_missed_lines(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    struct ew_ratio first = a->totals.of[EW_LINES], second = b->totals.of[EW_LINES];
    int order = EW_COMPARE(second.total - second.hit, first.total - first.hit);
    return order ? order : strcmp(a->file->name, b->file->name);
}

static void write_files(struct ew_writer *out, const struct ew_report *report)
{
    EW_VECTOR(struct row) rows = {0};
    EW_EACH (file, report->coverage.files)
        EW_PUSH(out->arena, rows, (struct row){*file, ew_file_totals(*file)});
    EW_SORT(rows, by_missed_lines);
    size_t start = out->count, listed = 0;
    for (; listed < rows.count && out->count - start < MOST_PART_BYTES; listed++) {
        const struct ew_covered_file *file = rows.at[listed].file;
        ew_text(out, "| ");
        write_escaped(out, file->name);
        write_cells(out, report, rows.at[listed].totals);
        ew_text_missed_lines(out, file, RANGE_COLUMNS);
        ew_text(out, " |\n");
    }
    if (listed < rows.count)
        ew_text_format(out, "\n%zu more files have as many lines not run as the last, or fewer.\n",
                       rows.count - listed);
}

static void write_all(struct ew_writer *out, const struct ew_report *report)
{
    ew_text(out, "### Coverage: ");
    ew_text_percent(out, report->totals.of[EW_LINES], 0);
    ew_text(out, " of lines\n\n");
    write_notices(out, report);
    write_review(out, report);
    ew_text(out, "| file");
    for (int m = 0; m < EW_MEASURE_COUNT; m++)
        if (is_shown(report, m))
            ew_text_format(out, " | %s", ew_measure_names[m]);
    ew_text(out, " | lines not run |\n|---|");
    for (int m = 0; m < EW_MEASURE_COUNT; m++)
        ew_text(out, is_shown(report, m) ? "--:|" : "");
    ew_text(out, "---|\n| **total**");
    write_cells(out, report, report->totals);
    ew_text(out, "|\n");
    write_files(out, report);
}

const struct ew_format ew_markdown_format = {.head = write_all};
