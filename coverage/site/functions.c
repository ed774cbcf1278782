/* The functions of the whole project, those with the most lines not run first. */
#include "coverage/site/list.h"
#include "coverage/site/pages.h"

/* With scripts off, the others are listed on the pages of their files. */
enum { MOST_IN_MARKUP = 2000 };
enum { NOT_RUN, CALLS, LINES, BRANCHES, COLUMNS };

/* Where the input does not say, a function reaches up to the next. */
static uint32_t last_line_of(const struct ew_covered_file *file, size_t index)
{
    const struct ew_covered_function *all = file->functions.at;
    if (all[index].end_line >= all[index].line)
        return all[index].end_line;
    size_t next;
    EW_FIRST_WHERE(next, file->functions.count, all[next].line > all[index].line);
    return next < file->functions.count ? all[next].line - 1 : UINT32_MAX;
}

#define COUNT_WITHIN(ratio, vector, first, last)                                                   \
    do {                                                                                           \
        size_t i;                                                                                  \
        EW_FIRST_WHERE(i, (vector).count, (vector).at[i].line >= (first));                         \
        for (; i < (vector).count && (vector).at[i].line <= (last); i++)                           \
            ew_ratio_add(ratio, (struct ew_ratio){(vector).at[i].count > 0, 1});                   \
    } while (0)

static const struct ew_ratio *cells_of(struct ew_arena *arena, const struct ew_covered_file *file,
                                       size_t index)
{
    struct ew_ratio *cells = EW_NEW(arena, struct ew_ratio, COLUMNS);
    uint32_t first = file->functions.at[index].line, last = last_line_of(file, index);
    COUNT_WITHIN(&cells[LINES], file->lines, first, last);
    COUNT_WITHIN(&cells[BRANCHES], file->branches, first, last);
    cells[NOT_RUN].hit = cells[LINES].total - cells[LINES].hit;
    cells[CALLS].hit = file->functions.at[index].count;
    return cells;
}

void ew_site_functions(struct ew_writer *out, const struct ew_html_site *site)
{
    struct ew_list list = {.subject = "Function",
                           .columns = {[NOT_RUN] = {"Lines not run", false, false},
                                       [CALLS] = {"Calls", false, true},
                                       [LINES] = {"Lines", true, false},
                                       [BRANCHES] = {"Branches", true, false}},
                           .column_count = COLUMNS,
                           .most_in_markup = MOST_IN_MARKUP};
    for (uint32_t f = 0; f < site->report->coverage.files.count; f++) {
        const struct ew_covered_file *file = site->report->coverage.files.at[f];
        for (size_t i = 0; i < file->functions.count; i++)
            EW_PUSH(out->arena, list.rows,
                    (struct ew_list_row){file->functions.at[i].name, f, file->functions.at[i].line,
                                         cells_of(out->arena, file, i)});
    }
    ew_list_sort(&list);
    ew_site_list_page(out, site, EW_FUNCTIONS_VIEW, &list);
}
