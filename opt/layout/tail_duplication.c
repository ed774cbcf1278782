#include "opt/layout/tail_duplication.h"

enum { MOST_PATH_BYTES = 96, MOST_PATH_BLOCKS = 6 };

/* A path continues through a branch only along an edge of at least this probability. */
static const double LEAST_PROBABILITY = 0.9;

/* A case gets a copy only if it causes this share of the dispatch's executions. This bounds the
 * number of copies. */
static const double LEAST_SHARE = 0.005;

struct cloner {
    struct ew_arena *arena;
    const struct ew_machine_function *old;
    EW_VECTOR(struct ew_machine_block) blocks;
    EW_VECTOR(double) block_count;
    ew_edges edges;
    EW_VECTOR(double) edge_count;
    uint32_t *copies; /* by block: how many so far */
};

static uint32_t likely_edge(const struct ew_machine_function *function, uint32_t b)
{
    EW_EACH_OUT (e, &function->cfg, b)
        if (function->edge_count[e] >= LEAST_PROBABILITY * function->block_count[b])
            return e;
    return EW_NONE;
}

/* Returns the edge's source, followed by the blocks of the dispatch that it leads to; empty if it
 * leads to none. */
static ew_ids path_along(struct ew_arena *arena, const struct ew_machine_function *function,
                         uint32_t edge)
{
    ew_ids path = {0};
    uint64_t bytes = 0;
    EW_PUSH(arena, path, function->cfg.edge[edge].src);
    while (edge != EW_NONE && path.count <= MOST_PATH_BLOCKS) {
        uint32_t b = function->cfg.edge[edge].dst;
        const struct ew_machine_block *block = &function->blocks[b];
        bytes += block->size_bytes;
        if (b == path.at[0] || !block->can_be_copied || block->is_landing_pad ||
            bytes > MOST_PATH_BYTES)
            break;
        EW_PUSH(arena, path, b);
        if (block->jumps_indirectly)
            return path;
        edge = likely_edge(function, b);
    }
    return (ew_ids){0};
}

/* Duplicates the path's blocks for `edge`. The copies get consecutive ids, so an edge along the
 * path leads from `copy` to `copy + 1`. */
static void copy_path(struct cloner *c, uint32_t edge, ew_ids path)
{
    const struct ew_machine_function *old = c->old;
    double count = c->edge_count.at[edge];
    c->edges.at[edge].dst = (uint32_t)c->blocks.count;
    for (size_t i = 1; i < path.count; i++) {
        uint32_t b = path.at[i], copy = (uint32_t)c->blocks.count;
        EW_PUSH(c->arena, c->blocks, old->blocks[b]);
        c->blocks.at[copy].copy = ++c->copies[b];
        EW_PUSH(c->arena, c->block_count, count);
        c->block_count.at[b] = EW_MAX(c->block_count.at[b] - count, 0);
        double share = old->block_count[b] > 0 ? count / old->block_count[b] : 0;
        EW_EACH_OUT (e, &old->cfg, b) {
            double moved = share * old->edge_count[e];
            bool goes_on = i + 1 < path.count && old->cfg.edge[e].dst == path.at[i + 1];
            ew_edges_add(c->arena, &c->edges, copy, goes_on ? copy + 1 : old->cfg.edge[e].dst);
            EW_PUSH(c->arena, c->edge_count, moved);
            c->edge_count.at[e] = EW_MAX(c->edge_count.at[e] - moved, 0);
            count = goes_on ? moved : count;
        }
    }
}

static void replace_function(struct cloner *c, struct ew_machine_function *function)
{
    function->cfg = ew_cfg_build(c->arena, (uint32_t)c->blocks.count, c->edges.at, c->edges.count);
    struct ew_dfs dfs = ew_dfs_run(c->arena, &function->cfg);
    function->cycles = ew_cycles_find(c->arena, &function->cfg, &dfs);
    function->blocks = c->blocks.at;
    function->block_count = c->block_count.at;
    function->edge_count = c->edge_count.at;
}

static struct cloner begin(struct ew_arena *arena, const struct ew_machine_function *function)
{
    const struct ew_cfg *cfg = &function->cfg;
    struct cloner c = {
        .arena = arena, .old = function, .copies = EW_NEW(arena, uint32_t, cfg->block_count)};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        EW_PUSH(arena, c.blocks, function->blocks[b]);
        EW_PUSH(arena, c.block_count, function->block_count[b]);
    }
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        EW_PUSH(arena, c.edges, cfg->edge[e]);
        EW_PUSH(arena, c.edge_count, function->edge_count[e]);
    }
    return c;
}

/* Whether the edge costs a jump that a copy would save. The heaviest edge into a block falls
 * through into the original. */
static bool must_jump(const struct ew_machine_function *function, const uint32_t *heaviest_in,
                      uint32_t edge)
{
    return ew_can_fall_through(function, edge) && heaviest_in[function->cfg.edge[edge].dst] != edge;
}

static uint32_t *find_heaviest_in(struct ew_arena *arena,
                                  const struct ew_machine_function *function)
{
    uint32_t *heaviest = ew_new_ids(arena, function->cfg.block_count);
    for (uint32_t e = 0; e < function->cfg.edge_count; e++) {
        uint32_t *best = &heaviest[function->cfg.edge[e].dst];
        if (ew_can_fall_through(function, e) &&
            (*best == EW_NONE || function->edge_count[e] > function->edge_count[*best]))
            *best = e;
    }
    return heaviest;
}

/* Whether the edge takes most of its source's count, so that a copy could follow the source. */
static bool is_main_way_out(const struct ew_machine_function *function, uint32_t edge)
{
    return function->edge_count[edge] > function->block_count[function->cfg.edge[edge].src] / 2;
}

ew_paths ew_clone_paths(struct ew_arena *arena, struct ew_machine_function *function,
                        double hot_count)
{
    const struct ew_cfg *cfg = &function->cfg;
    const uint32_t *heaviest_in = find_heaviest_in(arena, function);
    /* A block that starts a path cannot be duplicated, and a duplicated one cannot start a path. */
    bool *starts_path = EW_NEW(arena, bool, cfg->block_count);
    struct cloner c = begin(arena, function);
    ew_paths paths = {0};
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        if (function->edge_count[e] < hot_count || !must_jump(function, heaviest_in, e) ||
            !is_main_way_out(function, e) || c.copies[cfg->edge[e].src] > 0)
            continue;
        ew_ids path = path_along(arena, function, e);
        bool is_free = path.count > 0;
        EW_EACH (b, path)
            is_free &= !starts_path[*b];
        if (!is_free ||
            function->edge_count[e] < LEAST_SHARE * function->block_count[path.at[path.count - 1]])
            continue;
        starts_path[path.at[0]] = true;
        copy_path(&c, e, path);
        EW_PUSH(arena, paths, path);
    }
    if (paths.count > 0)
        replace_function(&c, function);
    return paths;
}
