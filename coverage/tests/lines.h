/* The tests that ran each line of a source.
 *
 * A writer that has a report whose `tests` is not NULL does this for each file:
 *
 *     struct ew_file_tests found = ew_tests_of_file(scratch, report->tests, file->path);
 *     uint32_t set = ew_set_of_line(&found, 12);
 *     if (set != EW_NONE)
 *         EW_EACH_BIT (test, found.sets.at[set])
 *             puts(report->tests->roster.names.at[test]);
 *
 * Names are users' text: any bytes but NUL, of any length. Tests' ids go up with their names. Many
 * lines have the same tests, and then share a set; there may be 10,000 tests in each. */
#ifndef EW_COVERAGE_TESTS_LINES_H
#define EW_COVERAGE_TESTS_LINES_H

#include "coverage/tests/index.h"

struct ew_line_tests {
    uint32_t line, set;
};

struct ew_file_tests {
    EW_VECTOR(struct ew_line_tests) lines; /* ascending; only those that some test ran */
    EW_VECTOR(struct ew_bits) sets;        /* of tests' ids; all different, and none empty */
};

/* Goes by the file's content, so a file that has been edited since has no tests. Threads may call
 * it at once. Memory: a bit for each line and entry while it runs. */
struct ew_file_tests ew_tests_of_file(struct ew_arena *arena, const struct ew_test_index *index,
                                      const char *path);

/* An index into `sets`, or EW_NONE. */
uint32_t ew_set_of_line(const struct ew_file_tests *tests, uint32_t line);

struct ew_line_range {
    uint32_t first, last;
};

/* The questions that tell whether the lines of a range ran, by the rule of reports. Each one's
 * `answer` is its line, and they are sorted by that. */
ew_test_questions ew_line_questions(struct ew_arena *arena, ew_tested_functions functions,
                                    uint64_t content_hash, struct ew_line_range range);

#endif
