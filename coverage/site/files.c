/* The index: each folder and file, with its totals. */
#include "coverage/site/list.h"
#include "coverage/site/pages.h"

struct cells {
    struct ew_ratio at[EW_MOST_COLUMNS];
    size_t count;
    struct ew_list *list; /* gets the columns, unless it is NULL */
};

static void add_cell(struct cells *cells, struct ew_column column, struct ew_ratio value)
{
    cells->at[cells->count++] = value;
    if (cells->list)
        ew_list_add_column(cells->list, column);
}

static void fill_cells(struct cells *cells, const struct ew_report *report, struct ew_totals totals,
                       const struct ew_review_totals *review)
{
    static const char *const titles[EW_MEASURE_COUNT] = {"Lines", "Branches", "Functions",
                                                         "Conditions", "Regions"};
    struct ew_ratio lines = totals.of[EW_LINES];
    add_cell(cells, (struct ew_column){"Lines not run", false, false},
             (struct ew_ratio){lines.total - lines.hit, 0});
    for (int m = 0; m < EW_MEASURE_COUNT; m++)
        if (report->totals.of[m].total > 0)
            add_cell(cells, (struct ew_column){titles[m], true, m > EW_BRANCHES}, totals.of[m]);
    if (report->review->has_diff)
        add_cell(cells, (struct ew_column){"Changed lines", true, true},
                 review->changed.of[EW_LINES]);
    if (report->review->has_baseline)
        add_cell(cells, (struct ew_column){"Lines lost", false, true},
                 (struct ew_ratio){review->marked[EW_LOST], 0});
}

struct folder {
    size_t name_bytes;
    struct ew_ratio *cells;
};

/* The files are in order of name, so those of a folder are together. */
void ew_site_files(struct ew_writer *out, const struct ew_html_site *site)
{
    const struct ew_report *report = site->report;
    struct ew_list list = {.subject = "File", .is_tree = true, .most_in_markup = SIZE_MAX};
    EW_VECTOR(struct folder) open = {0};
    const char *previous = "";
    for (uint32_t f = 0; f < report->coverage.files.count; f++) {
        const struct ew_covered_file *file = report->coverage.files.at[f];
        struct cells *cells = EW_NEW(out->arena, struct cells, 1);
        cells->list = f == 0 ? &list : NULL;
        fill_cells(cells, report, ew_file_totals(file), &report->review->files[f].totals);
        while (open.count > 0 &&
               strncmp(file->name, previous, open.at[open.count - 1].name_bytes) != 0)
            open.count--;
        const char *slash = file->name + (open.count ? open.at[open.count - 1].name_bytes : 0);
        while ((slash = strchr(slash, '/'))) {
            struct folder folder = {(size_t)(++slash - file->name),
                                    EW_NEW(out->arena, struct ew_ratio, cells->count)};
            EW_PUSH(out->arena, open, folder);
            EW_PUSH(out->arena, list.rows,
                    (struct ew_list_row){ew_copy(out->arena, file->name, folder.name_bytes),
                                         EW_NONE, 0, folder.cells});
        }
        EW_EACH (folder, open)
            for (size_t c = 0; c < cells->count; c++)
                ew_ratio_add(&folder->cells[c], cells->at[c]);
        EW_PUSH(out->arena, list.rows, (struct ew_list_row){file->name, f, 0, cells->at});
        previous = file->name;
    }
    ew_site_list_page(out, site, EW_FILES_VIEW, &list);
}
