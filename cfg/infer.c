#include "cfg/infer.h"

#include "base/bytes.h"
#include "cfg/frequency.h"

/* Scales the costs of evidence, so that changing a long path of guesses, at 1 each, is still
 * cheaper than changing any evidence. */
enum { GUESSES_FOR_A_PRICE = 256 };

/* The flow network's arcs are the blocks, then the edges, then the arcs that lead from the exits
 * back to the entry. */
struct inference {
    struct ew_arena *arena;
    const struct ew_cfg *cfg;
    const struct ew_cycles *cycles;
    const double *probability;
    struct ew_flow_target *block, *edge;
    double *lead; /* by block: entry count implied by the next known count; negative if none */
};

static bool is_known(struct ew_flow_target target)
{
    return target.more > 0 || target.less > 0;
}

static struct ew_flow_target guess(double count)
{
    return (struct ew_flow_target){ew_round_count(count), 1, 1};
}

/* Back edges have no guess yet, so a loop multiplies what enters it by its static trip count. */
static void guess_block(struct inference *in, const double *frequency, uint32_t b)
{
    double count = 0, entering = 0;
    EW_EACH_IN (e, in->cfg, b) {
        uint32_t src = in->cfg->edge[e].src;
        if (in->cycles->place[src] < in->cycles->place[b]) {
            count += (double)in->edge[e].flow;
            entering += frequency[src] * in->probability[e];
        }
    }
    in->block[b] = guess(
        ew_is_header(in->cycles, b) && entering > 0 ? count * frequency[b] / entering : count);
}

static bool owns_target(const struct inference *in, uint32_t e)
{
    struct ew_edge edge = in->cfg->edge[e];
    return in->cycles->place[edge.dst] > in->cycles->place[edge.src] &&
           ew_in_degree(in->cfg, edge.dst) <= 1U + ew_is_header(in->cycles, edge.dst);
}

/* Computes `lead`. A block without a count takes the lead of its likely successor, if that
 * successor can be entered from nowhere else. */
static void find_leads(struct inference *in, const double *frequency)
{
    const struct ew_cfg *cfg = in->cfg;
    const struct ew_cycles *cycles = in->cycles;
    in->lead = EW_NEW(in->arena, double, cfg->block_count);
    for (uint32_t i = cycles->reached; i-- > 0;) {
        uint32_t b = cycles->order[i];
        in->lead[b] = is_known(in->block[b]) && frequency[b] > 0
                          ? (double)in->block[b].flow / frequency[b]
                          : -1;
        EW_EACH_OUT (e, cfg, b)
            if (!is_known(in->block[b]) && in->probability[e] > 0.5 && owns_target(in, e))
                in->lead[b] = in->lead[cfg->edge[e].dst];
    }
}

/* The edge's probability, weighted by its target's lead if `follows_leads`, which means that all of
 * the block's unknown edges have one. */
static double weight_of(const struct inference *in, uint32_t e, bool follows_leads)
{
    return in->probability[e] * (follows_leads ? in->lead[in->cfg->edge[e].dst] + 1 : 1);
}

static void guess_edges(struct inference *in, uint32_t b)
{
    double left = (double)in->block[b].flow, open = 0;
    bool follows_leads = true;
    EW_EACH_OUT (e, in->cfg, b) {
        uint32_t dst = in->cfg->edge[e].dst;
        bool is_settled = is_known(in->block[dst]) &&
                          (ew_in_degree(in->cfg, dst) == 1 || in->block[dst].flow == 0);
        if (!is_known(in->edge[e]) && is_settled)
            in->edge[e] = guess((double)in->block[dst].flow);
        left -= is_known(in->edge[e]) ? (double)in->edge[e].flow : 0;
        follows_leads &= is_known(in->edge[e]) || (owns_target(in, e) && in->lead[dst] >= 0);
    }
    EW_EACH_OUT (e, in->cfg, b)
        open += is_known(in->edge[e]) ? 0 : weight_of(in, e, follows_leads);
    EW_EACH_OUT (e, in->cfg, b)
        if (!is_known(in->edge[e]))
            in->edge[e] = guess(open > 0 ? left * weight_of(in, e, follows_leads) / open : 0);
}

static void guess_unknowns(struct inference *in)
{
    const double *frequency = ew_frequency_find(in->arena, in->cfg, in->cycles, in->probability);
    find_leads(in, frequency);
    for (uint32_t i = 0; i < in->cycles->reached; i++) {
        uint32_t b = in->cycles->order[i];
        if (!is_known(in->block[b]))
            guess_block(in, frequency, b);
        guess_edges(in, b);
    }
}

/* Splits each block into two nodes joined by an arc. Unreachable code is disconnected, and counts
 * are clamped to the range that ew_balance accepts. */
static struct ew_cfg build_network(struct inference *in)
{
    const struct ew_cfg *cfg = in->cfg;
    ew_edges arcs = {0};
    for (uint32_t b = 0; b < cfg->block_count; b++)
        ew_edges_add(in->arena, &arcs, 2 * b, 2 * b + 1);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        ew_edges_add(in->arena, &arcs, 2 * cfg->edge[e].src + 1, 2 * cfg->edge[e].dst);
    uint64_t most = ((uint64_t)1 << 61) / arcs.count;
    for (uint32_t arc = 0; arc < arcs.count; arc++) {
        in->block[arc].flow = EW_MIN(in->block[arc].flow, most);
        if (in->cycles->place[arcs.at[arc].src / 2] == EW_NONE) {
            in->block[arc] = guess(0);
            arcs.at[arc].dst = arcs.at[arc].src;
        }
    }
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        if (ew_out_degree(cfg, b) == 0)
            in->block[ew_edges_add(in->arena, &arcs, 2 * b + 1, 2 * cfg->block_count)].flow =
                in->block[b].flow;
    }
    in->block[ew_edges_add(in->arena, &arcs, 2 * cfg->block_count, 0)].flow = in->block[0].flow;
    return ew_cfg_build(in->arena, 2 * cfg->block_count + 1, arcs.at, arcs.count);
}

/* A search tree, forwards from the entry or backwards from the exits, that uses an edge without
 * flow only when no edge with flow is left. */
struct tree {
    ew_ids order;
    uint32_t *edge; /* by block: towards the root; EW_NONE at a root */
};

static uint32_t far_end(const struct ew_cfg *cfg, uint32_t e, bool backwards)
{
    return backwards ? cfg->edge[e].src : cfg->edge[e].dst;
}

static struct tree grow_tree(struct ew_arena *arena, const struct ew_cfg *cfg, const uint64_t *flow,
                             bool backwards)
{
    struct tree tree = {.edge = ew_new_ids(arena, cfg->block_count)};
    bool *reached = EW_NEW(arena, bool, cfg->block_count);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        if ((reached[b] = backwards ? ew_out_degree(cfg, b) == 0 : b == 0))
            EW_PUSH(arena, tree.order, b);
    ew_ids edges[2] = {0}; /* with flow, and without */
    for (size_t done = 0, next[2] = {0};;) {
        for (; done < tree.order.count; done++)
            EW_EACH_LISTED(e, backwards ? cfg->in_start : cfg->out_start,
                           backwards ? cfg->in : cfg->out, tree.order.at[done])
        EW_PUSH(arena, edges[flow[e] == 0], e);
        int list = next[0] == edges[0].count;
        if (next[list] == edges[list].count)
            return tree;
        uint32_t e = edges[list].at[next[list]++], b = far_end(cfg, e, backwards);
        if (!reached[b]) {
            reached[b] = true;
            tree.edge[b] = e;
            EW_PUSH(arena, tree.order, b);
        }
    }
}

/* Adds one unit of flow along the tree between its root and each island: a block that has a count
 * but that no flow from the entry reaches. */
static void carry(struct ew_arena *arena, const struct ew_cfg *cfg, struct tree tree,
                  bool backwards, const uint64_t *islands, struct ew_graph_counts counts)
{
    uint64_t *load = (uint64_t *)ew_copy(arena, islands, cfg->block_count * sizeof *islands);
    for (size_t i = tree.order.count; i-- > 0;) {
        uint32_t b = tree.order.at[i], e = tree.edge[b];
        counts.block[b] += backwards ? load[b] - islands[b] : load[b];
        if (e != EW_NONE) {
            counts.edge[e] += load[b];
            load[far_end(cfg, e, !backwards)] += load[b];
        }
    }
}

static void connect_islands(struct ew_arena *arena, const struct ew_cfg *cfg,
                            struct ew_graph_counts counts)
{
    struct tree from_entry = grow_tree(arena, cfg, counts.edge, false),
                to_exit = grow_tree(arena, cfg, counts.edge, true);
    uint64_t *islands = EW_NEW(arena, uint64_t, cfg->block_count);
    EW_EACH (b, from_entry.order)
        islands[*b] = *b != 0 && counts.block[*b] > 0 && counts.edge[from_entry.edge[*b]] == 0;
    carry(arena, cfg, from_entry, false, islands, counts);
    carry(arena, cfg, to_exit, true, islands, counts);
}

struct ew_evidence ew_no_evidence(struct ew_arena *arena, const struct ew_cfg *cfg)
{
    return (struct ew_evidence){EW_NEW(arena, struct ew_flow_target, cfg->block_count),
                                EW_NEW(arena, struct ew_flow_target, cfg->edge_count)};
}

struct ew_graph_counts ew_infer_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       const struct ew_cycles *cycles, const double *probability,
                                       struct ew_evidence evidence)
{
    struct ew_flow_target *targets =
        EW_NEW(arena, struct ew_flow_target, 2 * (size_t)cfg->block_count + cfg->edge_count + 1);
    struct inference in = {arena, cfg, cycles, probability, targets, targets + cfg->block_count,
                           NULL};
    memcpy(in.block, evidence.block, cfg->block_count * sizeof *targets);
    memcpy(in.edge, evidence.edge, cfg->edge_count * sizeof *targets);
    for (size_t arc = 0; arc < (size_t)cfg->block_count + cfg->edge_count; arc++) {
        targets[arc].more *= GUESSES_FOR_A_PRICE;
        targets[arc].less *= GUESSES_FOR_A_PRICE;
    }
    guess_unknowns(&in);
    struct ew_cfg network = build_network(&in);
    uint64_t *flow = ew_balance(arena, &network, targets);
    struct ew_graph_counts counts = {flow, flow + cfg->block_count};
    connect_islands(arena, cfg, counts);
    return counts;
}

bool ew_counts_obey_flow(const struct ew_cfg *cfg, struct ew_graph_counts counts)
{
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint64_t in = 0, out = 0;
        EW_EACH_IN (e, cfg, b)
            in += counts.edge[e];
        EW_EACH_OUT (e, cfg, b)
            out += counts.edge[e];
        if ((b > 0 && in != counts.block[b]) ||
            (ew_out_degree(cfg, b) > 0 && out != counts.block[b]))
            return false;
    }
    return true;
}
