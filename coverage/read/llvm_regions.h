/* Turns the regions of one function of LLVM's source-based coverage into ours.
 *
 * Lines have llvm-cov's counts. As in our own builds, whatever a macro expands to has the place of
 * the outermost macro's use. Decisions of MC/DC are not read. */
#ifndef EW_COVERAGE_READ_LLVM_REGIONS_H
#define EW_COVERAGE_READ_LLVM_REGIONS_H

#include "coverage/model.h"
#include "profdata/llvm/coverage_mapping.h"

/* `file` is that of the mapping's first view. Returns false for a function of over 2^20 lines. */
bool ew_cover_llvm_function(struct ew_coverage *coverage, struct ew_arena *scratch,
                            struct ew_covered_file *file, const char *name,
                            const struct ew_llvm_mapping *mapping, const uint64_t *counters);

#endif
