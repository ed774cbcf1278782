/* What `edgewise report` does with the records of named tests. */
#ifndef EW_CLI_REPORT_TESTS_H
#define EW_CLI_REPORT_TESTS_H

#include "coverage/report/gather.h"

struct ew_report_tests {
    ew_strings patterns; /* if there are any, only the tests that match are counted */
    bool are_shown;      /* by one of the formats */
};

/* Call it before ew_gather. */
int ew_report_tests_load(const struct ew_report_tests *tests,
                         struct ew_coverage_inputs *coverage_inputs, struct ew_report *report,
                         struct ew_error *error);

#endif
