#include "cli/report_gates.h"

#include "cli/gates.h"

#include <inttypes.h>
#include <stdio.h>

bool ew_any_gate(const double least[EW_MEASURE_COUNT])
{
    bool any = false;
    for (int m = 0; m < EW_MEASURE_COUNT; m++)
        any |= least[m] > 0;
    return any;
}

/* These return how many reasons to fail they printed. */

static int fail_because(const char *subject, const char *reason)
{
    fprintf(stderr, "edgewise: the gate fails because %s %s\n", subject, reason);
    return 1;
}

static int check_thresholds(const double least[EW_MEASURE_COUNT], struct ew_totals totals,
                            const char *which)
{
    int failures = 0;
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        struct ew_ratio ratio = totals.of[m];
        if (ratio.total == 0 || 100 * (double)ratio.hit / (double)ratio.total >= least[m])
            continue;
        fprintf(stderr,
                "edgewise: %" PRIu64 " of %" PRIu64
                " %s%s are covered, which is under the required %g%%\n",
                ratio.hit, ratio.total, which, ew_measure_names[m], least[m]);
        failures++;
    }
    return failures;
}

static int check_measures(const struct ew_report_gates *gates, struct ew_totals totals)
{
    int failures = 0;
    if (gates->of_all[EW_CONDITIONS] > 0 && totals.of[EW_CONDITIONS].total == 0)
        failures += fail_because("no condition", "was measured; build with -fcondition-coverage");
    if (gates->of_all[EW_REGIONS] > 0 && totals.of[EW_REGIONS].total == 0)
        failures += fail_because("no region", "was measured; build with edgewise-cc");
    return failures;
}

static int check_stale_sources(const struct ew_report_gates *gates, const struct ew_report *report,
                               const struct ew_diff *diff)
{
    static const char *const reasons[] = {
        [EW_STALE_EDITED] = "has no counts since its change; rebuild and run again",
        [EW_STALE_MISSING] = "was not found, so its counts are left out; name its place with "
                             "--root, or leave it out with --exclude",
        [EW_STALE_NEWER] = "is newer than its coverage data; rebuild and run again, or pass "
                           "--allow-stale-counts if only its date has changed"};
    int failures = 0;
    EW_EACH (stale, report->stale)
        if ((ew_any_gate(gates->of_all) && stale->why != EW_STALE_NEWER) ||
            (ew_any_gate(gates->of_changed) && ew_diff_find(diff, stale->path)))
            failures += fail_because(stale->path, reasons[stale->why]);
    return failures;
}

static int check_diff(const struct ew_report *report, const struct ew_diff *diff)
{
    int failures = 0;
    EW_EACH (file, report->coverage.files) {
        const struct ew_diff_file *changes = ew_diff_find(diff, (*file)->path);
        if (changes && changes->doubt)
            failures += fail_because((*file)->path, "has changes on unknown lines");
    }
    return failures;
}

int ew_check_report_gates(const struct ew_report_gates *gates, const struct ew_report *report,
                          const struct ew_diff *diff)
{
    if (!ew_any_gate(gates->of_all) && !ew_any_gate(gates->of_changed))
        return 0;
    fflush(stdout);
    int failures = check_thresholds(gates->of_all, report->totals, "");
    failures += check_thresholds(gates->of_changed, report->review->totals.changed, "changed ");
    failures += check_measures(gates, report->totals);
    if (ew_any_gate(gates->of_changed))
        failures += check_diff(report, diff);
    if (!gates->allows_stale)
        failures += check_stale_sources(gates, report, diff);
    if (!gates->allows_losses)
        failures += ew_gate_on_losses(report->losses) != 0;
    return failures > 0 ? EW_EXIT_GATE : 0;
}
