/* A small set of tests with the coverage of them all: the same functions, lines, regions, outcomes
 * of branches and MC/DC vectors.
 *
 * The least such set is NP-hard to find. This takes the tests that nothing can replace, then
 * greedily the one that adds most (Chvatal, 1979), and at last drops any that later choices made
 * needless.
 *
 * Memory: a bit for each test and each distinct set of tests that some part has. */
#ifndef EW_COVERAGE_TESTS_MINIMAL_H
#define EW_COVERAGE_TESTS_MINIMAL_H

#include "coverage/tests/index.h"

struct ew_bits ew_minimal_tests(struct ew_arena *arena, const struct ew_test_index *index);

#endif
