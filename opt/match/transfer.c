#include "opt/match/transfer.h"

#include "cfg/frequency.h"
#include "profdata/abi/samples.h"
#include "profdata/model/counts.h"

/* With fewer sampled windows than this, a branch could look unpredictable by chance. */
enum { LEAST_WINDOWS = 4 };

/* The costs, in inference, of changing a recorded count. An edit seldom changes how often a
 * function is called. */
enum { SAME_BLOCK_PRICE = 24, CHANGED_BLOCK_PRICE = 8, EDGE_PRICE = 4, ENTRY_PRICE = 1000 };

/* The costs of what is only likely for new blocks: that they call a function no more often than it
 * used to run, and that a rewritten loop runs as often as before. */
enum { CALLEE_PRICE = 1, LOOP_PRICE = 2 };

/* A function that keeps less of its work was rewritten. Its new code is then no special case, and
 * blocks without calls are paired mostly by chance. */
static const double LEAST_KEPT = 0.4;

static struct ew_graph_counts no_counts(struct ew_arena *arena, const struct ew_cfg *cfg)
{
    return (struct ew_graph_counts){EW_NEW(arena, uint64_t, cfg->block_count),
                                    EW_NEW(arena, uint64_t, cfg->edge_count)};
}

static uint32_t new_block(const struct ew_version *version, uint32_t old)
{
    return version->alignment.new_of ? version->alignment.new_of[old] : old;
}

/* An edge is matched by its two ends. If neither edge of an unchanged two-way branch matches that
 * way, they are matched by successor position. */
static void add_edge_evidence(struct ew_arena *arena, const struct ew_version *version,
                              const struct ew_function *new, struct ew_counts counts,
                              struct ew_flow_target *targets)
{
    const struct ew_function *old = &version->function;
    const uint32_t *old_of = version->alignment.old_of;
    struct ew_map edge_between = {0};
    for (uint32_t e = 0; e < old->cfg.edge_count; e++)
        *ew_map_slot(arena, &edge_between,
                     ew_pair_key(old->cfg.edge[e].src, old->cfg.edge[e].dst)) = e;
    for (uint32_t b = 0; b < new->cfg.block_count; b++) {
        uint32_t partner = old_of[b], degree = ew_out_degree(&new->cfg, b), known = 0;
        if (partner == EW_NONE)
            continue;
        EW_EACH_OUT (e, &new->cfg, b) {
            uint32_t same =
                ew_map_get(&edge_between, ew_pair_key(partner, old_of[new->cfg.edge[e].dst]));
            if (same != EW_NONE)
                targets[e] = (struct ew_flow_target){counts.edge[same], EDGE_PRICE, EDGE_PRICE};
            known += same != EW_NONE;
        }
        if (known > 0 || degree != 2 || ew_out_degree(&old->cfg, partner) != 2 ||
            old->anchors[partner].body != new->anchors[b].body)
            continue;
        for (uint32_t side = 0; side < 2; side++)
            targets[ew_out_edge(&new->cfg, b, side)] = (struct ew_flow_target){
                counts.edge[ew_out_edge(&old->cfg, partner, side)], EDGE_PRICE, EDGE_PRICE};
    }
}

/* Static probabilities, biased against new blocks: where a branch leads both to new code and to
 * old, the new code is usually a special case. */
static double *guess_probabilities(struct ew_arena *arena, const struct ew_match *match,
                                   const struct ew_version *version)
{
    static const double NEW_CODE_WEIGHT = 0.05;
    const struct ew_cfg *cfg = &match->function->cfg;
    double *probability =
        (double *)ew_copy(arena, match->guess.probability, cfg->edge_count * sizeof *probability);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        double total = 0;
        bool may_exit = false;
        EW_EACH_OUT (e, cfg, b)
            may_exit |= ew_leaves_cycle(match->cycles, cfg->edge[e]);
        EW_EACH_OUT (e, cfg, b) {
            uint32_t dst = cfg->edge[e].dst;
            bool is_new = version->alignment.old_of[dst] == EW_NONE && ew_in_degree(cfg, dst) == 1;
            total += probability[e] *= is_new && !may_exit ? NEW_CODE_WEIGHT : 1;
        }
        EW_EACH_OUT (e, cfg, b)
            probability[e] /= total;
    }
    return probability;
}

/* Infers the counts, and again if a block without evidence would outrun its callees. */
static struct ew_graph_counts infer(struct ew_arena *arena, const struct ew_match *match,
                                    const double *probability, struct ew_evidence evidence)
{
    const struct ew_cfg *cfg = &match->function->cfg;
    struct ew_graph_counts counts =
        ew_infer_counts(arena, cfg, match->cycles, probability, evidence);
    bool outruns = false;
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint64_t most = match->guess.most_runs[b];
        if (evidence.block[b].more == 0 && counts.block[b] > most) {
            evidence.block[b] = (struct ew_flow_target){most, CALLEE_PRICE, 0};
            outruns = true;
        }
    }
    return outruns ? ew_infer_counts(arena, cfg, match->cycles, probability, evidence) : counts;
}

/* If the hottest loop was rewritten, the new code's hottest loop is taken to do its work. */
static void add_loop_evidence(struct ew_arena *arena, const struct ew_match *match,
                              const struct ew_version *version, struct ew_counts counts,
                              const double *probability, struct ew_evidence evidence)
{
    const struct ew_function *old = &version->function;
    uint64_t hottest[2] = {0}; /* of the old blocks that are lost, and of those that are kept */
    for (uint32_t b = 0; b < old->cfg.block_count; b++) {
        uint64_t *its = &hottest[new_block(version, b) != EW_NONE];
        *its = EW_MAX(*its, ew_block_count(old, counts, b));
    }
    if (hottest[0] / 2 <= hottest[1])
        return;
    const struct ew_cfg *cfg = &match->function->cfg;
    const double *frequency = ew_frequency_find(arena, cfg, match->cycles, probability);
    uint32_t best = 0;
    for (uint32_t b = 1; b < cfg->block_count; b++)
        if (version->alignment.old_of[b] == EW_NONE && match->cycles->innermost[b] != EW_NONE &&
            (best == 0 || frequency[b] > frequency[best]))
            best = b;
    if (best != 0)
        evidence.block[best] = (struct ew_flow_target){hottest[0], LOOP_PRICE, LOOP_PRICE};
}

static struct ew_graph_counts recover(struct ew_arena *arena, const struct ew_match *match,
                                      const struct ew_version *version, struct ew_counts counts,
                                      bool is_rewritten)
{
    const struct ew_function *old = &version->function, *new = match->function;
    struct ew_evidence evidence = ew_no_evidence(arena, &new->cfg);
    for (uint32_t b = 1; b < new->cfg.block_count; b++) {
        uint32_t partner = version->alignment.old_of[b];
        if (partner == EW_NONE || (is_rewritten && new->anchors[b].callee_count == 0))
            continue;
        uint32_t price =
            new->anchors[b].body != 0 && old->anchors[partner].body == new->anchors[b].body
                ? SAME_BLOCK_PRICE
                : CHANGED_BLOCK_PRICE;
        evidence.block[b] =
            (struct ew_flow_target){ew_block_count(old, counts, partner), price, price};
    }
    evidence.block[0] =
        (struct ew_flow_target){ew_block_count(old, counts, 0), ENTRY_PRICE, ENTRY_PRICE};
    if (!is_rewritten)
        add_edge_evidence(arena, version, new, counts, evidence.edge);
    const double *probability =
        is_rewritten ? match->guess.probability : guess_probabilities(arena, match, version);
    add_loop_evidence(arena, match, version, counts, probability, evidence);
    return infer(arena, match, probability, evidence);
}

struct ew_graph_counts ew_guess_counts(struct ew_arena *arena, const struct ew_match *match,
                                       uint64_t entries)
{
    struct ew_evidence evidence = ew_no_evidence(arena, &match->function->cfg);
    evidence.block[0] = (struct ew_flow_target){entries, ENTRY_PRICE, ENTRY_PRICE};
    return infer(arena, match, match->guess.probability, evidence);
}

/* Adds a version's counts to `into`. Returns the share of them that lies in aligned blocks. */
static double add_counts(const struct ew_match *match, const struct ew_version *version,
                         const uint64_t *probe_counts, struct ew_graph_counts into)
{
    const struct ew_function *old = &version->function;
    struct ew_arena scratch = {0};
    struct ew_counts counts = ew_function_counts(&scratch, old, probe_counts);
    struct ew_graph_counts new = {EW_NEW(&scratch, uint64_t, old->cfg.block_count), counts.edge};
    double kept = 0, all = 0;
    for (uint32_t b = 0; b < old->cfg.block_count; b++) {
        new.block[b] = ew_block_count(old, counts, b);
        double work = b == 0 || old->anchors[b].body != 0 ? (double)new.block[b] : 0;
        all += work;
        kept += new_block(version, b) == EW_NONE ? 0 : work;
    }
    if (version->alignment.old_of)
        new = recover(&scratch, match, version, counts, kept < LEAST_KEPT * all);
    ew_add_counts(into.block, new.block, match->function->cfg.block_count);
    ew_add_counts(into.edge, new.edge, match->function->cfg.edge_count);
    ew_arena_free(&scratch);
    return all > 0 ? kept / all : 1;
}

/* A site is identified by its block, its kind, and its ordinal among that block's sites of the
 * kind. */
static uint64_t site_key(struct ew_arena *arena, struct ew_map *seen, uint32_t block,
                         enum ew_site_kind kind)
{
    uint32_t earlier = ++*ew_map_slot(arena, seen, ew_pair_key(block, kind));
    return ew_pair_key(block, EW_VALUE_KIND_COUNT * earlier + kind);
}

static void add_samples(struct ew_arena *arena, struct ew_match *match,
                        const struct ew_version *version)
{
    const struct ew_function *old = &version->function, *new = match->function;
    struct ew_map site_of = {0}, seen[2] = {0};
    for (uint32_t s = 0; s < new->key.site_count; s++)
        *ew_map_slot(arena, &site_of,
                     site_key(arena, &seen[0], new->sites[s].block, new->sites[s].kind)) = s;
    for (uint32_t s = 0; s < old->key.site_count; s++) {
        uint32_t site =
            ew_map_get(&site_of, site_key(arena, &seen[1], new_block(version, old->sites[s].block),
                                          old->sites[s].kind));
        if (site != EW_NONE)
            EW_EACH (bin, version->record.samples[s])
                ew_histogram_add(arena, &match->samples[site], *bin, 1);
    }
}

/* By probe: the block whose branch decides whether it runs, or EW_NONE. */
static uint32_t *find_branches(struct ew_arena *arena, const struct ew_function *function)
{
    enum { MOST_STEPS = 8 };
    const struct ew_cfg *cfg = &function->cfg;
    uint32_t *branch = ew_new_ids(arena, function->key.probe_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        struct ew_edge edge = cfg->edge[e];
        uint32_t probe = function->stretches.at[function->blocks[edge.dst].first_stretch].probe;
        if (probe != EW_NONE && ew_in_degree(cfg, edge.dst) == 1)
            branch[probe] = edge.src;
        if (function->edges[e].probe != EW_NONE)
            branch[function->edges[e].probe] = edge.src;
    }
    for (uint32_t p = 0; p < function->key.probe_count; p++)
        for (int steps = 0; branch[p] != EW_NONE && ew_out_degree(cfg, branch[p]) == 1; steps++)
            branch[p] = ew_in_degree(cfg, branch[p]) == 1 && steps < MOST_STEPS
                            ? cfg->edge[ew_in_edge(cfg, branch[p], 0)].src
                            : EW_NONE;
    return branch;
}

static void find_miss_rates(struct ew_arena *arena, struct ew_match *match)
{
    uint32_t block_count = match->function->cfg.block_count;
    double *windows = NULL;
    EW_EACH (version, match->versions) {
        if (version->record.details->windows.count == 0)
            continue;
        if (!windows) {
            windows = EW_NEW(arena, double, block_count);
            match->miss_rate = EW_NEW(arena, double, block_count);
        }
        const uint32_t *branch = find_branches(arena, &version->function);
        EW_EACH (bin, version->record.details->windows) {
            uint64_t probe = bin->value / EW_MISS_LEVELS;
            uint32_t b = probe < version->record.key.probe_count ? branch[probe] : EW_NONE;
            if (b == EW_NONE || (b = new_block(version, b)) == EW_NONE)
                continue;
            windows[b] += (double)bin->count;
            match->miss_rate[b] +=
                (double)bin->count * ew_level_miss_rate(bin->value % EW_MISS_LEVELS);
        }
    }
    for (uint32_t b = 0; windows && b < block_count; b++)
        match->miss_rate[b] = windows[b] >= LEAST_WINDOWS ? match->miss_rate[b] / windows[b] : 0;
}

void ew_transfer(struct ew_arena *arena, struct ew_match *match)
{
    match->counts = no_counts(arena, &match->function->cfg);
    match->samples = EW_NEW(arena, ew_histogram, match->function->key.site_count);
    EW_EACH (version, match->versions) {
        version->kept = 1;
        if (ew_record_weight(&version->record) == 0)
            continue;
        version->kept = add_counts(match, version, version->record.counts, match->counts);
        add_samples(arena, match, version);
    }
    find_miss_rates(arena, match);
}

struct ew_graph_counts ew_transfer_context(struct ew_arena *arena, const struct ew_match *match,
                                           const struct ew_inline_stack *prefix)
{
    struct ew_graph_counts counts = no_counts(arena, &match->function->cfg);
    EW_EACH (version, match->versions) {
        const struct ew_context *contexts = version->record.details->contexts.at;
        size_t count = version->record.details->contexts.count, at;
        uint64_t *probe_counts = EW_NEW(arena, uint64_t, version->record.key.probe_count);
        EW_FIRST_WHERE(at, count, ew_compare_inline_stacks(&contexts[at], prefix) >= 0);
        for (; at < count && ew_inline_stack_starts_with(&contexts[at].stack, prefix); at++)
            ew_add_counts(probe_counts, contexts[at].counts, version->record.key.probe_count);
        add_counts(match, version, probe_counts, counts);
    }
    return counts;
}

struct ew_graph_counts ew_scale_counts(struct ew_arena *arena, const struct ew_cfg *cfg,
                                       struct ew_graph_counts counts, uint64_t entries)
{
    struct ew_graph_counts scaled = no_counts(arena, cfg);
    double factor = counts.block[0] ? (double)entries / (double)counts.block[0] : 0;
    for (uint32_t b = 0; b < cfg->block_count; b++)
        scaled.block[b] = ew_round_count(factor * (double)counts.block[b]);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        scaled.edge[e] = ew_round_count(factor * (double)counts.edge[e]);
    return scaled;
}
