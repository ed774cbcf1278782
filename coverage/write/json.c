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

static void write_vector(struct ew_json *json, const struct ew_mcdc *mcdc, const char *vector)
{
    ew_json_string(json, "values", ew_copy(json->out->arena, vector, mcdc->condition_count));
    ew_json_bool(json, "result", vector[mcdc->condition_count] == 'T');
}

static void write_mcdc_condition(struct ew_json *json, const struct ew_mcdc *mcdc, uint32_t term)
{
    const struct ew_mcdc_condition *condition = &mcdc->conditions[term];
    ew_json_number(json, "line", condition->at.line);
    ew_json_number(json, "column", condition->at.column);
    ew_json_string(json, "text", condition->text);
    ew_json_open(json, "needs", "[");
    for (int i = 0; i < 2 && condition->needs[i]; i++) {
        ew_json_open(json, NULL, "{");
        write_vector(json, mcdc, condition->needs[i]);
        ew_json_close(json, "}");
    }
    ew_json_close(json, "]");
}

static void write_conditions(struct ew_json *json, const struct ew_covered_file *file,
                             const struct ew_line_cursor *cursor)
{
    const struct ew_covered_condition *all = &file->conditions.at[cursor->first_condition];
    size_t count = cursor->condition_end - cursor->first_condition;
    ew_json_open(json, "conditions", "[");
    for (size_t c = 0; c < count; c++) {
        for (uint32_t term = 0; term < all[c].terms; term++) {
            ew_json_open(json, NULL, "{");
            ew_json_number(json, "decision", c);
            ew_json_number(json, "term", term);
            ew_json_bool(json, "true", ew_term_decided(&all[c], term, true));
            ew_json_bool(json, "false", ew_term_decided(&all[c], term, false));
            if (all[c].mcdc)
                write_mcdc_condition(json, all[c].mcdc, term);
            ew_json_close(json, "}");
        }
    }
    ew_json_close(json, "]");
    if (!all[count - 1].mcdc)
        return;
    ew_json_open(json, "vectors", "[");
    for (size_t c = 0; c < count; c++) {
        for (size_t v = 0; all[c].mcdc && v < all[c].mcdc->vectors.count; v++) {
            if (all[c].mcdc->counts[v] == 0)
                continue;
            ew_json_open(json, NULL, "{");
            ew_json_number(json, "decision", c);
            write_vector(json, all[c].mcdc, all[c].mcdc->vectors.at[v]);
            ew_json_number(json, "count", all[c].mcdc->counts[v]);
            ew_json_close(json, "}");
        }
    }
    ew_json_close(json, "]");
}

static void write_branches(struct ew_json *json, const struct ew_covered_file *file,
                           const struct ew_line_cursor *cursor)
{
    ew_json_open(json, "branches", "[");
    for (size_t b = cursor->first_branch; b < cursor->branch_end; b++)
        ew_json_number(json, NULL, file->branches.at[b].count);
    ew_json_close(json, "]");
    if (!file->branches.at[cursor->branch_end - 1].words)
        return;
    ew_json_open(json, "outcomes", "[");
    for (size_t b = cursor->first_branch; b < cursor->branch_end; b++) {
        const struct ew_covered_branch *branch = &file->branches.at[b];
        ew_json_open(json, NULL, "{");
        if (branch->words) {
            ew_json_number(json, "column", branch->column);
            ew_json_string(json, "name", branch->words->name);
        }
        if (ew_is_label(branch) && branch->outcome != EW_NONE)
            ew_json_number(json, "label_line", branch->outcome);
        if (branch->words && *branch->words->macros) {
            ew_json_string(json, "macros", branch->words->macros);
            ew_json_string(json, "text", branch->words->text);
        }
        ew_json_close(json, "}");
    }
    ew_json_close(json, "]");
}

static void write_regions(struct ew_json *json, const struct ew_covered_file *file)
{
    ew_json_open(json, "regions", "[");
    EW_EACH (region, file->regions) {
        if (!(region->roles & EW_REGION_IS_CODE))
            continue;
        const uint64_t fields[] = {region->line, region->column, region->end.line,
                                   region->end.column, region->count};
        ew_json_open(json, NULL, "[");
        for (size_t i = 0; i < EW_LENGTH(fields); i++)
            ew_json_number(json, NULL, fields[i]);
        if (*region->macros)
            ew_json_string(json, NULL, region->macros);
        ew_json_close(json, "]");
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
        if (cursor.branches.total > 0)
            write_branches(json, file, &cursor);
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
    if (file->regions.count > 0)
        write_regions(&json, file);
    ew_json_close(&json, "}");
}

static void write_tail(struct ew_writer *out, const struct ew_report *report)
{
    (void)report;
    ew_text(out, "\n]}\n");
}

const struct ew_format ew_json_format = {write_head, write_file, write_tail, NULL};
