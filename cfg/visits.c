#include "cfg/visits.h"

struct ew_visits ew_visits_new(struct ew_arena *arena, const struct ew_cfg *cfg,
                               const uint64_t *edge_count)
{
    uint32_t *ids = EW_NEW(arena, uint32_t, 4 * (size_t)cfg->block_count);
    return (struct ew_visits){.cfg = cfg,
                              .edge_count = edge_count,
                              .left = EW_NEW(arena, uint64_t, cfg->edge_count),
                              .member = ids,
                              .seen = ids + cfg->block_count,
                              .path = ids + 2 * (size_t)cfg->block_count,
                              .next_out = ids + 3 * (size_t)cfg->block_count};
}

static bool is_usable(const struct ew_visits *v, uint32_t edge, uint32_t other_end, uint32_t start)
{
    return other_end >= start && v->member[other_end] == v->set && (int64_t)v->left[edge] > 0;
}

/* Finds the first cycle through `start` that uses no lower block, takes its flow out, and
 * returns that flow; 0 if there is none. */
static uint64_t cancel_cycle(struct ew_visits *v, uint32_t start)
{
    const struct ew_cfg *cfg = v->cfg;
    bool may_close = false;
    EW_EACH_IN (e, cfg, start)
        may_close |= is_usable(v, e, cfg->edge[e].src, start);
    if (!may_close)
        return 0;
    v->seen[start] = ++v->search;
    v->next_out[start] = 0;
    for (uint32_t b = start, depth = 0;;) {
        if (v->next_out[b] == ew_out_degree(cfg, b)) {
            if (depth == 0)
                return 0;
            b = cfg->edge[v->path[--depth]].src;
            continue;
        }
        uint32_t e = ew_out_edge(cfg, b, v->next_out[b]++), next = cfg->edge[e].dst;
        if (!is_usable(v, e, next, start) || (next != start && v->seen[next] == v->search))
            continue;
        v->path[depth++] = e;
        if (next != start) {
            v->seen[b = next] = v->search;
            v->next_out[b] = 0;
            continue;
        }
        uint64_t flow = UINT64_MAX;
        for (uint32_t i = 0; i < depth; i++)
            flow = EW_MIN(flow, v->left[v->path[i]]);
        for (uint32_t i = 0; i < depth; i++)
            v->left[v->path[i]] -= flow;
        return flow;
    }
}

struct ew_set_flow ew_visits_measure(struct ew_visits *v, const uint32_t *blocks, size_t count)
{
    struct ew_set_flow flow = {0};
    bool has_back_edge = false;
    v->set++;
    for (size_t i = 0; i < count; i++)
        v->member[blocks[i]] = v->set;
    for (size_t i = 0; i < count; i++) {
        EW_EACH_IN (e, v->cfg, blocks[i]) {
            bool inner = v->member[v->cfg->edge[e].src] == v->set;
            *(inner ? &flow.inner : &flow.entering) += v->left[e] = v->edge_count[e];
            has_back_edge |= inner && v->cfg->edge[e].src >= blocks[i];
        }
    }
    for (size_t i = 0; has_back_edge && i < count; i++)
        for (uint64_t trips; (trips = cancel_cycle(v, blocks[i])) > 0;)
            flow.trips += trips;
    return flow;
}
