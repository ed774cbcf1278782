#include "coverage/write/changes.h"

#include "coverage/write/format.h"

#include <inttypes.h>

static void list_files(struct ew_writer *out, const struct ew_report *report,
                       enum ew_line_mark mark)
{
    for (size_t f = 0; f < report->coverage.files.count; f++) {
        const bool *is_listed = report->review->files[f].marks[mark];
        if (!is_listed)
            continue;
        ew_text(out, "  ");
        ew_text_printable(out, ew_bytes_of(report->coverage.files.at[f]->name));
        ew_text(out, ": ");
        ew_text_ranges(out, report->coverage.files.at[f], is_listed, SIZE_MAX);
        ew_text(out, "\n");
    }
}

static void write_changed(struct ew_writer *out, const struct ew_report *report, bool of_lines)
{
    struct ew_ratio ratio = report->review->totals.changed.of[of_lines ? EW_LINES : EW_BRANCHES];
    if (!of_lines && ratio.total == 0)
        return;
    ew_text_format(out, "changed %s: %" PRIu64 " of %" PRIu64 " (",
                   of_lines ? "lines that ran" : "branches that were taken", ratio.hit,
                   ratio.total);
    ew_text_percent(out, ratio, 0);
    ew_text(out, ratio.hit == ratio.total ? ")\n"
                 : of_lines               ? "); these did not:\n"
                                          : "); the others are on:\n");
    list_files(out, report, of_lines ? EW_CHANGED_NOT_RUN : EW_CHANGED_NOT_TAKEN);
}

struct ew_bytes ew_review_lists(struct ew_arena *arena, const struct ew_report *report)
{
    struct ew_writer out = {.arena = arena};
    if (report->review->has_diff) {
        write_changed(&out, report, false);
        write_changed(&out, report, true);
    }
    for (enum ew_line_mark mark = EW_GAINED; report->review->has_baseline && mark <= EW_LOST;
         mark++) {
        ew_text_format(&out, "lines that %s coverage: %" PRIu64 "\n",
                       mark == EW_LOST ? "lost" : "gained", report->review->totals.marked[mark]);
        list_files(&out, report, mark);
    }
    return ew_written(&out);
}
