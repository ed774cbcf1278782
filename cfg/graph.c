#include "cfg/graph.h"

#include <string.h>

/* A counting sort of the edge ids by one of their ends. */
static void list_edges(struct ew_arena *arena, const struct ew_cfg *cfg, bool by_dst,
                       const uint32_t **start_out, const uint32_t **list_out)
{
    uint32_t *start = EW_NEW(arena, uint32_t, (size_t)cfg->block_count + 2);
    uint32_t *list = EW_NEW(arena, uint32_t, cfg->edge_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        start[(by_dst ? cfg->edge[e].dst : cfg->edge[e].src) + 2]++;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        start[b + 2] += start[b + 1];
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        list[start[(by_dst ? cfg->edge[e].dst : cfg->edge[e].src) + 1]++] = e;
    *start_out = start;
    *list_out = list;
}

struct ew_cfg ew_cfg_build(struct ew_arena *arena, uint32_t block_count,
                           const struct ew_edge *edges, size_t edge_count)
{
    struct ew_cfg cfg = {
        .block_count = block_count, .edge_count = (uint32_t)edge_count, .edge = edges};
    list_edges(arena, &cfg, false, &cfg.out_start, &cfg.out);
    list_edges(arena, &cfg, true, &cfg.in_start, &cfg.in);
    return cfg;
}

uint32_t ew_edges_add(struct ew_arena *arena, ew_edges *edges, uint32_t src, uint32_t dst)
{
    EW_PUSH(arena, *edges, (struct ew_edge){src, dst});
    return (uint32_t)edges->count - 1;
}

struct ew_dfs ew_dfs_run(struct ew_arena *arena, const struct ew_cfg *cfg)
{
    uint32_t n = cfg->block_count;
    struct ew_dfs dfs = {.preorder = EW_NEW(arena, uint32_t, n),
                         .rpo = EW_NEW(arena, uint32_t, n),
                         .number = ew_new_ids(arena, n),
                         .last = ew_new_ids(arena, n),
                         .parent = ew_new_ids(arena, n)};
    uint32_t *edges_seen = EW_NEW(arena, uint32_t, n);
    uint32_t unfinished = n;
    dfs.number[0] = 0;
    dfs.reached = 1;
    for (uint32_t b = 0; b != EW_NONE;) {
        if (edges_seen[b] == ew_out_degree(cfg, b)) {
            dfs.last[b] = dfs.reached - 1;
            dfs.rpo[--unfinished] = b;
            b = dfs.parent[b];
            continue;
        }
        uint32_t next = cfg->edge[ew_out_edge(cfg, b, edges_seen[b]++)].dst;
        if (!ew_dfs_reaches(&dfs, next)) {
            dfs.parent[next] = b;
            dfs.number[next] = dfs.reached;
            dfs.preorder[dfs.reached++] = next;
            b = next;
        }
    }
    dfs.rpo += unfinished;
    return dfs;
}
