/* The page of one file. */
#include "coverage/site/pages.h"
#include "coverage/site/rows.h"

/* In a long file, the browser lays out only the chunks in view. source.css knows their size. */
enum { CHUNK_LINES = 100, LONG_FILE_LINES = 2000 };

static void write_functions(struct ew_writer *out, const struct ew_covered_file *file)
{
    if (file->functions.count == 0)
        return;
    ew_text(out, "<button popovertarget=\"functions\">Functions</button>"
                 "<aside popover id=\"functions\">");
    EW_EACH (function, file->functions) {
        ew_text_number(out, "<a href=\"#L", function->line);
        ew_text_number(out, "\" data-count=\"", function->count);
        ew_text(out, function->count > 0 ? "\">" : "\" class=\"missed\">");
        ew_site_text(out, function->name);
        ew_text(out, "</a>");
    }
    ew_text(out, "</aside>");
}

static void write_line(struct ew_rows *rows, uint32_t number, size_t index)
{
    ew_text(rows->out, index > 0 && index % CHUNK_LINES == 0 ? "</section>\n<section>" : "");
    ew_rows_write(rows, number);
}

/* Past the end of the source, only the lines with counts are listed. */
static void write_lines(struct ew_rows *rows)
{
    size_t index = 0;
    for (; index < rows->source.count; index++)
        write_line(rows, (uint32_t)index + 1, index);
    EW_EACH (line, rows->file->lines)
        if (line->line > rows->source.count)
            write_line(rows, line->line, index++);
}

void ew_site_source(struct ew_writer *out, const struct ew_html_site *site, size_t file_index)
{
    enum { USUAL_LINE_BYTES = 100, USUAL_OUTCOME_BYTES = 120 };
    struct ew_rows rows = ew_rows_of(out, site, file_index, "");
    const struct ew_covered_file *file = rows.file;
    EW_RESERVE(out->arena, *out,
               USUAL_LINE_BYTES * rows.source.count + USUAL_OUTCOME_BYTES * file->branches.count);
    ew_site_open_source(out, site, file_index);
    write_functions(out, file);
    if (!file->is_missing && file->lines.at[file->lines.count - 1].line > rows.source.count)
        ew_text(out, rows.source.count == 0
                         ? "<p class=\"notice\">The source could not be read.</p>"
                         : "<p class=\"notice\">There are counts past the end of this source, so "
                           "it is not the one that ran.</p>");
    ew_text(out, "</nav>\n<main id=\"source\" class=\"");
    ew_rows_write_classes(&rows);
    ew_text(out, EW_MAX(rows.source.count, file->lines.count) > LONG_FILE_LINES ? " long" : "");
    ew_text(out, "\"><section>");
    write_lines(&rows);
    ew_text(out, "</section>\n");
    ew_write_tests_panels(out, &rows.tests);
    ew_text(out, "</main>\n");
    ew_site_close_page(out);
}
