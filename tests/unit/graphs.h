/* Graphs for tests: written out by hand, or random from a seed. */
#ifndef EW_TESTS_UNIT_GRAPHS_H
#define EW_TESTS_UNIT_GRAPHS_H

#include "cfg/cycles.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* Each test gets an arena as its state. */
int ew_test_setup(void **state);
int ew_test_teardown(void **state);
#define EW_TEST(test) cmocka_unit_test_setup_teardown(test, ew_test_setup, ew_test_teardown)

/* A number below `limit`. */
uint32_t ew_test_random(uint64_t *seed, uint32_t limit);

struct ew_test_graph {
    struct ew_cfg cfg;
    struct ew_dfs dfs;
    struct ew_cycles cycles;
    uint64_t *count; /* by edge, as written */
};

/* Edges such as "0>1:99 0>2:1 1>2"; the count is optional. */
struct ew_test_graph ew_test_graph(struct ew_arena *arena, const char *edges);

/* Anything goes: self-loops, parallel edges, unreachable blocks, irreducible loops. */
struct ew_test_graph ew_test_random_graph(struct ew_arena *arena, uint64_t *seed,
                                          uint32_t most_blocks);

/* The same, but every block can reach the last, which is the only exit. */
struct ew_test_graph ew_test_random_function(struct ew_arena *arena, uint64_t *seed,
                                             uint32_t most_blocks);

/* Takes at most `steps` random edges from the entry, adding to `count`. Returns where it ended. */
uint32_t ew_test_walk(const struct ew_cfg *cfg, uint64_t *seed, uint32_t steps, uint64_t *count);

#endif
