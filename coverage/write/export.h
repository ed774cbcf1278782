/* Writes our coverage as .gcno and .gcda files, for gcov, llvm-cov, lcov and gcovr.
 *
 * gcov and llvm-cov derive different line counts from one graph. So the graph written is not the
 * function's own, but a chain with one block for each line and one for each decision, and a counter
 * on every arc. From that, every reader gets exactly the counts of our own report. */
#ifndef EW_COVERAGE_WRITE_EXPORT_H
#define EW_COVERAGE_WRITE_EXPORT_H

#include "coverage/read/inputs.h"

/* A .gcno and .gcda pair goes beside each object. A source that several objects have code of is
 * counted in the first, and one that none has goes to a pair in `spare_directory`. `version` is
 * gcov's version word. `*written` receives the number of pairs. */
int ew_export_gcov(struct ew_coverage_inputs *coverage_inputs, uint32_t version,
                   const char *spare_directory, size_t *written, struct ew_error *error);

#endif
