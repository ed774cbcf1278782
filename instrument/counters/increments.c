#include "instrument/counters/increments.h"

#include "cfg/counters.h"
#include "instrument/emit/effects.h"

static void add_to_counter(struct ew_job *job, uint32_t counter, LLVMValueRef amount)
{
    LLVMValueRef arguments[] = {ew_int(job, 32, counter), amount};
    LLVMTypeRef types[] = {LLVMTypeOf(arguments[0]), LLVMTypeOf(amount)};
    ew_build_call(job, ew_declare_mark(job, EW_INCREMENT_NAME, types, 2), arguments);
}

/* Moves the builder to `place` and returns the amount to add there: 1, or a branch's condition. */
static LLVMValueRef go_to_place(struct ew_job *job, const struct ew_ir_graph *graph,
                                struct ew_place place, LLVMTypeRef type)
{
    if (place.select_edge == EW_NONE) {
        ew_build_before(job, place.before ? place.before : ew_ir_edge_place(graph, place.edge));
        return LLVMConstInt(type, 1, false);
    }
    LLVMValueRef branch = graph->terminator[graph->cfg.edge[place.select_edge].src];
    ew_build_before(job, branch);
    LLVMValueRef taken = LLVMGetCondition(branch);
    if (graph->first_successor[place.select_edge] == 1)
        taken = LLVMBuildNot(job->builder, taken, "");
    return LLVMBuildZExt(job->builder, taken, type, "");
}

/* Returns a stack slot that is zeroed on entry to the loop and counts the executions of `place`. */
static LLVMValueRef count_in_slot(struct ew_job *job, const struct ew_ir_graph *graph,
                                  uint32_t header, struct ew_place place, LLVMTypeRef type)
{
    ew_build_before(job, LLVMGetFirstInstruction(graph->block[0]));
    LLVMValueRef slot = LLVMBuildAlloca(job->builder, type, "");

    LLVMValueRef amount = go_to_place(job, graph, place, type);
    LLVMValueRef old = LLVMBuildLoad2(job->builder, type, slot, "");
    LLVMBuildStore(job->builder, LLVMBuildNUWAdd(job->builder, old, amount, ""), slot);
    EW_EACH_IN (e, &graph->cfg, header) {
        if (ew_cycle_holds(&graph->cycles, header, graph->cfg.edge[e].src))
            continue;
        ew_build_before(job, graph->terminator[graph->cfg.edge[e].src]);
        LLVMBuildStore(job->builder, LLVMConstNull(type), slot);
    }
    return slot;
}

/* Builds the count of each arc of a body that is counted or that `plan` derives. */
static LLVMValueRef *build_body_counts(struct ew_job *job, struct ew_arena *arena,
                                       const struct ew_cfg *body, const LLVMValueRef *slots,
                                       const ew_flow_plan *plan)
{
    LLVMValueRef *counts = EW_NEW(arena, LLVMValueRef, body->edge_count);
    for (uint32_t arc = 0; arc < body->edge_count; arc++) {
        if (!slots[arc])
            continue;
        LLVMValueRef count =
            LLVMBuildLoad2(job->builder, LLVMGetAllocatedType(slots[arc]), slots[arc], "");
        counts[arc] = LLVMBuildZExt(job->builder, count, LLVMInt64TypeInContext(job->context), "");
    }
    ew_flow_terms terms = {0};
    EW_EACH (step, *plan) {
        LLVMValueRef sum = ew_int(job, 64, 0);
        ew_flow_list_terms(arena, body, *step, &terms);
        EW_EACH (term, terms)
            sum = (term->subtracted ? LLVMBuildSub : LLVMBuildAdd)(job->builder, sum,
                                                                   counts[term->edge], "");
        counts[step->edge] = sum;
    }
    return counts;
}

/* Counts a register loop. At each exit, all subtraction is done before the first store, so a thread
 * that is killed between the stores leaves counts too low, never too high. */
static void count_loop(struct ew_job *job, struct ew_arena *arena, const struct ew_ir_graph *graph,
                       const struct ew_counter_graph *counter_graph,
                       const struct ew_loop_body *body, const uint32_t *counter, LLVMTypeRef type)
{
    const struct ew_cfg *arcs = &body->arcs.cfg;
    bool *wanted = EW_NEW(arena, bool, arcs->edge_count);
    EW_EACH (piece, body->pieces)
        wanted[counter_graph->arcs.places.at[*piece].body_arc] = true;
    struct ew_counters chosen =
        ew_counters_choose(arena, arcs, body->arcs.cost.at, wanted, EW_ANY_TREE);
    LLVMValueRef *slots = EW_NEW(arena, LLVMValueRef, arcs->edge_count);
    for (uint32_t arc = 0; arc < arcs->edge_count; arc++)
        if (chosen.counted[arc])
            slots[arc] = count_in_slot(job, graph, body->header, body->arcs.places.at[arc], type);

    for (uint32_t i = 0; body->pieces.count > 0 && i < graph->cycles.size[body->header]; i++) {
        uint32_t block = ew_cycle_block(&graph->cycles, body->header, i);
        EW_EACH_OUT (e, &graph->cfg, block) {
            if (!ew_leaves_cycle(&graph->cycles, graph->cfg.edge[e]))
                continue;
            ew_build_before(job, ew_ir_edge_place(graph, e));
            const LLVMValueRef *counts = build_body_counts(job, arena, arcs, slots, &chosen.plan);
            EW_EACH (piece, body->pieces)
                add_to_counter(job, counter[*piece],
                               counts[counter_graph->arcs.places.at[*piece].body_arc]);
        }
    }
}

/* Twice as many narrow counts fit in a vector. A loop of one block counts only its trips. */
static LLVMTypeRef slot_type(struct ew_job *job, const struct ew_ir_graph *graph, uint32_t header)
{
    bool is_narrow = graph->cycles.size[header] > 1 &&
                     ew_host_most_trips(job->host, graph->block[header]) <= UINT32_MAX;
    return LLVMIntTypeInContext(job->context, is_narrow ? 32 : 64);
}

void ew_mark_increments(struct ew_job *job, struct ew_arena *arena, const struct ew_ir_graph *graph,
                        const struct ew_counter_graph *counter_graph, const uint32_t *counter)
{
    /* Before any edge is split. */
    LLVMTypeRef *types = EW_NEW(arena, LLVMTypeRef, counter_graph->bodies.count);
    for (size_t i = 0; i < counter_graph->bodies.count; i++)
        types[i] = slot_type(job, graph, counter_graph->bodies.at[i].header);
    /* Mark pieces before edges. An edge's code goes to the very start or end of a block, so each
     * counter that a derivation subtracts is then incremented before those that it adds. */
    for (int edges = 0; edges <= 1; edges++) {
        for (uint32_t arc = 0; arc < counter_graph->arcs.cfg.edge_count; arc++) {
            struct ew_place place = counter_graph->arcs.places.at[arc];
            if (counter[arc] != EW_NONE && place.body == EW_NONE && edges == !place.before)
                add_to_counter(
                    job, counter[arc],
                    go_to_place(job, graph, place, LLVMInt64TypeInContext(job->context)));
        }
    }
    for (size_t i = 0; i < counter_graph->bodies.count; i++)
        count_loop(job, arena, graph, counter_graph, &counter_graph->bodies.at[i], counter,
                   types[i]);
}
