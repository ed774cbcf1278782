/* The kinds of page. Each is written whole to `out`, whose arena also serves as scratch. */
#ifndef EW_COVERAGE_SITE_PAGES_H
#define EW_COVERAGE_SITE_PAGES_H

#include "coverage/site/frame.h"

typedef void ew_page_writer(struct ew_writer *out, const struct ew_html_site *site);
ew_page_writer ew_site_files, ew_site_changes, ew_site_functions, ew_site_hot_lines;

void ew_site_source(struct ew_writer *out, const struct ew_html_site *site, size_t file_index);

#endif
