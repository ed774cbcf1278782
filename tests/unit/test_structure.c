/* Dominators, frontiers and cycles, against their definitions. */
#include "cfg/dominators.h"
#include "tests/unit/graphs.h"

enum { GRAPHS = 3000, MOST_BLOCKS = 14 };

/* As bit sets: the blocks of `allowed` that lie at least one edge on from those of `from`. */
static uint32_t reach(const struct ew_cfg *cfg, uint32_t from, uint32_t allowed)
{
    uint32_t found = 0;
    for (uint32_t round = 0; round < cfg->block_count; round++)
        for (uint32_t e = 0; e < cfg->edge_count; e++)
            if ((from | found) >> cfg->edge[e].src & 1)
                found |= 1U << cfg->edge[e].dst & allowed;
    return found;
}

static bool dominates(const struct ew_cfg *cfg, uint32_t a, uint32_t b)
{
    uint32_t without_a = a == 0 ? 0 : 1 | reach(cfg, 1, ~(1U << a));
    return ((1 | reach(cfg, 1, ~0U)) & ~without_a) >> b & 1;
}

static void test_dominators_and_frontiers_match_brute_force(void **state)
{
    for (uint64_t n = 0, seed = 1; n < GRAPHS; n++) {
        struct ew_test_graph graph = ew_test_random_graph(*state, &seed, MOST_BLOCKS);
        const struct ew_cfg *cfg = &graph.cfg;
        struct ew_dominators found = ew_dominators_find(*state, cfg, &graph.dfs);
        struct ew_cfg frontiers = ew_frontiers_find(*state, cfg, &found);
        for (uint32_t a = 0; a < cfg->block_count; a++) {
            uint32_t expected = 0, listed = 0;
            for (uint32_t b = 0; b < cfg->block_count; b++)
                assert_int_equal(ew_dfs_is_below(&found.tree, a, b), dominates(cfg, a, b));
            for (uint32_t e = 0; e < cfg->edge_count; e++) {
                struct ew_edge edge = cfg->edge[e];
                if (dominates(cfg, a, edge.src) && (a == edge.dst || !dominates(cfg, a, edge.dst)))
                    expected |= 1U << edge.dst;
            }
            EW_EACH_OUT (e, &frontiers, a)
                listed += 1U << frontiers.edge[e].dst;
            assert_int_equal(listed, expected);
        }
    }
}

/* The cycles within `blocks` are its strongly connected components. Returns how many, at any depth.
 */
static unsigned check_cycles(const struct ew_test_graph *graph, uint32_t blocks, uint32_t parent)
{
    const struct ew_cfg *cfg = &graph->cfg;
    unsigned cycles = 0;
    for (uint32_t i = 0, left = blocks; i < graph->dfs.reached; i++) {
        uint32_t header = graph->dfs.preorder[i], component = 0;
        if (!(left >> header & 1))
            continue;
        for (uint32_t b = 0; b < cfg->block_count; b++)
            if (reach(cfg, 1U << header, blocks) >> b & reach(cfg, 1U << b, blocks) >> header & 1)
                component |= 1U << b;
        assert_int_equal(graph->cycles.innermost[header], component ? header : parent);
        if (!component)
            continue;
        bool side_entry = false;
        for (uint32_t e = 0; e < cfg->edge_count; e++)
            side_entry |= ew_dfs_reaches(&graph->dfs, cfg->edge[e].src) &&
                          !(component >> cfg->edge[e].src & 1) &&
                          (component & ~(1U << header)) >> cfg->edge[e].dst & 1;
        assert_int_equal(graph->cycles.irreducible[header], side_entry);
        assert_int_equal(graph->cycles.parent[header], parent);
        for (uint32_t b = 0; b < cfg->block_count; b++)
            assert_int_equal(ew_cycle_holds(&graph->cycles, header, b), component >> b & 1);
        unsigned inner = check_cycles(graph, component & ~(1U << header), header);
        assert_int_equal(graph->cycles.has_children[header], inner > 0);
        cycles += 1 + inner;
        left &= ~component;
    }
    return cycles;
}

static void test_cycles_match_brute_force(void **state)
{
    unsigned cycles = 0;
    for (uint64_t n = 0, seed = 2; n < GRAPHS; n++) {
        struct ew_test_graph graph = ew_test_random_graph(*state, &seed, MOST_BLOCKS);
        cycles += check_cycles(&graph, 1 | reach(&graph.cfg, 1, ~0U), EW_NONE);
    }
    assert_true(cycles > GRAPHS / 2);
}

static void test_a_million_nested_blocks_need_no_stack(void **state)
{
    enum { BLOCKS = 1000000 };
    ew_edges edges = {0};
    for (uint32_t b = 0; b + 1 < BLOCKS; b++) {
        ew_edges_add(*state, &edges, b, b + 1);
        if (b > BLOCKS / 2)
            ew_edges_add(*state, &edges, b, BLOCKS - b);
    }
    struct ew_cfg cfg = ew_cfg_build(*state, BLOCKS, edges.at, edges.count);
    struct ew_dfs dfs = ew_dfs_run(*state, &cfg);
    assert_int_equal(ew_dominators_find(*state, &cfg, &dfs).idom[BLOCKS - 1], BLOCKS - 2);
    assert_int_equal(ew_cycles_find(*state, &cfg, &dfs).size[2], BLOCKS - 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_dominators_and_frontiers_match_brute_force),
        EW_TEST(test_cycles_match_brute_force),
        EW_TEST(test_a_million_nested_blocks_need_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
