/* A static HTML site: lists of files, functions, hot lines and changes, and a page for each file.
 *
 * Every count and colour is in the markup, which has no inline style or script. So the pages are
 * right with scripts off and under `Content-Security-Policy: default-src 'self'`. The script adds
 * only sorting, filtering and keys. */
#ifndef EW_COVERAGE_SITE_SITE_H
#define EW_COVERAGE_SITE_SITE_H

#include "coverage/report/gather.h"

/* Also removes the pages that an earlier report left in `directory`. */
int ew_write_site(const struct ew_report *report, const char *directory, struct ew_error *error);

#endif
