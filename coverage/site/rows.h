/* A file's lines as markup.
 *
 * A line is one element that holds its text. Its number, count and hint are attributes, which the
 * style sheet draws. So the browser's find and copy see the source alone, and a page of 100,000
 * lines has few nodes. A line's notes are a popover, which needs no script. */
#ifndef EW_COVERAGE_SITE_ROWS_H
#define EW_COVERAGE_SITE_ROWS_H

#include "coverage/site/line_tests.h"
#include "coverage/site/notes.h"

struct ew_rows {
    struct ew_writer *out;
    const struct ew_covered_file *file;
    const struct ew_file_review *review;
    const char *prefix; /* of the ids of lines */
    ew_lines source;
    uint64_t hottest;
    struct ew_shown_tests tests; /* the caller writes their panels after the rows */

    size_t next_line, next_region;
    struct ew_line_cursor cursor;
    ew_ids open_regions; /* that started on earlier lines, outermost first */
    struct ew_line_notes notes;
};

/* Reads the source. */
struct ew_rows ew_rows_of(struct ew_writer *out, const struct ew_html_site *site, size_t file_index,
                          const char *prefix);

/* The classes that size the gutter, for the element around the rows. */
void ew_rows_write_classes(const struct ew_rows *rows);

/* `number` must be greater than the one before. */
void ew_rows_write(struct ew_rows *rows, uint32_t number);

#endif
