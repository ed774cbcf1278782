/* Builds a report's coverage from the coverage inputs. */
#ifndef EW_COVERAGE_REPORT_GATHER_H
#define EW_COVERAGE_REPORT_GATHER_H

#include "coverage/model.h"
#include "coverage/read/inputs.h"

struct ew_gather_options {
    ew_strings include, exclude, macros, lines; /* patterns */
    bool ignore_markers, mangled;
};

struct ew_stale_source {
    const char *path;
    enum {
        EW_STALE_EDITED,  /* it has counts only from before an edit, and is left out */
        EW_STALE_MISSING, /* its counts cannot be checked against it, and it is left out */
        EW_STALE_NEWER,   /* than another tool's data, so its counts may be on the wrong lines */
    } why;
};

/* A reason not to take the report at face value. */
struct ew_notice {
    const char *path; /* of the source that it is about, or NULL */
    const char *words;
};

struct ew_report {
    struct ew_coverage coverage; /* finished; files sorted by name */
    const char *root;            /* what the names are relative to */
    struct ew_totals totals;
    ew_strings paths; /* of all sources that were found, also those that are left out */
    EW_VECTOR(struct ew_stale_source) stale;
    EW_VECTOR(struct ew_notice) notices;
    const char *repository; /* the top of the sources' git tree, or NULL; the caller sets it */
    const struct ew_review *review; /* set by ew_review */
    unsigned losses;                /* a set of ew_loss */
    /* See coverage/tests/lines.h. The caller sets it for the site, if tests were named. */
    const struct ew_test_index *tests;
};

/* Warns of each source that was edited or is missing. It is an error if nothing is left. */
int ew_gather(struct ew_coverage_inputs *coverage_inputs, const struct ew_gather_options *options,
              struct ew_report *report, struct ew_error *error);

static inline void ew_report_notice(struct ew_report *report, const char *path, const char *words)
{
    EW_PUSH(&report->coverage.arena, report->notices, (struct ew_notice){path, words});
}

#endif
