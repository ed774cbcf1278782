#include "opt/annotate/guesses.h"

#include "ir/estimate.h"
#include "opt/annotate/expectations.h"
#include "profdata/model/counts.h"

/* What LLVM makes of __builtin_expect. */
static const double UNEXPECTED = 1.0 / 2000;

/* Of all functions with this name; UINT64_MAX if the profile does not know. */
static uint64_t read_entries(const struct ew_guesser *g, const char *name)
{
    struct ew_arena arena = {0};
    ew_records records = ew_lookup_name(&arena, g->lookup, name);
    uint64_t entries = records.count > 0 ? 0 : UINT64_MAX;
    EW_EACH (record, records) {
        struct ew_function old;
        if (ew_record_weight(record) > 0 && ew_function_decode(&arena, record->description, &old))
            entries = ew_add_saturating(
                entries, ew_block_count(&old, ew_function_counts(&arena, &old, record->counts), 0));
    }
    ew_arena_free(&arena);
    return entries == 0 && g->job->settings.is_partly_trained ? UINT64_MAX : entries;
}

static uint64_t entries_of(struct ew_guesser *g, LLVMValueRef callee)
{
    uint32_t *index = ew_map_slot(&g->job->arena, &g->index_of, ew_key_of(callee));
    if (*index >= g->entries.count) {
        *index = (uint32_t)g->entries.count;
        EW_PUSH(&g->job->arena, g->entries, read_entries(g, ew_name_of(callee)));
    }
    return g->entries.at[*index];
}

void ew_guess(struct ew_guesser *guesser, struct ew_profiled_function *profiled)
{
    struct ew_arena *arena = &guesser->job->arena;
    const struct ew_cfg *cfg = &profiled->graph.cfg;
    struct ew_guess *guess = &profiled->match.guess;
    if (guess->most_runs)
        return;
    *guess = (struct ew_guess){ew_ir_estimate(arena, &profiled->graph).probability,
                               EW_NEW(arena, uint64_t, cfg->block_count)};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        int expected = ew_expected_successor(profiled->graph.terminator[b]);
        for (int side = 0; expected >= 0 && ew_out_degree(cfg, b) == 2 && side < 2; side++)
            guess->probability[ew_out_edge(cfg, b, (uint32_t)side)] =
                side == expected ? 1 - UNEXPECTED : UNEXPECTED;
        const struct ew_anchor *anchor = &profiled->fingerprint.function.anchors[b];
        guess->most_runs[b] = UINT64_MAX;
        for (uint32_t i = 0; i < anchor->callee_count; i++) {
            LLVMValueRef call = profiled->fingerprint.calls.at[anchor->first_callee + i];
            uint64_t entries = entries_of(guesser, ew_callee_of(call));
            guess->most_runs[b] = EW_MIN(guess->most_runs[b], entries);
        }
    }
}
