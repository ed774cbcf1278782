/* One JSON document; docs/coverage.md describes it. */
#include "coverage/write/format.h"
#include "profdata/model/loss.h"

static void write_totals(struct ew_json *json, struct ew_totals totals)
{
    ew_json_open(json, "totals", "{");
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        ew_json_open(json, ew_measure_names[m], "{");
        ew_json_number(json, "hit", totals.of[m].hit);
        ew_json_number(json, "total", totals.of[m].total);
        ew_json_close(json, "}");
    }
    ew_json_close(json, "}");
}

static void write_head(struct ew_writer *out, const struct ew_report *report)
{
    struct ew_json json = {.out = out};
    ew_json_open(&json, NULL, "{");
    ew_json_number(&json, "format", 1);
    ew_json_string(&json, "root", report->root);
    write_totals(&json, report->totals);
    ew_losses_json(&json, report->losses);
    ew_json_open(&json, "files", "[");
}

static void write_conditions(struct ew_json *json, const struct ew_covered_file *file,
                             const struct ew_line_cursor *cursor)
{
    ew_json_open(json, "conditions", "[");
    for (size_t c = cursor->first_condition; c < cursor->condition_end; c++) {
        const struct ew_covered_condition *condition = &file->conditions.at[c];
        for (uint32_t term = 0; term < condition->terms; term++) {
            ew_json_open(json, NULL, "{");
            ew_json_number(json, "decision", condition->decision);
            ew_json_number(json, "term", term);
            ew_json_bool(json, "true", condition->seen_true >> term & 1);
            ew_json_bool(json, "false", condition->seen_false >> term & 1);
            ew_json_close(json, "}");
        }
    }
    ew_json_close(json, "]");
}

static void write_lines(struct ew_json *json, const struct ew_covered_file *file)
{
    struct ew_line_cursor cursor = {0};
    ew_json_open(json, "lines", "[");
    EW_EACH (line, file->lines) {
        ew_json_open(json, NULL, "{");
        ew_json_number(json, "line", line->line);
        ew_json_number(json, "count", line->count);
        ew_line_cursor_move(&cursor, file, line->line);
        if (cursor.branches.total > 0) {
            ew_json_open(json, "branches", "[");
            for (size_t b = cursor.first_branch; b < cursor.branch_end; b++)
                ew_json_number(json, NULL, file->branches.at[b].count);
            ew_json_close(json, "]");
        }
        if (cursor.conditions.total > 0)
            write_conditions(json, file, &cursor);
        ew_json_close(json, "}");
    }
    ew_json_close(json, "]");
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    struct ew_json json = {.out = out, .follows_value = index > 0};
    ew_json_new_line(&json);
    ew_json_open(&json, NULL, "{");
    ew_json_string(&json, "name", file->name);
    ew_json_string(&json, "path", file->path);
    write_totals(&json, ew_file_totals(file));
    ew_json_open(&json, "functions", "[");
    EW_EACH (function, file->functions) {
        ew_json_open(&json, NULL, "{");
        ew_json_string(&json, "name", function->name);
        ew_json_number(&json, "line", function->line);
        ew_json_number(&json, "count", function->count);
        ew_json_close(&json, "}");
    }
    ew_json_close(&json, "]");
    write_lines(&json, file);
    ew_json_close(&json, "}");
}

static void write_tail(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "\n]}\n");
}

const struct ew_format ew_json_format = {write_head, write_file, write_tail};
