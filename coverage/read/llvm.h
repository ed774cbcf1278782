/* LLVM's source-based coverage: the mappings of binaries, with the counts of profiles. */
#ifndef EW_COVERAGE_READ_LLVM_H
#define EW_COVERAGE_READ_LLVM_H

#include "coverage/model.h"
#include "coverage/read/inputs.h"

/* `parts` has one for each worker. A function that several binaries hold is read once, since a
 * profile has one sum for it. */
int ew_cover_llvm(struct ew_coverage_inputs *coverage_inputs, struct ew_coverage *parts,
                  struct ew_error *error);

#endif
