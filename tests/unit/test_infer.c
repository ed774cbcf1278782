/* Balancing flows, and inferring counts from part of them. */
#include "cfg/infer.h"
#include "cfg/probability.h"
#include "tests/unit/graphs.h"

static struct ew_graph_counts infer(struct ew_arena *arena, const struct ew_test_graph *graph,
                                    struct ew_flow_target *blocks)
{
    const double *probability =
        ew_probability_find(arena, &graph->cfg, &graph->cycles, (struct ew_branch_facts){0});
    return ew_infer_counts(
        arena, &graph->cfg, &graph->cycles, probability,
        (struct ew_evidence){blocks, EW_NEW(arena, struct ew_flow_target, graph->cfg.edge_count)});
}

/* A balanced flow is cheapest if no cycle of steps has a negative price (Bellman and Ford). */
static bool can_be_cheaper(struct ew_arena *arena, const struct ew_cfg *cfg,
                           const struct ew_flow_target *targets, const uint64_t *flow)
{
    int64_t *distance = EW_NEW(arena, int64_t, cfg->block_count);
    bool changed = true;
    for (uint32_t round = 0; changed && round <= cfg->block_count; round++) {
        changed = false;
        for (uint32_t e = 0; e < cfg->edge_count; e++) {
            int64_t more = targets[e].more, less = targets[e].less;
            int64_t *src = &distance[cfg->edge[e].src], *dst = &distance[cfg->edge[e].dst];
            int64_t forwards = *src + (flow[e] < targets[e].flow ? -less : more);
            int64_t backwards =
                flow[e] == 0 ? *src : *dst + (flow[e] > targets[e].flow ? -more : less);
            changed |= forwards < *dst || backwards < *src;
            *dst = EW_MIN(*dst, forwards);
            *src = EW_MIN(*src, backwards);
        }
    }
    return changed;
}

static void test_random_targets_are_balanced_at_least_cost(void **state)
{
    for (uint64_t round = 0, seed = 1; round < 2000; round++) {
        struct ew_cfg cfg = ew_test_random_graph(*state, &seed, 20).cfg;
        struct ew_flow_target *targets = EW_NEW(*state, struct ew_flow_target, cfg.edge_count);
        for (uint32_t e = 0; e < cfg.edge_count; e++) {
            targets[e].flow = ew_test_random(&seed, 100);
            targets[e].more = ew_test_random(&seed, 9);
            targets[e].less = ew_test_random(&seed, 9);
        }
        const uint64_t *flow = ew_balance(*state, &cfg, targets);
        int64_t *excess = EW_NEW(*state, int64_t, cfg.block_count);
        for (uint32_t e = 0; e < cfg.edge_count; e++) {
            excess[cfg.edge[e].src] -= (int64_t)flow[e];
            excess[cfg.edge[e].dst] += (int64_t)flow[e];
        }
        for (uint32_t b = 0; b < cfg.block_count; b++)
            assert_int_equal(excess[b], 0);
        assert_false(can_be_cheaper(*state, &cfg, targets, flow));
    }
}

static void test_any_evidence_gives_conserved_counts(void **state)
{
    for (uint64_t round = 0, seed = 2; round < 2000; round++) {
        struct ew_test_graph graph = ew_test_random_function(*state, &seed, 30);
        struct ew_flow_target *blocks =
            EW_NEW(*state, struct ew_flow_target, graph.cfg.block_count);
        for (uint32_t b = 0; b < graph.cfg.block_count; b++)
            if (ew_test_random(&seed, 3))
                blocks[b] = (struct ew_flow_target){
                    (uint64_t)ew_test_random(&seed, 2) * ew_test_random(&seed, 1000), 10, 10};
        if (ew_in_degree(&graph.cfg, 0) == 0)
            assert_true(ew_counts_obey_flow(&graph.cfg, infer(*state, &graph, blocks)));
    }
}

static void test_a_new_branch_shares_what_the_old_blocks_pass_on(void **state)
{
    struct ew_test_graph graph = ew_test_graph(*state, "0>1 0>5 1>2 1>3 2>4 3>4 4>5");
    struct ew_flow_target blocks[6] = {[0] = {100, 9, 9}, [4] = {80, 9, 9}, [5] = {100, 9, 9}};
    const uint64_t *count = infer(*state, &graph, blocks).block;
    assert_int_equal(count[1], 80);
    assert_in_range(count[2], 25, 55);
    assert_int_equal(count[2] + count[3], 80);
}

static void test_a_long_run_of_guesses_yields_to_one_count(void **state)
{
    struct ew_test_graph graph =
        ew_test_graph(*state, "0>1 0>6 1>2 2>3 2>4 3>2 4>5 5>10 6>7 7>8 8>9 9>10");
    struct ew_flow_target blocks[11] = {[0] = {100, 1, 1}, [2] = {50, 1, 1}, [3] = {40, 1, 1}};
    assert_int_equal(infer(*state, &graph, blocks).block[1], 10);
}

static void test_a_loop_that_ran_was_entered(void **state)
{
    struct ew_test_graph graph = ew_test_graph(*state, "0>1 0>2 1>1 1>2");
    struct ew_flow_target blocks[3] = {{0, 9, 9}, {500, 9, 9}, {0, 9, 9}};
    struct ew_graph_counts counts = infer(*state, &graph, blocks);
    assert_true(ew_counts_obey_flow(&graph.cfg, counts));
    assert_int_equal(counts.edge[0], 1);
    assert_int_equal(counts.block[1], 501);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_random_targets_are_balanced_at_least_cost),
        EW_TEST(test_any_evidence_gives_conserved_counts),
        EW_TEST(test_a_new_branch_shares_what_the_old_blocks_pass_on),
        EW_TEST(test_a_long_run_of_guesses_yields_to_one_count),
        EW_TEST(test_a_loop_that_ran_was_entered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
