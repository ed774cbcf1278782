#include "cfg/dominators.h"

#include "cfg/sets.h"

/* The link-eval forest, in preorder numbers. */
struct forest {
    uint32_t *ancestor, *least_semi, *path;
};

/* The least semidominator on the way up from `v` through vertices above `linked`. */
static uint32_t evaluate(struct forest *forest, uint32_t v, uint32_t linked)
{
    uint32_t depth = 0;
    for (uint32_t u = v; u > linked && forest->ancestor[u] > linked; u = forest->ancestor[u])
        forest->path[depth++] = u;
    while (depth > 0) {
        uint32_t u = forest->path[--depth], above = forest->ancestor[u];
        forest->least_semi[u] = EW_MIN(forest->least_semi[u], forest->least_semi[above]);
        forest->ancestor[u] = forest->ancestor[above];
    }
    return forest->least_semi[v];
}

static uint32_t *find_semidominators(struct ew_arena *arena, const struct ew_cfg *cfg,
                                     const struct ew_dfs *dfs)
{
    uint32_t *semi = ew_sets_new(arena, dfs->reached);
    struct forest forest = {.ancestor = EW_NEW(arena, uint32_t, dfs->reached),
                            .least_semi = ew_sets_new(arena, dfs->reached),
                            .path = EW_NEW(arena, uint32_t, dfs->reached)};
    for (uint32_t w = dfs->reached - 1; w > 0; w--) {
        uint32_t block = dfs->preorder[w];
        EW_EACH_IN (e, cfg, block) {
            if (!ew_dfs_reaches(dfs, cfg->edge[e].src))
                continue;
            uint32_t candidate = evaluate(&forest, dfs->number[cfg->edge[e].src], w);
            semi[w] = EW_MIN(semi[w], candidate);
        }
        forest.least_semi[w] = semi[w];
        forest.ancestor[w] = dfs->number[dfs->parent[block]];
    }
    return semi;
}

struct ew_dominators ew_dominators_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                                        const struct ew_dfs *dfs)
{
    const uint32_t *semi = find_semidominators(arena, cfg, dfs);
    uint32_t *idom = ew_new_ids(arena, cfg->block_count);
    ew_edges tree = {0};
    for (uint32_t w = 1; w < dfs->reached; w++) {
        uint32_t block = dfs->preorder[w], above = dfs->parent[block];
        while (dfs->number[above] > semi[w])
            above = idom[above];
        idom[block] = above;
        ew_edges_add(arena, &tree, above, block);
    }
    struct ew_cfg graph = ew_cfg_build(arena, cfg->block_count, tree.at, tree.count);
    return (struct ew_dominators){.idom = idom, .tree = ew_dfs_run(arena, &graph)};
}

struct ew_cfg ew_frontiers_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                                const struct ew_dominators *dominators)
{
    ew_edges frontier = {0};
    uint32_t *last_added = ew_new_ids(arena, cfg->block_count);
    for (uint32_t join = 0; join < cfg->block_count; join++) {
        EW_EACH_IN (e, cfg, join) {
            uint32_t runner = cfg->edge[e].src;
            if (!ew_dfs_reaches(&dominators->tree, runner))
                continue;
            for (; runner != dominators->idom[join] && last_added[runner] != join;
                 runner = dominators->idom[runner]) {
                last_added[runner] = join;
                ew_edges_add(arena, &frontier, runner, join);
            }
        }
    }
    return ew_cfg_build(arena, cfg->block_count, frontier.at, frontier.count);
}
