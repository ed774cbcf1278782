#include "opt/match.h"

#include "base/path.h"
#include "profdata/counts.h"
#include "profdata/samples.h"

/* Fewer windows than this could look irregular by chance. */
enum { LEAST_WINDOWS = 8 };

/* 0 if the record is another file's function. */
static unsigned closeness(const struct ew_record *record, const char *unit)
{
    return 2 * ew_path_shared_tail(record->key.unit, unit) + (strcmp(record->key.unit, unit) == 0);
}

static struct ew_graph_counts no_counts(struct ew_arena *arena, const struct ew_cfg *cfg)
{
    return (struct ew_graph_counts){EW_NEW(arena, uint64_t, cfg->block_count),
                                    EW_NEW(arena, uint64_t, cfg->edge_count)};
}

static void add_counts(struct ew_arena *arena, const struct ew_version *version,
                       const uint64_t *probe_counts, struct ew_graph_counts into)
{
    const struct ew_function *old = &version->function;
    struct ew_counts counts = ew_function_counts(arena, old, probe_counts);
    for (uint32_t b = 0; b < old->cfg.block_count; b++)
        into.block[b] = ew_add_saturating(into.block[b], ew_block_count(old, counts, b));
    ew_add_counts(into.edge, counts.edge, old->cfg.edge_count);
}

static void add_samples(struct ew_arena *arena, const struct ew_version *version,
                        struct ew_match *match)
{
    uint32_t site_count = match->function->key.site_count;
    for (uint32_t s = 0; version->record.key.site_count == site_count && s < site_count; s++)
        EW_EACH (bar, version->record.samples[s])
            ew_histogram_add(arena, &match->samples[s], *bar, 1);
}

/* By probe: the block whose branch decides whether it runs, or EW_NONE. */
static uint32_t *find_branches(struct ew_arena *arena, const struct ew_function *function)
{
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
        for (uint32_t steps = 0; branch[p] != EW_NONE && ew_out_degree(cfg, branch[p]) == 1;
             steps++)
            branch[p] = ew_in_degree(cfg, branch[p]) == 1 && steps < 8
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
        EW_EACH (bar, version->record.details->windows) {
            uint64_t probe = bar->value / EW_MISS_LEVELS;
            uint32_t b = probe < version->record.key.probe_count ? branch[probe] : EW_NONE;
            if (b == EW_NONE)
                continue;
            windows[b] += (double)bar->count;
            match->miss_rate[b] +=
                (double)bar->count * ew_level_miss_rate(bar->value % EW_MISS_LEVELS);
        }
    }
    for (uint32_t b = 0; windows && b < block_count; b++)
        match->miss_rate[b] = windows[b] >= LEAST_WINDOWS ? match->miss_rate[b] / windows[b] : 0;
}

struct ew_match ew_match_function(struct ew_arena *arena, struct ew_lookup *lookup,
                                  const struct ew_function *function)
{
    ew_records records = ew_lookup_name(arena, lookup, function->key.name);
    unsigned closest = 1;
    EW_EACH (record, records)
        closest = EW_MAX(closest, closeness(record, function->key.unit));

    struct ew_match match = {.result = EW_UNMATCHED,
                             .function = function,
                             .counts = no_counts(arena, &function->cfg),
                             .samples = EW_NEW(arena, ew_histogram, function->key.site_count)};
    EW_EACH (record, records) {
        struct ew_version version = {.record = *record};
        if (closeness(record, function->key.unit) != closest ||
            record->key.graph_hash != function->key.graph_hash ||
            !ew_function_decode(arena, record->description, &version.function) ||
            version.function.cfg.block_count != function->cfg.block_count ||
            version.function.cfg.edge_count != function->cfg.edge_count)
            continue;
        match.result = EW_EXACT;
        EW_PUSH(arena, match.versions, version);
        add_counts(arena, &version, record->counts, match.counts);
        add_samples(arena, &version, &match);
    }
    find_miss_rates(arena, &match);
    return match;
}

struct ew_graph_counts ew_match_in_context(struct ew_arena *arena, const struct ew_match *match,
                                           const struct ew_chain *prefix)
{
    struct ew_graph_counts counts = no_counts(arena, &match->function->cfg);
    EW_EACH (version, match->versions) {
        const struct ew_context *contexts = version->record.details->contexts.at;
        size_t count = version->record.details->contexts.count, at;
        uint64_t *probe_counts = EW_NEW(arena, uint64_t, version->record.key.probe_count);
        EW_FIRST_WHERE(at, count, ew_compare_chains(&contexts[at], prefix) >= 0);
        for (; at < count && ew_chain_starts_with(&contexts[at].chain, prefix); at++)
            ew_add_counts(probe_counts, contexts[at].counts, version->record.key.probe_count);
        add_counts(arena, version, probe_counts, counts);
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
