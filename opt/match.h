/* Finds a function's counts in a profile.
 *
 * A record matches by name and graph hash, so lines and comments are free to change. Among
 * static functions of one name, those whose file shares most of its path with ours are meant.
 * The counts of all matching records are added: they are builds of the same code. */
#ifndef EW_OPT_MATCH_H
#define EW_OPT_MATCH_H

#include "profdata/journal.h"
#include "profdata/lookup.h"

struct ew_graph_counts {
    uint64_t *block, *edge;
};

/* A record that gives a function its counts. */
struct ew_version {
    struct ew_record record;
    struct ew_function function;
};

struct ew_match {
    enum ew_match_result result;
    const struct ew_function *function; /* as it is now */
    EW_VECTOR(struct ew_version) versions;
    struct ew_graph_counts counts;
    ew_histogram *samples; /* by site */
    double *miss_rate;     /* by block: of its branch; NULL if none was watched */
};

struct ew_match ew_match_function(struct ew_arena *arena, struct ew_lookup *lookup,
                                  const struct ew_function *function);

/* The counts of the copies whose inline stacks start with `prefix`. */
struct ew_graph_counts ew_match_in_context(struct ew_arena *arena, const struct ew_match *match,
                                           const struct ew_chain *prefix);

/* The same proportions for another number of entries. */
struct ew_graph_counts ew_scale_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       struct ew_graph_counts counts, uint64_t entries);

#endif
