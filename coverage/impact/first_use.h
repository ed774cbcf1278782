/* Tests in one process share what is set up on first use: a table, a singleton, a cache. Only the
 * first of them runs that code, and the others depend on it.
 *
 * So if one test alone ran some lines, this goes up their callers, by name, to the first function
 * that other tests of the process ran too. If that test was the first to run it, the others are
 * taken. */
#ifndef EW_COVERAGE_IMPACT_FIRST_USE_H
#define EW_COVERAGE_IMPACT_FIRST_USE_H

#include "coverage/impact/verdict.h"

/* `entries` ran the changed lines of `function`. It replaces the verdict's questions. */
void ew_take_later_users(struct ew_verdict *verdict, struct ew_changed_function function,
                         struct ew_bits entries);

#endif
