/* Which files a report shows, and under what names. */
#ifndef EW_COVERAGE_REPORT_SELECT_H
#define EW_COVERAGE_REPORT_SELECT_H

#include "coverage/model.h"

/* Keeps the files that match an `include` pattern, if there are any, and no `exclude` pattern.
 * Names them relative to `root` or, if that is NULL, to the directory that holds them all, which
 * does not depend on the patterns. Sorts them by name, and returns that directory.
 *
 * A pattern is a glob in which `*` also matches `/`. It matches a file if it matches a run of whole
 * components of its path: `tests`, `src/gen`, `*.pb.cc`, `/opt/vendor`. */
const char *ew_select_files(struct ew_coverage *coverage, const char *root, ew_strings include,
                            ew_strings exclude);

bool ew_is_selected(struct ew_arena *scratch, const char *path, const char *root,
                    ew_strings include, ew_strings exclude);

#endif
