/* Branch probability and block frequency. */
#include "cfg/frequency.h"
#include "cfg/probability.h"
#include "tests/unit/graphs.h"

#include <math.h>

static double *probabilities(struct ew_arena *arena, const struct ew_test_graph *graph,
                             struct ew_branch_facts facts)
{
    return ew_probability_find(arena, &graph->cfg, &graph->cycles, facts);
}

static double *frequencies(struct ew_arena *arena, const struct ew_test_graph *graph)
{
    return ew_frequency_find(
        arena, &graph->cfg, &graph->cycles,
        probabilities(arena, graph, (struct ew_branch_facts){.count = graph->count}));
}

static void test_frequency_reproduces_real_counts(void **state)
{
    enum { WALKS = 20 };
    unsigned irreducible = 0;
    for (uint64_t n = 0, seed = 6; n < 3000; n++) {
        struct ew_test_graph graph = ew_test_random_function(*state, &seed, 40);
        for (int walk = 0; walk < WALKS; walk++)
            ew_test_walk(&graph.cfg, &seed, UINT32_MAX, graph.count);
        const double *frequency = frequencies(*state, &graph);
        for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
            double runs = b == 0 ? WALKS : 0;
            EW_EACH_IN (e, &graph.cfg, b)
                runs += (double)graph.count[e];
            assert_true(fabs(frequency[b] * WALKS - runs) <= 1e-9 * runs);
            irreducible += graph.cycles.irreducible[b];
        }
    }
    assert_true(irreducible > 1000);
}

static void test_any_graph_gets_finite_estimates(void **state)
{
    for (uint64_t n = 0, seed = 7; n < 3000; n++) {
        struct ew_test_graph graph = ew_test_random_graph(*state, &seed, 20);
        const double *probability = probabilities(*state, &graph, (struct ew_branch_facts){0});
        const double *frequency = frequencies(*state, &graph);
        for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
            double sum = ew_out_degree(&graph.cfg, b) == 0;
            EW_EACH_OUT (e, &graph.cfg, b)
                sum += probability[e];
            assert_float_equal(sum, 1, 1e-6);
            assert_true(isfinite(frequency[b]));
            assert_int_equal(frequency[b] > 0, ew_dfs_reaches(&graph.dfs, b));
        }
    }
}

static void test_a_trillion_trips_keep_their_precision(void **state)
{
    struct ew_test_graph graph =
        ew_test_graph(*state, "0>1:1 1>2:1000000000000 2>1:999999999999 2>3:1");
    assert_true(fabs(frequencies(*state, &graph)[1] - 1e12) < 1);
}

static void test_an_endless_loop_counts_as_a_fixed_number_of_trips(void **state)
{
    struct ew_test_graph graph = ew_test_graph(*state, "0>1 1>2 2>1");
    assert_float_equal(frequencies(*state, &graph)[2], EW_ENDLESS_TRIPS, 0);
}

static void test_a_dense_tangle_is_approximated(void **state)
{
    enum { STATES = 3000 };
    uint64_t seed = 8;
    ew_edges edges = {0};
    ew_edges_add(*state, &edges, 0, 1);
    for (uint32_t b = 1; b <= STATES; b++)
        for (int i = 0; i < 5; i++)
            ew_edges_add(*state, &edges, b,
                         i == 0 ? STATES + 1 : 1 + ew_test_random(&seed, STATES));
    struct ew_cfg cfg = ew_cfg_build(*state, STATES + 2, edges.at, edges.count);
    struct ew_dfs dfs = ew_dfs_run(*state, &cfg);
    struct ew_cycles cycles = ew_cycles_find(*state, &cfg, &dfs);
    double *probability = EW_NEW(*state, double, cfg.edge_count);
    for (uint32_t e = 0; e < cfg.edge_count; e++)
        probability[e] = e == 0 ? 1 : 0.2;
    assert_float_equal(ew_frequency_find(*state, &cfg, &cycles, probability)[STATES + 1], 1, 1e-4);
}

static void test_heuristics_apply_only_where_nothing_was_counted(void **state)
{
    /* A loop 1-2 with an exit; then a branch to an abort, and a null test. */
    struct ew_test_graph graph = ew_test_graph(*state, "0>1 1>2 1>3 2>1 3>4 3>6 4>5 6>7 6>8");
    const bool cold[9] = {[5] = true};
    const enum ew_edge_hint hint[9] = {[7] = EW_UNLIKELY};
    const double *guessed =
        probabilities(*state, &graph, (struct ew_branch_facts){graph.count, hint, cold});
    assert_true(guessed[1] > 0.8);
    assert_true(guessed[4] < 0.001);
    assert_true(guessed[7] < 0.4);

    graph.count[4] = 3;
    graph.count[5] = 1;
    const double *mixed =
        probabilities(*state, &graph, (struct ew_branch_facts){graph.count, hint, cold});
    assert_float_equal(mixed[4], 0.75, 0);
    assert_float_equal(mixed[1], guessed[1], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_frequency_reproduces_real_counts),
        EW_TEST(test_any_graph_gets_finite_estimates),
        EW_TEST(test_a_trillion_trips_keep_their_precision),
        EW_TEST(test_an_endless_loop_counts_as_a_fixed_number_of_trips),
        EW_TEST(test_a_dense_tangle_is_approximated),
        EW_TEST(test_heuristics_apply_only_where_nothing_was_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
