#include "tests/unit/graphs.h"

int ew_test_setup(void **state)
{
    *state = calloc(1, sizeof(struct ew_arena));
    return *state ? 0 : -1;
}

int ew_test_teardown(void **state)
{
    ew_arena_free(*state);
    free(*state);
    return 0;
}

uint32_t ew_test_random(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

static struct ew_test_graph analyse(struct ew_arena *arena, uint32_t blocks, ew_edges edges)
{
    struct ew_test_graph graph = {.cfg = ew_cfg_build(arena, blocks, edges.at, edges.count),
                                  .count = EW_NEW(arena, uint64_t, edges.count)};
    graph.dfs = ew_dfs_run(arena, &graph.cfg);
    graph.cycles = ew_cycles_find(arena, &graph.cfg, &graph.dfs);
    return graph;
}

struct ew_test_graph ew_test_graph(struct ew_arena *arena, const char *edges)
{
    ew_edges list = {0};
    EW_VECTOR(uint64_t) counts = {0};
    uint32_t blocks = 1;
    for (char *at = (char *)edges; *at;) {
        uint32_t src = (uint32_t)strtoul(at, &at, 10), dst = (uint32_t)strtoul(at + 1, &at, 10);
        ew_edges_add(arena, &list, src, dst);
        EW_PUSH(arena, counts, *at == ':' ? strtoull(at + 1, &at, 10) : 0);
        blocks = EW_MAX(blocks, EW_MAX(src, dst) + 1);
    }
    struct ew_test_graph graph = analyse(arena, blocks, list);
    graph.count = counts.at;
    return graph;
}

struct ew_test_graph ew_test_random_graph(struct ew_arena *arena, uint64_t *seed,
                                          uint32_t most_blocks)
{
    uint32_t blocks = 1 + ew_test_random(seed, most_blocks);
    ew_edges edges = {0};
    for (uint32_t left = ew_test_random(seed, 3 * blocks); left > 0; left--) {
        uint32_t src = ew_test_random(seed, blocks);
        ew_edges_add(arena, &edges, src, ew_test_random(seed, blocks));
    }
    return analyse(arena, blocks, edges);
}

struct ew_test_graph ew_test_random_function(struct ew_arena *arena, uint64_t *seed,
                                             uint32_t most_blocks)
{
    uint32_t blocks = 2 + ew_test_random(seed, most_blocks - 1);
    ew_edges edges = {0};
    for (uint32_t b = 0; b + 1 < blocks; b++) {
        ew_edges_add(arena, &edges, b, b + 1 + ew_test_random(seed, EW_MIN(3, blocks - b - 1)));
        for (uint32_t extra = ew_test_random(seed, 4) / 2; extra > 0; extra--)
            ew_edges_add(arena, &edges, b, 1 + ew_test_random(seed, blocks - 1));
    }
    return analyse(arena, blocks, edges);
}

uint32_t ew_test_walk(const struct ew_cfg *cfg, uint64_t *seed, uint32_t steps, uint64_t *count)
{
    uint32_t b = 0;
    for (; steps > 0 && ew_out_degree(cfg, b) > 0; steps--) {
        uint32_t e = ew_out_edge(cfg, b, ew_test_random(seed, ew_out_degree(cfg, b)));
        count[e]++;
        b = cfg->edge[e].dst;
    }
    return b;
}
