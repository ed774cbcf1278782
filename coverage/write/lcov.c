/* An LCOV tracefile. The records of lcov 1.x are read by every later tool. lcov 2.3 also takes
 * names for outcomes, the ends of functions, and conditions. */
#include "coverage/write/lcov_view.h"
#include "coverage/write/words.h"

static void write_totals(struct ew_writer *out, const char *found, const char *hit,
                         struct ew_ratio ratio)
{
    ew_text_number(out, found, ratio.total);
    ew_text_number(out, hit, ratio.hit);
}

/* lcov 1.x reads a name only as far as its first comma. */
static void write_functions(struct ew_writer *out, const struct ew_covered_file *file,
                            bool is_lcov2)
{
    const char **names = EW_NEW(out->arena, const char *, file->functions.count);
    struct ew_map seen = {0};
    for (int counts = 0; counts <= 1; counts++) {
        for (size_t f = 0; f < file->functions.count; f++) {
            const struct ew_covered_function *function = &file->functions.at[f];
            names[f] = counts ? names[f] : ew_unique_name(out->arena, &seen, function->name, ",");
            ew_text_number(out,
                           counts ? "\nFNDA:" : "\nFN:", counts ? function->count : function->line);
            if (is_lcov2 && !counts)
                ew_text_number(out, ",", function->end_line);
            ew_text(out, ",");
            ew_text_printable(out, ew_bytes_of(names[f]));
        }
    }
}

static void write_branches(struct ew_writer *out, const struct ew_covered_file *file, bool is_lcov2)
{
    struct ew_branch_number number = {0};
    EW_EACH (branch, file->branches) {
        ew_number_branch(&number, file, branch);
        ew_text_number(out, "\nBRDA:", branch->line);
        ew_text_number(out, ",", number.block);
        if (is_lcov2 && branch->words) {
            ew_text(out, ",");
            ew_text_printable(out, ew_bytes_of(ew_outcome_name(out->arena, branch, 0)));
        } else {
            ew_text_number(out, ",", number.index);
        }
        if (branch->reached)
            ew_text_number(out, ",", branch->count);
        else
            ew_text(out, ",-");
    }
}

static void write_condition(struct ew_writer *out, const struct ew_covered_condition *condition,
                            uint32_t group_size, uint32_t *index, struct ew_ratio *totals)
{
    for (uint32_t term = 0; term < condition->terms; term++, ++*index) {
        for (int value = 1; value >= 0; value--) {
            bool decided = ew_term_decided(condition, term, value);
            ew_ratio_add(totals, (struct ew_ratio){decided, 1});
            ew_text_format(out, "\nMCDC:%u,%u,%c,%d,%u,", condition->line, group_size, "ft"[value],
                           decided, *index);
            if (condition->mcdc)
                ew_text_printable(out, ew_bytes_of(condition->mcdc->conditions[term].text));
            else
                ew_text_number(out, "", *index);
        }
    }
}

/* lcov knows a group by its line and its size, so all decisions of a line make one group. */
static void write_conditions(struct ew_writer *out, const struct ew_covered_file *file,
                             bool is_lcov2)
{
    const struct ew_covered_condition *all = file->conditions.at;
    struct ew_ratio totals = {0};
    for (size_t first = 0, end; first < file->conditions.count; first = end) {
        uint32_t group_size = 0, index = 0;
        for (end = first; end < file->conditions.count && all[end].line == all[first].line; end++)
            group_size += is_lcov2 || all[end].mcdc ? all[end].terms : 0;
        for (size_t c = first; c < end; c++)
            if (is_lcov2 || all[c].mcdc)
                write_condition(out, &all[c], group_size, &index, &totals);
    }
    if (totals.total > 0)
        write_totals(out, "\nMCF:", "\nMCH:", totals);
}

static void write_file(struct ew_writer *out, const struct ew_covered_file *measured, bool is_lcov2)
{
    const struct ew_covered_file view = ew_lcov_view(out->arena, measured, is_lcov2), *file = &view;
    struct ew_totals totals = ew_file_totals(file);
    ew_text(out, "TN:\nSF:");
    for (const char *at = file->path; *at; at++)
        ew_put_raw(out, *at == '\n' ? "?" : at, 1);
    write_functions(out, file, is_lcov2);
    write_totals(out, "\nFNF:", "\nFNH:", totals.of[EW_FUNCTIONS]);
    write_branches(out, file, is_lcov2);
    write_totals(out, "\nBRF:", "\nBRH:", totals.of[EW_BRANCHES]);
    write_conditions(out, file, is_lcov2);
    EW_EACH (line, file->lines) {
        ew_text_number(out, "\nDA:", line->line);
        ew_text_number(out, ",", line->count);
    }
    write_totals(out, "\nLF:", "\nLH:", totals.of[EW_LINES]);
    ew_text(out, "\nend_of_record\n");
}

static void write_lcov1(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    write_file(out, report->coverage.files.at[index], false);
}

static void write_lcov2(struct ew_writer *out, const struct ew_report *report, size_t index)
{
    write_file(out, report->coverage.files.at[index], true);
}

const struct ew_format ew_lcov_format = {.file = write_lcov1},
                       ew_lcov2_format = {.file = write_lcov2};
