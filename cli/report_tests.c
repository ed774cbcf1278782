#include "cli/report_tests.h"

#include "coverage/tests/index.h"

int ew_report_tests_load(const struct ew_report_tests *tests,
                         struct ew_coverage_inputs *coverage_inputs, struct ew_report *report,
                         struct ew_error *error)
{
    static struct ew_test_index index;
    bool selects = tests->patterns.count > 0;
    if (!selects && !(tests->are_shown && coverage_inputs->profile.has_tests))
        return 0;
    if (ew_test_index_open(&index, coverage_inputs->own, error) != 0 ||
        (selects &&
         ew_keep_tests(&index, tests->patterns, &coverage_inputs->profile, error) != 0) ||
        (tests->are_shown && ew_test_index_complete(&index, error) != 0))
        return -1;
    if (selects) { /* other tools' counts belong to no test */
        coverage_inputs->gcov_pairs.count = coverage_inputs->tracefiles.count = 0;
        coverage_inputs->llvm_profiles.count = coverage_inputs->llvm_binaries.count = 0;
    }
    report->tests = tests->are_shown && index.roster.names.count > 0 ? &index : NULL;
    return 0;
}
