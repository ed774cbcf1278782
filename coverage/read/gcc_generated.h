/* Tells the branches and lines that g++ made up from those of the source.
 *
 * g++ tests the guard of a static, the pointer of a delete or a cast, and the flag of a temporary
 * that may not have been made. It loops over arrays, and switches on the way out of a block. The
 * notes do not mark any of these, so each is judged by its shape in the graph and by its passage
 * (coverage/sources/passages.h). Whatever is in doubt is taken to be of the source, and so is all
 * code that was inlined from elsewhere. */
#ifndef EW_COVERAGE_READ_GCC_GENERATED_H
#define EW_COVERAGE_READ_GCC_GENERATED_H

#include "coverage/read/gcov_lines.h"
#include "coverage/sources/cxx.h"

struct ew_generated {
    const struct ew_gcov_function *function;
    const struct ew_gcov_graph *graph;
    struct ew_cxx_source *source; /* NULL if nothing is known */
    const uint32_t *line_of_test; /* by block: where its made-up test is listed, or 0 */
    const bool *in_handler;       /* by block: a decision that may be written in a handler */
};

/* `path` is that of the function's source, or NULL. So may `sources` be. */
struct ew_generated ew_generated_find(struct ew_arena *arena, struct ew_cxx_sources *sources,
                                      const char *path, const struct ew_gcov_unit *unit,
                                      const struct ew_gcov_function *function,
                                      const struct ew_gcov_graph *graph);

static inline bool ew_is_generated_test(const struct ew_generated *generated,
                                        const struct ew_line_share *share, uint32_t block)
{
    return generated->source && share->file == generated->function->file &&
           generated->line_of_test[block] == share->line;
}

/* Whether all that counts on a line is clean-up after an exception. `share` is one of `shares`. */
bool ew_is_cleanup_line(const struct ew_generated *generated, ew_line_shares shares,
                        const struct ew_line_share *share);

#endif
