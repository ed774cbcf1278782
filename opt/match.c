#include "opt/match.h"

#include "base/path.h"
#include "profdata/counts.h"

static size_t first_named(const struct ew_profile *profile, const char *name)
{
    size_t low = 0, high = profile->records.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(profile->records.at[middle].key.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* 0 if the record is another file's function. */
static unsigned closeness(const struct ew_record *record, const char *unit)
{
    return 2 * ew_path_shared_tail(record->key.unit, unit) + (strcmp(record->key.unit, unit) == 0);
}

static bool add_counts(struct ew_arena *arena, const struct ew_record *record,
                       const struct ew_cfg *cfg, struct ew_match *match)
{
    struct ew_function function;
    if (!ew_function_decode(arena, record->description, &function) ||
        function.cfg.block_count != cfg->block_count || function.cfg.edge_count != cfg->edge_count)
        return false;
    struct ew_counts counts = ew_function_counts(arena, &function, record->counts);
    for (uint32_t b = 0; b < cfg->block_count; b++)
        match->block[b] = ew_add_saturating(match->block[b], ew_block_count(&function, counts, b));
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        match->edge[e] = ew_add_saturating(match->edge[e], counts.edge[e]);
    if (match->site_count == 0) {
        match->site_count = record->key.site_count;
        match->samples = EW_NEW(arena, ew_histogram, match->site_count);
    }
    for (uint32_t s = 0; match->site_count == record->key.site_count && s < match->site_count; s++)
        EW_EACH (bar, record->samples[s])
            ew_histogram_add(arena, &match->samples[s], *bar, 1);
    return true;
}

struct ew_match ew_match_function(struct ew_arena *arena, const struct ew_profile *profile,
                                  const char *name, const char *unit, const struct ew_cfg *cfg)
{
    const struct ew_record *records = profile->records.at;
    size_t first = first_named(profile, name), end = first;
    unsigned closest = 1;
    for (; end < profile->records.count && strcmp(records[end].key.name, name) == 0; end++)
        closest = EW_MAX(closest, closeness(&records[end], unit));

    struct ew_match match = {.result = EW_UNKNOWN,
                             .block = EW_NEW(arena, uint64_t, cfg->block_count),
                             .edge = EW_NEW(arena, uint64_t, cfg->edge_count)};
    uint64_t graph_hash = ew_graph_hash(arena, cfg);
    for (size_t i = first; i < end; i++) {
        if (closeness(&records[i], unit) != closest)
            continue;
        if (records[i].key.graph_hash == graph_hash && add_counts(arena, &records[i], cfg, &match))
            match.result = EW_MATCHED;
        else if (match.result == EW_UNKNOWN && ew_record_weight(&records[i]) > 0)
            match.result = EW_CHANGED;
    }
    return match;
}
