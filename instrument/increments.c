#include "instrument/increments.h"

#include "instrument/effects.h"

static void add_to_counter(struct ew_job *job, uint32_t counter, LLVMValueRef amount)
{
    LLVMValueRef arguments[] = {ew_int(job, 32, counter), amount};
    LLVMTypeRef types[] = {LLVMTypeOf(arguments[0]), LLVMTypeOf(amount)};
    ew_build_call(job, ew_declare_mark(job, EW_INCREMENT_NAME, types, 2), arguments);
}

/* Moves the builder to a place and returns how much each visit there adds. */
static LLVMValueRef go_to_place(struct ew_job *job, const struct ew_ir_graph *graph,
                                struct ew_place place)
{
    if (place.select_edge == EW_NONE) {
        ew_build_before(job, place.before ? place.before : ew_ir_edge_place(graph, place.edge));
        return ew_int(job, 64, 1);
    }
    LLVMValueRef branch = graph->terminator[graph->cfg.edge[place.select_edge].src];
    ew_build_before(job, branch);
    LLVMValueRef taken = LLVMGetCondition(branch);
    if (graph->first_successor[place.select_edge] == 1)
        taken = LLVMBuildNot(job->builder, taken, "");
    return LLVMBuildZExt(job->builder, taken, LLVMInt64TypeInContext(job->context), "");
}

/* The slot is cleared on the way into the loop, and added to memory on each way out. */
static void count_in_register(struct ew_job *job, const struct ew_ir_graph *graph,
                              struct ew_place place, uint32_t counter)
{
    const struct ew_cfg *cfg = &graph->cfg;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(job->context);
    ew_build_before(job, LLVMGetFirstInstruction(graph->block[0]));
    LLVMValueRef slot = LLVMBuildAlloca(job->builder, i64, "");

    LLVMValueRef amount = go_to_place(job, graph, place);
    LLVMValueRef old = LLVMBuildLoad2(job->builder, i64, slot, "");
    LLVMBuildStore(job->builder, LLVMBuildAdd(job->builder, old, amount, ""), slot);

    EW_EACH_IN (e, cfg, place.loop) {
        if (ew_cycle_holds(&graph->cycles, place.loop, cfg->edge[e].src))
            continue;
        ew_build_before(job, graph->terminator[cfg->edge[e].src]);
        LLVMBuildStore(job->builder, ew_int(job, 64, 0), slot);
    }
    for (uint32_t i = 0; i < graph->cycles.size[place.loop]; i++) {
        uint32_t block = ew_cycle_block(&graph->cycles, place.loop, i);
        EW_EACH_OUT (e, cfg, block) {
            if (!ew_leaves_cycle(&graph->cycles, cfg->edge[e]))
                continue;
            ew_build_before(job, ew_ir_edge_place(graph, e));
            add_to_counter(job, counter, LLVMBuildLoad2(job->builder, i64, slot, ""));
        }
    }
}

bool ew_mark_increments(struct ew_job *job, const struct ew_ir_graph *graph,
                        const struct ew_network *network, const uint32_t *counter)
{
    bool uses_slots = false;
    /* Pieces first: code for an edge goes to the very start or end of a block, so each counter
     * that a derivation subtracts is then bumped before those that it adds. */
    for (int edges = 0; edges <= 1; edges++) {
        for (uint32_t arc = 0; arc < network->cfg.edge_count; arc++) {
            struct ew_place place = network->places.at[arc];
            if (counter[arc] == EW_NONE || edges != !place.before)
                continue;
            uses_slots |= place.loop != EW_NONE;
            if (place.loop != EW_NONE)
                count_in_register(job, graph, place, counter[arc]);
            else
                add_to_counter(job, counter[arc], go_to_place(job, graph, place));
        }
    }
    return uses_slots;
}
