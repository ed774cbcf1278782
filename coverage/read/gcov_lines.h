/* A line's share: what one function of a .gcno file contributes to that line, by gcov's rules.
 *
 * Every line that a block lists gets the block's count in `listed_sum`. But only the highest line
 * of each run owns the block, and a line that owns blocks is counted by its visits (cfg/visits.h)
 * instead. Clang's files follow llvm-cov's rule, that every listed line owns the block. */
#ifndef EW_COVERAGE_READ_GCOV_LINES_H
#define EW_COVERAGE_READ_GCOV_LINES_H

#include "profdata/gcov/graph.h"

struct ew_line_share {
    uint32_t file, line;
    uint64_t listed_sum, visits;
    /* The owned blocks, and those of them whose arcs are shown under this line: for gcc's files,
     * all. */
    const uint32_t *owned, *ending;
    uint32_t owned_count, ending_count;
    bool ordinary;   /* some block that lists it is not exceptional */
    bool unexecuted; /* and one such block did not run */
};
typedef EW_VECTOR(struct ew_line_share) ew_line_shares;

/* Sorted by file and line. */
ew_line_shares ew_gcov_count_lines(struct ew_arena *arena, struct ew_arena *scratch,
                                   const struct ew_gcov_unit *unit,
                                   const struct ew_gcov_function *function,
                                   const struct ew_gcov_graph *graph);

static inline uint64_t ew_line_executions(const struct ew_line_share *share)
{
    return share->owned_count > 0 ? share->visits : share->listed_sum;
}

#endif
