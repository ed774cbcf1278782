/* A table that the script sorts and filters.
 *
 * The first rows are markup, in chunks that the browser lays out only when they come into view. All
 * rows follow as JSON, for the script: {files: [[name, page]], rows: [[name, file, line, cells]]},
 * where a cell is a number or [hit, total], and a folder's file is -1. */
#ifndef EW_COVERAGE_SITE_LIST_H
#define EW_COVERAGE_SITE_LIST_H

#include "coverage/site/frame.h"

enum { EW_MOST_COLUMNS = 12 };

struct ew_column {
    const char *title;
    bool is_ratio; /* otherwise only `hit` is shown */
    bool is_minor; /* a narrow screen leaves it out */
};

struct ew_list_row {
    const char *name; /* a path, unless the row has a line */
    uint32_t file;    /* EW_NONE for a folder, whose name ends in a slash */
    uint32_t line;
    const struct ew_ratio *cells;
};

struct ew_list {
    const char *subject; /* the title of the names */
    struct ew_column columns[EW_MOST_COLUMNS];
    size_t column_count;
    EW_VECTOR(struct ew_list_row) rows;
    bool
        is_tree; /* the rows are in order of name; otherwise in falling order of the first column */
    size_t most_in_markup;
};

static inline void ew_list_add_column(struct ew_list *list, struct ew_column column)
{
    list->columns[list->column_count++] = column;
}

/* Puts the rows in falling order of the first column, and then in order of place. */
void ew_list_sort(struct ew_list *list);

void ew_site_list_page(struct ew_writer *out, const struct ew_html_site *site, enum ew_view view,
                       const struct ew_list *list);

#endif
