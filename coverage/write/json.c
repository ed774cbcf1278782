/* One JSON document; docs/coverage.md describes it. */
#include "coverage/write/format.h"
#include "profdata/loss.h"

static void write_totals(struct ew_writer *out, struct ew_totals totals)
{
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        ew_text_json(out, m ? "," : ",\"totals\":{", ew_measure_names[m]);
        ew_text_number(out, ":{\"hit\":", totals.of[m].hit);
        ew_text_number(out, ",\"total\":", totals.of[m].total);
        ew_text(out, "}");
    }
    ew_text(out, "}");
}

static void write_head(struct ew_writer *out, const struct ew_report *report)
{
    ew_text_json(out, "{\"format\":1,\"root\":", report->root);
    write_totals(out, report->totals);
    ew_losses_json(out, report->losses);
    ew_text(out, ",\"files\":[");
}

static void write_conditions(struct ew_writer *out, const struct ew_covered_file *file,
                             const struct ew_line_cursor *cursor)
{
    const char *before = ",\"conditions\":[";
    for (size_t c = cursor->first_condition; c < cursor->condition_end; c++) {
        const struct ew_covered_condition *condition = &file->conditions.at[c];
        for (uint32_t term = 0; term < condition->terms; term++, before = ",")
            ew_text_format(out, "%s{\"decision\":%u,\"term\":%u,\"true\":%s,\"false\":%s}", before,
                           condition->decision, term,
                           condition->seen_true >> term & 1 ? "true" : "false",
                           condition->seen_false >> term & 1 ? "true" : "false");
    }
    ew_text(out, cursor->conditions.total ? "]" : "");
}

static void write_file(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    const struct ew_covered_file *file = report->coverage.files.at[index];
    ew_text_json(out, index ? ",\n{\"name\":" : "\n{\"name\":", file->name);
    ew_text_json(out, ",\"path\":", file->path);
    write_totals(out, ew_file_totals(file));
    ew_text(out, ",\"functions\":[");
    EW_EACH (function, file->functions) {
        ew_text_json(out,
                     function == file->functions.at ? "{\"name\":" : ",{\"name\":", function->name);
        ew_text_number(out, ",\"line\":", function->line);
        ew_text_number(out, ",\"count\":", function->count);
        ew_text(out, "}");
    }
    ew_text(out, "],\"lines\":[");
    struct ew_line_cursor cursor = {0};
    EW_EACH (line, file->lines) {
        ew_text_number(out, line == file->lines.at ? "{\"line\":" : ",{\"line\":", line->line);
        ew_text_number(out, ",\"count\":", line->count);
        ew_line_cursor_move(&cursor, file, line->line);
        for (size_t b = cursor.first_branch; b < cursor.branch_end; b++)
            ew_text_number(out, b == cursor.first_branch ? ",\"branches\":[" : ",",
                           file->branches.at[b].count);
        ew_text(out, cursor.branches.total ? "]" : "");
        write_conditions(out, file, &cursor);
        ew_text(out, "}");
    }
    ew_text(out, "]}");
}

static void write_tail(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "\n]}\n");
}

const struct ew_format ew_json_format = {write_head, write_file, write_tail};
