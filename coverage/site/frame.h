/* What all pages share: the head, the links between views, the totals and the notices. */
#ifndef EW_COVERAGE_SITE_FRAME_H
#define EW_COVERAGE_SITE_FRAME_H

#include "coverage/report/review.h"
#include "coverage/write/words.h"

struct ew_html_site {
    const struct ew_report *report;
    const char *directory;
    const char **pages; /* by file: the name of its page in the folder `files` */
    uint32_t assets_version;
};

/* The pages that are about the whole project. */
enum ew_view { EW_FILES_VIEW, EW_CHANGES_VIEW, EW_FUNCTIONS_VIEW, EW_HOT_VIEW, EW_VIEW_COUNT };
extern const struct ew_view_names {
    const char *page, *title;
} ew_views[EW_VIEW_COUNT];

bool ew_site_has_view(const struct ew_html_site *site, enum ew_view view);

static inline void ew_site_text(struct ew_writer *out, const char *text)
{
    ew_text_markup(out, ew_bytes_of(text));
}

/* Starts a link from a view to a file's page, and to a line of it unless that is 0. */
void ew_site_open_link(struct ew_writer *out, const struct ew_html_site *site, size_t file_index,
                       uint32_t line);

/* Both write all that comes before the page's <main>. A file's page has its own notices in a bar
 * that stays in view, and is left within that <nav>. */
void ew_site_open_view(struct ew_writer *out, const struct ew_html_site *site, enum ew_view view);
void ew_site_open_source(struct ew_writer *out, const struct ew_html_site *site, size_t file_index);

/* Writes nothing if there is nothing to say. */
void ew_site_review_totals(struct ew_writer *out, const struct ew_review_totals *totals);

void ew_site_close_page(struct ew_writer *out);

#endif
