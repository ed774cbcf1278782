/* Cobertura XML (coverage-04.dtd). A package is a directory; a class is a file.
 */
#include "base/os/path.h"
#include "coverage/write/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

static void write_attribute(struct ew_writer *out, const char *before, const char *value)
{
    ew_text(out, before);
    ew_text(out, "=\"");
    ew_text_markup(out, ew_bytes_of(value));
    ew_text(out, "\"");
}

static void write_rates(struct ew_writer *out, struct ew_totals totals)
{
    unsigned lines = ew_ratio_permille(totals.of[EW_LINES]),
             branches = ew_ratio_permille(totals.of[EW_BRANCHES]);
    ew_text_format(out, " line-rate=\"%u.%03u\" branch-rate=\"%u.%03u\" complexity=\"0\"",
                   lines / 1000, lines % 1000, branches / 1000, branches % 1000);
}

static void write_head(struct ew_writer *out, const struct ew_report *report)
{
    const struct ew_ratio *of = report->totals.of;
    const char *fixed_time = getenv("SOURCE_DATE_EPOCH");
    ew_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage");
    write_rates(out, report->totals);
    ew_text_number(out, " lines-covered=\"", of[EW_LINES].hit);
    ew_text_number(out, "\" lines-valid=\"", of[EW_LINES].total);
    ew_text_number(out, "\" branches-covered=\"", of[EW_BRANCHES].hit);
    ew_text_number(out, "\" branches-valid=\"", of[EW_BRANCHES].total);
    ew_text_number(out, "\" timestamp=\"",
                   fixed_time ? strtoull(fixed_time, NULL, 10) : (uint64_t)time(NULL));
    ew_text(out, "\" version=\"edgewise " PACKAGE_VERSION "\">\n<sources><source>");
    ew_text_markup(out, ew_bytes_of(report->root));
    ew_text(out, "</source></sources>\n<packages>\n");
}

static bool share_package(const struct ew_report *report, size_t a, size_t b)
{
    if (a >= report->coverage.files.count || b >= report->coverage.files.count)
        return false;
    const char *first = report->coverage.files.at[a]->name,
               *second = report->coverage.files.at[b]->name;
    size_t length = (size_t)(ew_path_base(first) - first);
    return ew_path_base(second) == second + length && memcmp(first, second, length) == 0;
}

static void open_package(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    struct ew_totals totals = {0};
    for (size_t i = index; share_package(report, index, i); i++)
        ew_totals_add(&totals, ew_file_totals(report->coverage.files.at[i]));
    write_attribute(out, "<package name",
                    ew_path_directory(out->arena, report->coverage.files.at[index]->name));
    write_rates(out, totals);
    ew_text(out, "><classes>\n");
}

static void write_line(struct ew_writer *out, uint32_t number, uint64_t count,
                       struct ew_ratio branches)
{
    ew_text_number(out, "<line number=\"", number);
    ew_text_number(out, "\" hits=\"", count);
    if (branches.total == 0) {
        ew_text(out, "\" branch=\"false\"/>");
        return;
    }
    unsigned permille = ew_ratio_permille(branches);
    ew_text_format(out,
                   "\" branch=\"true\" condition-coverage=\"%u%% (%" PRIu64 "/%" PRIu64 ")\"/>",
                   EW_MAX(permille / 10, (unsigned)(permille > 0)), branches.hit, branches.total);
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    if (!share_package(report, index - 1, index))
        open_package(out, report, index);
    write_attribute(out, "<class name", file->name);
    write_attribute(out, " filename", file->name);
    write_rates(out, ew_file_totals(file));
    ew_text(out, ">\n<methods>\n");
    struct ew_map names = {0};
    EW_EACH (function, file->functions) {
        write_attribute(out, "<method name",
                        ew_unique_name(out->arena, &names, function->name, ""));
        ew_text(out, " signature=\"\"");
        write_rates(out, (struct ew_totals){.of[EW_LINES] = {function->count > 0, 1}});
        ew_text(out, "><lines>");
        write_line(out, function->line, function->count, (struct ew_ratio){0});
        ew_text(out, "</lines></method>\n");
    }
    ew_text(out, "</methods>\n<lines>\n");
    struct ew_line_cursor cursor = {0};
    EW_EACH (line, file->lines) {
        ew_line_cursor_move(&cursor, file, line->line);
        write_line(out, line->line, line->count, cursor.branches);
        ew_text(out, "\n");
    }
    ew_text(out, share_package(report, index, index + 1)
                     ? "</lines>\n</class>\n"
                     : "</lines>\n</class>\n</classes></package>\n");
}

static void write_tail(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "</packages>\n</coverage>\n");
}

static int by_directory(const void *left, const void *right)
{
    const char *a = (*(struct ew_covered_file *const *)left)->name,
               *b = (*(struct ew_covered_file *const *)right)->name;
    size_t a_length = (size_t)(ew_path_base(a) - a), b_length = (size_t)(ew_path_base(b) - b);
    int order = memcmp(a, b, EW_MIN(a_length, b_length));
    return order ? order : a_length != b_length ? EW_COMPARE(a_length, b_length) : strcmp(a, b);
}

const struct ew_format ew_cobertura_format = {write_head, write_file, write_tail, by_directory};
