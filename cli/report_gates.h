/* The gates of `edgewise report`. Each passes only on what it measured. */
#ifndef EW_CLI_REPORT_GATES_H
#define EW_CLI_REPORT_GATES_H

#include "coverage/report/review.h"

/* The least percentages. 0 is no gate. */
struct ew_report_gates {
    double of_all[EW_MEASURE_COUNT], of_changed[EW_MEASURE_COUNT];
    bool allows_losses, allows_stale;
};

bool ew_any_gate(const double least[EW_MEASURE_COUNT]);

/* Says on standard error why each gate fails. Returns 0 or EW_EXIT_GATE. */
int ew_check_report_gates(const struct ew_report_gates *gates, const struct ew_report *report,
                          const struct ew_diff *diff);

#endif
