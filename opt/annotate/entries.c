#include "opt/annotate/entries.h"

#include "opt/match/transfer.h"

/* Samples are seldom further off than this. If the calls say more, the callers are wrong. */
enum { MOST_RAISE = 3 };

static bool is_edited(const struct ew_profiled_function *profiled)
{
    return profiled->match.result == EW_RECOVERED || profiled->is_guessed;
}

/* Block 0 calls every function, and block i + 1 is function i. */
static struct ew_cfg read_call_graph(struct ew_arena *arena, ew_profiled_functions functions,
                                     ew_ids *block_of_call)
{
    struct ew_map node_of = {0};
    ew_edges calls = {0};
    for (uint32_t i = 0; i < functions.count; i++)
        *ew_map_slot(arena, &node_of, ew_key_of(functions.at[i]->graph.function)) = i + 1;
    for (uint32_t i = 0; i < functions.count; i++) {
        ew_edges_add(arena, &calls, 0, i + 1);
        EW_PUSH(arena, *block_of_call, 0);
        EW_EACH (call, functions.at[i]->fingerprint.calls) {
            uint32_t callee = ew_map_get(&node_of, ew_key_of(ew_callee_of(*call)));
            if (callee == EW_NONE)
                continue;
            ew_edges_add(arena, &calls, i + 1, callee);
            EW_PUSH(arena, *block_of_call,
                    ew_ir_block_id(&functions.at[i]->graph, LLVMGetInstructionParent(*call)));
        }
    }
    return ew_cfg_build(arena, (uint32_t)functions.count + 1, calls.at, calls.count);
}

static void settle(struct ew_guesser *guesser, struct ew_profiled_function *profiled,
                   bool is_hot_in_edited_code)
{
    struct ew_arena *arena = &guesser->job->arena;
    struct ew_match *match = &profiled->match;
    uint64_t entries = match->counts.block[0];
    if (match->result == EW_UNMATCHED && is_hot_in_edited_code) {
        ew_guess(guesser, profiled);
        match->counts = ew_guess_counts(arena, match, profiled->calls);
        profiled->is_guessed = true;
    } else if (match->result == EW_EXACT && ew_is_sampled(match) && profiled->calls > entries) {
        match->counts =
            ew_scale_counts(arena, &profiled->graph.cfg, match->counts,
                            EW_MIN(profiled->calls, ew_multiply_saturating(entries, MOST_RAISE)));
    }
}

void ew_settle_entries(struct ew_guesser *guesser, ew_profiled_functions functions,
                       uint64_t hot_count)
{
    bool is_exact = true;
    EW_EACH (each, functions)
        is_exact &= !is_edited(*each) && !ew_is_sampled(&(*each)->match);
    if (is_exact)
        return;
    struct ew_arena arena = {0};
    ew_ids block_of_call = {0};
    struct ew_cfg graph = read_call_graph(&arena, functions, &block_of_call);
    struct ew_dfs dfs = ew_dfs_run(&arena, &graph);
    for (uint32_t i = 1; i < dfs.reached; i++) { /* callers first */
        struct ew_profiled_function *callee = functions.at[dfs.rpo[i] - 1];
        uint64_t from_edited = 0;
        EW_EACH_IN (call, &graph, dfs.rpo[i]) {
            if (graph.edge[call].src == 0)
                continue;
            const struct ew_profiled_function *caller = functions.at[graph.edge[call].src - 1];
            uint64_t runs = caller->match.counts.block[block_of_call.at[call]];
            callee->calls = ew_add_saturating(callee->calls, runs);
            if (is_edited(caller) && !ew_is_sampled(&caller->match))
                from_edited = ew_add_saturating(from_edited, runs);
        }
        settle(guesser, callee, from_edited >= hot_count);
    }
    ew_arena_free(&arena);
}
