#include "profdata/format/sample_graph.h"

enum { CERTAIN = 1000 };

void ew_sample_graph_encode(struct ew_writer *out, const struct ew_sample_graph *graph)
{
    const struct ew_cfg *cfg = &graph->cfg;
    ew_put_number(out, cfg->block_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        ew_put_number(out, (uint64_t)ew_out_degree(cfg, b) << 1 | graph->has_counter[b]);
        EW_EACH_OUT (e, cfg, b) {
            ew_put_number(out, cfg->edge[e].dst);
            ew_put_number(out, ew_round_count(CERTAIN * graph->probability[e]));
        }
    }
}

struct ew_sample_graph ew_sample_graph_decode(struct ew_arena *arena, struct ew_reader *in)
{
    uint32_t block_count = ew_get_below(in, ew_left(in) + 1);
    struct ew_sample_graph graph = {.has_counter = EW_NEW(arena, bool, block_count)};
    ew_edges edges = {0};
    EW_VECTOR(double) probability = {0};
    for (uint32_t b = 0; b < block_count; b++) {
        uint32_t code = ew_get_below(in, ew_left(in) + 2);
        double total = 0;
        graph.has_counter[b] = code & 1;
        for (uint32_t i = 0; i < code >> 1; i++) {
            uint32_t dst = ew_get_below(in, block_count);
            ew_edges_add(arena, &edges, b, dst);
            if (dst == 0)
                ew_reject(in);
            EW_PUSH(arena, probability, 0.1 + ew_get_below(in, CERTAIN + 1));
            total += probability.at[probability.count - 1];
        }
        for (size_t e = probability.count - (code >> 1); e < probability.count; e++)
            probability.at[e] /= total;
    }
    if (block_count == 0)
        ew_reject(in);
    graph.cfg = ew_cfg_build(arena, block_count, edges.at, edges.count);
    graph.probability = probability.at;
    return graph;
}
