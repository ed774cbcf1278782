/* Tests in one process share what is set up on first use: a table, a singleton, a cache. Only one
 * of them runs that code, and the others depend on it.
 *
 * So this looks at each place from which a change may be reached. If that is in the initializer of
 * a static variable, or in a call such as pthread_once, all tests of the process that ran the
 * function around it are taken. So they are if the function uses a static or a global variable, and
 * only the first test to run it came to that place. */
#ifndef EW_COVERAGE_IMPACT_FIRST_USE_H
#define EW_COVERAGE_IMPACT_FIRST_USE_H

#include "coverage/impact/verdict.h"

/* `entries` has the answer for each function that the verdict has asked about. */
void ew_take_later_users(struct ew_verdict *verdict, const struct ew_bits *entries);

#endif
