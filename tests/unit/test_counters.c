/* Spanning structures, counter placement and flow solving, against brute force and real walks. */
#include "cfg/counters.h"
#include "cfg/sets.h"
#include "cfg/spanning.h"
#include "tests/unit/graphs.h"

static double *random_weights(struct ew_arena *arena, uint64_t *seed, uint32_t count)
{
    double *weight = EW_NEW(arena, double, count);
    for (uint32_t e = 0; e < count; e++)
        weight[e] = 1 + ew_test_random(seed, 9);
    return weight;
}

/* The weight of a set of edges, or -1 if it is not a forest, or not an out-branching. */
static double weigh(const struct ew_cfg *cfg, const double *weight, uint32_t set, bool branching)
{
    uint32_t leader[] = {0, 1, 2, 3, 4}, entered = 1;
    double total = 0;
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        if (!(set >> e & 1))
            continue;
        uint32_t a = ew_sets_find(leader, cfg->edge[e].src),
                 b = ew_sets_find(leader, cfg->edge[e].dst);
        if (a == b || (branching && entered >> cfg->edge[e].dst & 1))
            return -1;
        leader[a] = b;
        entered |= 1U << cfg->edge[e].dst;
        total += weight[e];
    }
    return total;
}

static void test_spanning_structures_are_the_heaviest(void **state)
{
    for (uint64_t n = 0, seed = 3; n < 4000; n++) {
        struct ew_cfg cfg = ew_test_random_graph(*state, &seed, 5).cfg;
        const double *weight = random_weights(*state, &seed, cfg.edge_count);
        bool branching = n % 2;
        const bool *chosen =
            (branching ? ew_spanning_branching : ew_spanning_tree)(*state, &cfg, weight);
        uint32_t set = 0;
        double best = 0;
        for (uint32_t e = 0; e < cfg.edge_count; e++)
            set |= (uint32_t)chosen[e] << e;
        for (uint32_t other = 0; other < 1U << cfg.edge_count; other++) {
            double total = weigh(&cfg, weight, other, branching);
            best = EW_MAX(best, total);
        }
        assert_float_equal(weigh(&cfg, weight, set, branching), best, 0);
    }
}

/* Runs walks through a random function, `stopped` of which end early, and compares the
 * counts derived from the chosen counters with the true ones. */
static void check_walks(struct ew_arena *arena, uint64_t *seed, enum ew_counting_rule rule,
                        uint32_t stopped)
{
    struct ew_cfg cfg = ew_test_random_function(arena, seed, 30).cfg;
    uint32_t edge_count = cfg.edge_count;
    uint64_t *truth = EW_NEW(arena, uint64_t, edge_count),
             *value = EW_NEW(arena, uint64_t, edge_count);
    for (uint32_t walk = 0; walk < 5 + stopped; walk++)
        ew_test_walk(&cfg, seed, walk < stopped ? ew_test_random(seed, 20) : UINT32_MAX, truth);

    struct ew_edge *arcs = (struct ew_edge *)ew_copy(arena, cfg.edge, edge_count * sizeof *arcs);
    bool *wanted = EW_NEW(arena, bool, edge_count);
    uint32_t density = 1 + ew_test_random(seed, 4);
    for (uint32_t e = 0; e < edge_count; e++) {
        arcs[e].dst %= cfg.block_count - 1; /* the exit and the entry are both the outside world */
        wanted[e] = ew_test_random(seed, 4) < density;
    }
    struct ew_cfg network = ew_cfg_build(arena, cfg.block_count, arcs, edge_count);
    const double *cost = random_weights(arena, seed, edge_count);
    struct ew_counters counters = ew_counters_choose(arena, &network, cost, wanted, rule);

    double saving = 0;
    for (uint32_t e = 0; e < edge_count; e++) {
        value[e] = counters.counted[e] ? truth[e] : 0;
        saving += (wanted[e] - counters.counted[e]) * cost[e];
    }
    assert_true(saving >= 0);
    ew_flow_terms terms = {0};
    EW_EACH (step, counters.plan) {
        int64_t sum = 0;
        ew_flow_list_terms(arena, &network, *step, &terms);
        EW_EACH (term, terms) {
            sum += term->subtracted ? -(int64_t)value[term->edge] : (int64_t)value[term->edge];
            assert_true(rule == EW_ANY_TREE || !term->subtracted || counters.counted[term->edge]);
        }
        value[step->edge] = (uint64_t)EW_MAX(sum, 0);
    }
    for (uint32_t e = 0; e < edge_count; e++)
        if (wanted[e])
            assert_in_range(truth[e], value[e], value[e] + stopped);
}

static void test_counters_give_every_wanted_count(void **state)
{
    for (uint64_t n = 0, seed = 4; n < 4000; n++)
        check_walks(*state, &seed, n % 2 ? EW_ANY_TREE : EW_LOWER_BOUNDS, 0);
}

static void test_stopped_threads_never_raise_a_count(void **state)
{
    for (uint64_t n = 0, seed = 5; n < 6000; n++)
        check_walks(*state, &seed, EW_LOWER_BOUNDS, 1 + n % 3);
}

static void test_a_diamond_needs_two_counters(void **state)
{
    struct ew_cfg network = ew_test_graph(*state, "0>1 1>2 1>3 2>4 3>4 4>0").cfg;
    const double cost[] = {10, 9, 1, 9, 1, 10};
    const bool wanted[] = {true, true, true, true, true, true};
    const bool *counted = ew_counters_choose(*state, &network, cost, wanted, EW_ANY_TREE).counted;
    assert_int_equal(counted[1] + counted[3], 1);
    assert_int_equal(counted[2] + counted[4], 1);
    assert_false(counted[0] || counted[5]);
}

static void test_unbalanced_flow_is_reported_and_never_negative(void **state)
{
    struct ew_test_graph graph = ew_test_graph(*state, "0>1:5 1>2:7 1>0 2>0");
    bool known[] = {true, true, false, false};
    ew_flow_plan plan = ew_flow_make_plan(*state, &graph.cfg, (bool[]){true, false, false}, known);
    assert_false(ew_flow_solve(*state, &graph.cfg, plan, graph.count));
    assert_int_equal(graph.count[2], 0);
    assert_int_equal(graph.count[3], 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_spanning_structures_are_the_heaviest),
        EW_TEST(test_counters_give_every_wanted_count),
        EW_TEST(test_stopped_threads_never_raise_a_count),
        EW_TEST(test_a_diamond_needs_two_counters),
        EW_TEST(test_unbalanced_flow_is_reported_and_never_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
