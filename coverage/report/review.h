/* What a reviewer asks of a report: which changed code is covered, and which lines have gained or
 * lost coverage since a baseline. */
#ifndef EW_COVERAGE_REPORT_REVIEW_H
#define EW_COVERAGE_REPORT_REVIEW_H

#include "coverage/read/diff.h"
#include "coverage/report/gather.h"

enum ew_line_mark {
    EW_CHANGED_NOT_RUN,
    EW_CHANGED_NOT_TAKEN, /* it has a changed outcome that was never taken */
    EW_GAINED,
    EW_LOST,
    EW_MARK_COUNT
};

struct ew_review_totals {
    /* An outcome is changed if the line of its branch or of its label is. */
    struct ew_totals changed;
    uint64_t marked[EW_MARK_COUNT];
};

struct ew_file_review {
    const struct ew_diff_file *changes; /* NULL if the diff leaves it alone */
    const bool *marks[EW_MARK_COUNT];   /* each by the index of a line; NULL if no line has it */
    struct ew_review_totals totals;
};

struct ew_review {
    bool has_diff, has_baseline;
    struct ew_review_totals totals;
    struct ew_file_review *files; /* as the report has them */
};

/* Sets `report->review`. `diff` and `baseline` may be NULL, and must outlive the report; `diff`
 * leads from the baseline's sources to ours. Each source of which the review can say nothing gets a
 * warning and a notice: one that changed and was not measured, and one whose lines have moved since
 * the baseline in a way that the diff does not explain. */
void ew_review(struct ew_report *report, const struct ew_gather_options *options,
               const struct ew_diff *diff, const struct ew_coverage *baseline);

void ew_review_totals_add(struct ew_review_totals *into, const struct ew_review_totals *from);

static inline bool ew_is_changed(const struct ew_file_review *review, uint32_t line)
{
    return review->changes && line != EW_NONE && ew_diff_old_line(review->changes, line) == 0;
}

static inline bool ew_has_mark(const struct ew_file_review *review, enum ew_line_mark mark,
                               size_t line_index)
{
    return review->marks[mark] && review->marks[mark][line_index];
}

#endif
