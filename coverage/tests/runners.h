/* A selection of tests, in the words that a test runner takes.
 *
 * Where a runner can be told what to skip, it is told that: tests that have no record yet then run
 * without being known, and no selection is mistaken for "all". */
#ifndef EW_COVERAGE_TESTS_RUNNERS_H
#define EW_COVERAGE_TESTS_RUNNERS_H

#include "base/bytes.h"

struct ew_test_choice {
    ew_strings chosen, skipped;
};

struct ew_runner {
    const char *name;
    void (*write)(struct ew_writer *out, const struct ew_test_choice *choice);
    bool needs_all_names; /* those without a record too */
};

enum { EW_RUNNER_COUNT = 6 };
extern const struct ew_runner ew_runners[EW_RUNNER_COUNT];

/* The names in a list with one on a line, as the first runner writes them. */
ew_strings ew_test_names_parse(struct ew_arena *arena, struct ew_bytes text);

#endif
