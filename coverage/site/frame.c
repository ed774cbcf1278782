#include "coverage/site/frame.h"

#include "base/os/path.h"

#include <inttypes.h>

enum { MOST_OPEN_NOTICES = 5 };

const struct ew_view_names ew_views[EW_VIEW_COUNT] = {
    [EW_FILES_VIEW] = {"index.html", "Files"},
    [EW_CHANGES_VIEW] = {"changes.html", "Changes"},
    [EW_FUNCTIONS_VIEW] = {"functions.html", "Functions"},
    [EW_HOT_VIEW] = {"hot.html", "Hot lines"}};

bool ew_site_has_view(const struct ew_html_site *site, enum ew_view view)
{
    const struct ew_review *review = site->report->review;
    return view != EW_CHANGES_VIEW || review->has_diff || review->has_baseline;
}

void ew_site_open_link(struct ew_writer *out, const struct ew_html_site *site, size_t file_index,
                       uint32_t line)
{
    ew_text(out, "<a href=\"files/");
    ew_text(out, site->pages[file_index]);
    if (line > 0)
        ew_text_number(out, "#L", line);
    ew_text(out, "\">");
}

/* `view` is EW_VIEW_COUNT for a file's page. */
static void open_page(struct ew_writer *out, const struct ew_html_site *site, enum ew_view view,
                      const char *title)
{
    const char *up = view == EW_VIEW_COUNT ? "../" : "", *root = site->report->root;
    ew_text(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<title>");
    ew_site_text(out, title);
    ew_text_format(out,
                   " - coverage</title>\n<link rel=\"icon\" href=\"%sicon.png\">\n"
                   "<link rel=\"stylesheet\" href=\"%ssite.css?%08x\">\n"
                   "<script src=\"%ssite.js?%08x\"></script></head><body>\n"
                   "<header><h1>Coverage of ",
                   up, up, site->assets_version, up, site->assets_version);
    ew_site_text(out, root[1] ? ew_path_base(root) : root);
    ew_text(out, "</h1>\n<nav id=\"views\" aria-label=\"Views\">");
    for (enum ew_view other = 0; other < EW_VIEW_COUNT; other++)
        if (ew_site_has_view(site, other))
            ew_text_format(out, "<a href=\"%s%s\"%s>%s</a>", up, ew_views[other].page,
                           other == view ? " aria-current=\"page\"" : "", ew_views[other].title);
    ew_text(out, "</nav>\n");
}

static void write_ratios(struct ew_writer *out, struct ew_totals totals, const char *which)
{
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        if (totals.of[m].total == 0)
            continue;
        ew_text(out, "<span><b>");
        ew_text_percent(out, totals.of[m], 0);
        ew_text_format(out, "</b> of %" PRIu64 " %s%s</span> ", totals.of[m].total, which,
                       ew_measure_names[m]);
    }
}

void ew_site_review_totals(struct ew_writer *out, const struct ew_review_totals *totals)
{
    write_ratios(out, totals->changed, "changed ");
    for (enum ew_line_mark mark = EW_GAINED; mark <= EW_LOST; mark++)
        if (totals->marked[mark] > 0)
            ew_text_format(out, "<span><b>%" PRIu64 "</b> line%s %s coverage</span> ",
                           totals->marked[mark], totals->marked[mark] == 1 ? "" : "s",
                           mark == EW_LOST ? "lost" : "gained");
}

static void write_totals(struct ew_writer *out, struct ew_totals totals,
                         const struct ew_review_totals *review)
{
    ew_text(out, "<p class=\"totals\">");
    write_ratios(out, totals, "");
    ew_site_review_totals(out, review);
    ew_text(out, "</p></header>\n");
}

static void write_notice(struct ew_writer *out, const struct ew_report *report,
                         const struct ew_notice *notice)
{
    ew_text(out, "<p class=\"notice\">");
    ew_site_text(out, ew_notice_sentence(out->arena, report, notice));
    ew_text(out, "</p>\n");
}

void ew_site_open_view(struct ew_writer *out, const struct ew_html_site *site, enum ew_view view)
{
    const struct ew_report *report = site->report;
    open_page(out, site, view, ew_views[view].title);
    write_totals(out, report->totals, &report->review->totals);
    size_t count = report->notices.count;
    for (size_t i = 0; i < count; i++) {
        if (i == MOST_OPEN_NOTICES)
            ew_text_format(out, "<details><summary class=\"notice\">%zu more</summary>\n",
                           count - i);
        write_notice(out, report, &report->notices.at[i]);
    }
    ew_text(out, count > MOST_OPEN_NOTICES ? "</details>\n" : "");
}

void ew_site_open_source(struct ew_writer *out, const struct ew_html_site *site, size_t file_index)
{
    const struct ew_report *report = site->report;
    const struct ew_covered_file *file = report->coverage.files.at[file_index];
    open_page(out, site, EW_VIEW_COUNT, file->name);
    write_totals(out, ew_file_totals(file), &report->review->files[file_index].totals);
    EW_EACH (notice, report->notices)
        if (!notice->path)
            write_notice(out, report, notice);
    ew_text(out, "<nav id=\"tools\" aria-label=\"Tools\">");
    EW_EACH (notice, report->notices)
        if (notice->path && strcmp(notice->path, file->path) == 0)
            write_notice(out, report, notice);
    ew_text(out, "<h2>");
    ew_site_text(out, file->name);
    ew_text(out, "</h2>");
}

void ew_site_close_page(struct ew_writer *out)
{
    ew_text(out, "</body></html>\n");
}
