/* Finds the coverage inputs (profiles, objects, gcov files and tracefiles) in the paths that a user
 * names. */
#ifndef EW_COVERAGE_READ_INPUTS_H
#define EW_COVERAGE_READ_INPUTS_H

#include "coverage/read/gcov_pairs.h"
#include "coverage/sources/locate.h"
#include "profdata/io/input.h"
#include "profdata/model/profile.h"

/* Before ew_coverage_inputs_find, the caller sets `locator.root` and `locator.system_headers`. */
struct ew_coverage_inputs {
    struct ew_locator locator;
    /* Our counts, with zeros for the functions of every object that was found. Sorted. */
    struct ew_profile profile;
    ew_input_list own; /* what the profile was loaded from */
    ew_strings objects;
    ew_gcov_pairs gcov_pairs;
    ew_strings tracefiles, llvm_profiles, llvm_binaries;
    bool names_llvm_profile; /* rather than only having found some */
};

/* Merged profiles and tracefiles found in a directory are skipped, since their counts are usually
 * there as raw profiles too. LLVM's merged profiles are taken if it has no others. */
int ew_coverage_inputs_find(struct ew_coverage_inputs *coverage_inputs, ew_strings paths,
                            struct ew_error *error);

/* Whether a file gives coverage that only a report can add to a profile's: a tracefile, or a binary
 * with LLVM's mappings. */
bool ew_needs_report(struct ew_arena *arena, const char *path);

#endif
