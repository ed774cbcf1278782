/* The table for a terminal: each file's coverage and the lines that did not run. */
#include "base/os/file.h"
#include "coverage/write/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MOST_NAME_COLUMNS = 56, PERCENT_COLUMNS = 8 };

struct table {
    struct ew_writer out;
    int name_columns;
    int count_columns[EW_MEASURE_COUNT]; /* 0 for a measure that is not shown */
    size_t screen_columns;
    bool colour;
};

static const char *ratio_text(struct table *table, struct ew_ratio ratio)
{
    return ew_format(table->out.arena, "%" PRIu64 "/%" PRIu64, ratio.hit, ratio.total);
}

/* Returns the width of the row in columns. */
static size_t write_row(struct table *table, const char *name, struct ew_totals totals)
{
    struct ew_writer *out = &table->out;
    size_t start = out->count, columns = 0;
    ew_text_printable(out, ew_bytes_of(name));
    for (size_t i = start; i < out->count; i++)
        columns += (out->at[i] & 0xc0) != 0x80;
    if (columns > (size_t)table->name_columns) {
        ew_text(out, "\n");
        columns = 0;
    }
    ew_text_format(out, "%*s", table->name_columns - (int)columns, "");
    columns = (size_t)table->name_columns;
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        if (table->count_columns[m] == 0)
            continue;
        unsigned permille = ew_ratio_permille(totals.of[m]);
        bool coloured = table->colour && totals.of[m].total > 0;
        ew_text(out, !coloured         ? ""
                     : permille >= 900 ? "\033[32m"
                     : permille >= 750 ? "\033[33m"
                                       : "\033[31m");
        ew_text_percent(out, totals.of[m], PERCENT_COLUMNS);
        ew_text_format(out, "%s %-*s", coloured ? "\033[m" : "", table->count_columns[m],
                       ratio_text(table, totals.of[m]));
        columns += PERCENT_COLUMNS + 1 + (size_t)table->count_columns[m];
    }
    return columns;
}

static void end_row(struct ew_writer *out)
{
    while (out->at[out->count - 1] == ' ')
        out->count--;
    ew_text(out, "\n");
}

static void write_file(struct table *table, const struct ew_covered_file *file)
{
    size_t used = write_row(table, file->name, ew_file_totals(file)) + 2;
    ew_text(&table->out, "  ");
    ew_text_missed_lines(&table->out, file,
                         table->screen_columns - EW_MIN(used, table->screen_columns));
    end_row(&table->out);
}

int ew_write_summary(const struct ew_report *report, const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct winsize screen;
    bool terminal = !path && ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) == 0;

    struct table table = {.out.arena = &arena,
                          .name_columns = (int)strlen("total"),
                          .screen_columns = terminal && screen.ws_col ? screen.ws_col : SIZE_MAX,
                          .colour = terminal && ew_wants_colour(STDOUT_FILENO)};
    EW_EACH (file, report->coverage.files)
        if (strlen((*file)->name) <= MOST_NAME_COLUMNS)
            table.name_columns = EW_MAX(table.name_columns, (int)strlen((*file)->name));
    ew_text_format(&table.out, "%-*s", table.name_columns, "file");
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        uint64_t total = report->totals.of[m].total;
        if (m >= EW_CONDITIONS && total == 0)
            continue;
        table.count_columns[m] = (int)strlen(ratio_text(&table, (struct ew_ratio){total, total}));
        ew_text_format(&table.out, "  %-*s", PERCENT_COLUMNS - 1 + table.count_columns[m],
                       ew_measure_names[m]);
    }
    ew_text(&table.out, "  lines not run\n");
    EW_EACH (file, report->coverage.files)
        write_file(&table, *file);
    write_row(&table, "total", report->totals);
    end_row(&table.out);
    int status = ew_file_write(path, ew_written(&table.out), error);
    ew_arena_free(&arena);
    return status;
}
