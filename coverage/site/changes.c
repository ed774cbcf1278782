/* The page for a review: each file that changed or that differs from the baseline, with the lines
 * that need a look and a few around them. Untested changes come first, and then losses. */
#include "coverage/site/pages.h"
#include "coverage/site/rows.h"

/* Past the limit a file has only its totals, and its own page has the lines. */
enum { CONTEXT_LINES = 2, MOST_ROWS = 10000, MOST_ROWS_OF_FILE = 1000 };

struct entry {
    uint64_t untested, lost;
    size_t file;
};

static int by_faults(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->untested != b->untested ? EW_COMPARE(b->untested, a->untested)
           : a->lost != b->lost       ? EW_COMPARE(b->lost, a->lost)
                                      : EW_COMPARE(a->file, b->file);
}

static bool is_marked(const struct ew_file_review *review, size_t line_index)
{
    bool any = false;
    for (enum ew_line_mark mark = 0; mark < EW_MARK_COUNT; mark++)
        any |= ew_has_mark(review, mark, line_index);
    return any;
}

/* Returns how many rows it wrote. */
static size_t write_excerpts(struct ew_writer *out, const struct ew_html_site *site,
                             size_t file_index, size_t room)
{
    struct ew_rows rows =
        ew_rows_of(out, site, file_index, ew_format(out->arena, "F%zu", file_index));
    size_t written = 0, i = 0;
    ew_text(out, "<div class=\"");
    ew_rows_write_classes(&rows);
    ew_text(out, "\">");
    for (uint64_t next = 1; i < rows.file->lines.count; i++) {
        if (!is_marked(rows.review, i))
            continue;
        if (written >= room)
            break;
        uint64_t line = rows.file->lines.at[i].line,
                 first = line > next + CONTEXT_LINES ? line - CONTEXT_LINES : next,
                 last = EW_MAX(line, EW_MIN(line + CONTEXT_LINES, rows.source.count));
        if (written == 0 || first > next) {
            ew_text(out, written > 0 ? "</section>\n<p>" : "<p>");
            ew_site_open_link(out, site, file_index, (uint32_t)line);
            ew_text_number(out, "line ", line);
            ew_text(out, "</a></p><section>");
        }
        for (next = first; next <= last; next++, written++)
            ew_rows_write(&rows, (uint32_t)next);
    }
    ew_text(out, written > 0 ? "</section>\n" : "");
    if (i < rows.file->lines.count) {
        ew_text(out, "<p>");
        ew_site_open_link(out, site, file_index, rows.file->lines.at[i].line);
        ew_text(out, "more on the file's page</a></p>");
    }
    ew_write_tests_panels(out, &rows.tests);
    ew_text(out, "</div>");
    return written;
}

void ew_site_changes(struct ew_writer *out, const struct ew_html_site *site)
{
    const struct ew_report *report = site->report;
    EW_VECTOR(struct entry) entries = {0};
    for (size_t f = 0; f < report->coverage.files.count; f++) {
        const struct ew_review_totals *totals = &report->review->files[f].totals;
        struct entry entry = {totals->marked[EW_CHANGED_NOT_RUN] +
                                  totals->marked[EW_CHANGED_NOT_TAKEN],
                              totals->marked[EW_LOST], f};
        if (entry.untested + entry.lost + totals->marked[EW_GAINED] +
                totals->changed.of[EW_LINES].total >
            0)
            EW_PUSH(out->arena, entries, entry);
    }
    EW_SORT(entries, by_faults);
    ew_site_open_view(out, site, EW_CHANGES_VIEW);
    ew_text(out, "<nav id=\"tools\" aria-label=\"Tools\"></nav>\n<main id=\"changes\">");
    if (entries.count == 0 && report->review->has_diff)
        ew_text(out, "<p>The diff changes no line that was measured.</p>");
    if (entries.count == 0 && report->review->has_baseline)
        ew_text(out, "<p>No line that was compared has gained or lost coverage.</p>");
    size_t written = 0;
    EW_EACH (entry, entries) {
        const struct ew_review_totals *totals = &report->review->files[entry->file].totals;
        ew_text(out, "<article><h2>");
        ew_site_open_link(out, site, entry->file, 0);
        ew_site_text(out, report->coverage.files.at[entry->file]->name);
        ew_text(out, "</a></h2><p class=\"totals\">");
        ew_site_review_totals(out, totals);
        ew_text(out, "</p>\n");
        if (entry->untested + entry->lost + totals->marked[EW_GAINED] > 0 && written < MOST_ROWS)
            written += write_excerpts(out, site, entry->file, MOST_ROWS_OF_FILE);
        ew_text(out, "</article>\n");
    }
    ew_text(out, "</main>\n");
    ew_site_close_page(out);
}
