#include "opt/transform/scan_unrolled.h"

#include "ir/wide.h"

enum { MOST_EXIT_BLOCKS = 4 };

struct reroller {
    struct ew_arena *arena;
    const struct ew_ir_graph *graph;
    struct ew_scan *scan;
    uint32_t header;
    ew_tests copies;
    ew_ids way_out[EW_VECTOR_BYTES]; /* by copy: edges, from the one that leaves the loop */
};

static bool only_computes(const struct ew_ir_graph *graph, uint32_t b)
{
    EW_EACH_INSTRUCTION (at, graph->block[b])
        if (!LLVMIsAPHINode(at) && !ew_is_arithmetic(at) &&
            !(LLVMIsABranchInst(at) && !LLVMIsConditional(at)))
            return false;
    return !ew_is_header(&graph->cycles, b);
}

static bool follow_exit(struct reroller *r, const struct ew_test *copy, ew_ids *edges)
{
    const struct ew_cfg *cfg = &r->graph->cfg;
    uint32_t b = ew_ir_block_id(r->graph, r->scan->trip.blocks.at[copy->place]);
    EW_EACH_OUT (e, cfg, b)
        if (!ew_cycle_holds(&r->graph->cycles, r->header, cfg->edge[e].dst))
            EW_PUSH(r->arena, *edges, e);
    if (copy->spans_blocks || ew_out_degree(cfg, b) != 2 || edges->count != 1)
        return false;
    while (edges->count < MOST_EXIT_BLOCKS &&
           only_computes(r->graph, b = cfg->edge[edges->at[edges->count - 1]].dst))
        EW_PUSH(r->arena, *edges, ew_out_edge(cfg, b, 0));
    return true;
}

/* The number of edges up to a block; 0 if they do not lead there. */
static size_t distance_to(const struct reroller *r, ew_ids edges, uint32_t b)
{
    for (size_t i = 0; i < edges.count; i++)
        if (r->graph->cfg.edge[edges.at[i]].dst == b)
            return i + 1;
    return 0;
}

/* Also ends each way out there. */
static uint32_t find_join(struct reroller *r)
{
    EW_EACH (e, r->way_out[0]) {
        uint32_t join = r->graph->cfg.edge[*e].dst, reaching = 0;
        for (size_t c = 0; c < r->copies.count; c++)
            reaching += distance_to(r, r->way_out[c], join) > 0;
        if (reaching < r->copies.count)
            continue;
        for (size_t c = 0; c < r->copies.count; c++)
            r->way_out[c].count = distance_to(r, r->way_out[c], join);
        return join;
    }
    return EW_NONE;
}

/* Its steps are those of one byte. */
static struct ew_trip exit_trip(const struct reroller *r, size_t copy)
{
    struct ew_trip trip = r->scan->trip;
    trip.blocks = (ew_blocks){0};
    trip.variables = (ew_variables){0};
    EW_EACH (variable, r->scan->trip.variables)
        EW_PUSH(
            r->arena, trip.variables,
            (struct ew_variable){.phi = variable->phi, .step = variable->step / r->scan->stride});
    for (uint32_t place = 0; place < r->copies.at[copy].place; place++)
        EW_PUSH(r->arena, trip.blocks, r->scan->trip.blocks.at[place]);
    EW_EACH (e, r->way_out[copy])
        EW_PUSH(r->arena, trip.blocks, r->graph->block[r->graph->cfg.edge[*e].src]);
    return trip;
}

/* Whether `b`, of the later trip, is what `a` would be `offset` bytes further on. A load in `a`
 * then reads what the program does. */
static bool is_shifted(struct ew_trip *first, LLVMValueRef a, struct ew_trip *later, LLVMValueRef b,
                       int64_t offset)
{
    struct ew_affine x, y;
    a = ew_trip_resolve(first, a);
    b = ew_trip_resolve(later, b);
    if (LLVMTypeOf(a) != LLVMTypeOf(b))
        return false;
    if (ew_trip_affine(first, a, &x) && ew_trip_affine(later, b, &y))
        return ew_affine_is(&y, &x, (int64_t)((uint64_t)x.step * (uint64_t)offset));
    if (ew_trip_place(first, a) == EW_NONE || ew_trip_place(later, b) == EW_NONE)
        return a == b;
    if (first->fuel == 0 || !(ew_is_arithmetic(a) || ew_is_plain_load(a)) ||
        !ew_host_same_operation(a, b) ||
        (LLVMGetInstructionOpcode(a) == LLVMOr && LLVMGetIsDisjoint(a) != LLVMGetIsDisjoint(b)))
        return false;
    first->fuel--;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(a); i++)
        if (!is_shifted(first, LLVMGetOperand(a, i), later, LLVMGetOperand(b, i), offset))
            return false;
    return true;
}

/* By block: whether the join leads there without entering the loop again. */
static bool *reach_from(const struct reroller *r, uint32_t join)
{
    const struct ew_cfg *cfg = &r->graph->cfg;
    bool *reached = EW_NEW(r->arena, bool, cfg->block_count);
    ew_ids work = {0};
    EW_PUSH(r->arena, work, join);
    while (work.count > 0) {
        uint32_t b = work.at[--work.count];
        if (b == r->header || reached[b])
            continue;
        reached[b] = true;
        EW_EACH_OUT (e, cfg, b)
            EW_PUSH(r->arena, work, cfg->edge[e].dst);
    }
    return reached;
}

static bool is_used_in(const struct ew_ir_graph *graph, LLVMValueRef value, const bool *blocks)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user) && blocks[ew_ir_block_id(graph, LLVMGetInstructionParent(user))])
            return true;
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == value &&
                blocks[ew_ir_block_id(graph, LLVMGetIncomingBlock(user, i))])
                return true;
    }
    return false;
}

/* The new way to the join passes none of the trip's blocks. */
static bool can_bypass(const struct reroller *r, const struct ew_trip *trip, const bool *after_join)
{
    EW_EACH (block, trip->blocks) {
        if (after_join[ew_ir_block_id(r->graph, *block)])
            return false;
        EW_EACH_INSTRUCTION (at, *block)
            if (is_used_in(r->graph, at, after_join))
                return false;
    }
    /* The scan has checked only what its tests rest on. */
    return trip->narrow_indices.count == r->scan->trip.narrow_indices.count &&
           trip->last_invariant_load == r->scan->trip.last_invariant_load;
}

static void note_exit(const struct reroller *r, size_t copy)
{
    struct ew_route route = {.probability = 1};
    for (uint32_t place = 0; place < r->copies.at[copy].place; place++)
        EW_PUSH(r->arena, route.edges, r->scan->idle.at[0].edges.at[place]);
    EW_PUSH(r->arena, route.edges, r->way_out[copy].at[0]);
    EW_EACH (e, route.edges)
        route.probability *= r->scan->estimate.probability[*e];
    EW_PUSH(r->arena, r->scan->exits, route);
}

static void find_common_exit(struct reroller *r)
{
    struct ew_scan *scan = r->scan;
    EW_EACH (variable, scan->trip.variables)
        if (variable->step % scan->stride != 0)
            return;
    for (size_t c = 0; c < r->copies.count; c++)
        if ((c > 0 && r->copies.at[c].place == r->copies.at[c - 1].place) ||
            !follow_exit(r, &r->copies.at[c], &r->way_out[c]))
            return;
    uint32_t join = find_join(r);
    if (join == EW_NONE)
        return;
    const bool *after_join = reach_from(r, join);
    struct ew_trip first = exit_trip(r, 0);
    for (size_t c = 1; c < r->copies.count; c++) {
        struct ew_trip later = exit_trip(r, c);
        EW_EACH_PHI (phi, r->graph->block[join])
            if (!is_shifted(&first, ew_trip_incoming(&first, phi), &later,
                            ew_trip_incoming(&later, phi), (int64_t)c))
                return;
        if (!can_bypass(r, &later, after_join))
            return;
    }
    if (!can_bypass(r, &first, after_join))
        return;
    scan->join = r->graph->block[join];
    scan->first_exit = first;
    for (size_t c = 0; c < r->copies.count; c++)
        note_exit(r, c);
}

const char *ew_scan_reroll(const struct ew_ir_graph *graph, struct ew_scan *scan)
{
    static const char uneven[] = "it does not test every byte that it steps over alike";
    struct reroller r = {.arena = scan->trip.arena,
                         .graph = graph,
                         .scan = scan,
                         .header = ew_ir_block_id(graph, scan->trip.blocks.at[0])};
    ew_tests kept = {0};
    EW_EACH (test, scan->tests) {
        if (ew_test_byte_count(test) == 0 || r.copies.count == 0)
            EW_PUSH(r.arena, kept, *test);
        if (ew_test_byte_count(test) == 0)
            continue;
        EW_PUSH(r.arena, r.copies, *test);
        if (!ew_tests_match(test, &r.copies.at[0], (int64_t)r.copies.count - 1) ||
            !ew_classes_equal(&test->class, &r.copies.at[0].class))
            return uneven;
    }
    if (scan->carries || scan->stride < 2 || (int)r.copies.count != scan->stride ||
        EW_VECTOR_BYTES % scan->stride != 0)
        return uneven;
    scan->tests = kept;
    find_common_exit(&r);
    return NULL;
}
