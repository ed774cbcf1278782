#include "opt/transform/scan_rewrite.h"

#include "ir/wide.h"
#include "opt/transform/scan_stores.h"
#include "opt/transform/scan_weights.h"
#include "opt/transform/trip_replay.h"

#include <llvm-c/DebugInfo.h>

enum { NEAR_BYTES = 16 };

_Static_assert((int)EW_MOST_LANES <= (int)EW_MOST_TRIPS,
               "a narrow index must not wrap among the lanes");

/* Bytes that lie within a few of each other, and share one check of the page. */
struct stream {
    struct ew_byte anchor;   /* the one that the trip loads first */
    int64_t lowest, highest; /* offsets from the anchor's load */
    LLVMValueRef address;
    LLVMValueRef lanes[2 * NEAR_BYTES + 1]; /* by offset from `lowest` */
};
typedef EW_VECTOR(struct stream) streams;

struct rewriter {
    struct ew_job *job;
    struct ew_arena *arena;
    struct ew_scan *scan;
    struct ew_scan_odds odds;
    streams streams;
    LLVMBasicBlockRef header, again, fallback;
    struct ew_replay now; /* at the first of the trips that the lanes stand for */
};

static int64_t offset_in(const struct stream *stream, const struct ew_byte *byte)
{
    uint64_t loaded = (uint64_t)stream->anchor.address.constant +
                      (stream->anchor.lags ? (uint64_t)stream->anchor.address.step : 0);
    return (int64_t)((uint64_t)byte->address.constant - loaded);
}

static struct stream *find_stream(streams all, const struct ew_byte *byte)
{
    EW_EACH (stream, all)
        if (ew_affine_same_terms(&stream->anchor.address, &byte->address) &&
            offset_in(stream, byte) >= -NEAR_BYTES && offset_in(stream, byte) <= NEAR_BYTES)
            return stream;
    return NULL;
}

static streams find_streams(const struct ew_scan *scan)
{
    streams all = {0};
    EW_EACH (test, scan->tests) {
        for (unsigned i = 0; i < ew_test_byte_count(test); i++) {
            if (!find_stream(all, &test->byte[i]))
                EW_PUSH(scan->trip.arena, all, (struct stream){.anchor = test->byte[i]});
            struct stream *stream = find_stream(all, &test->byte[i]);
            stream->lowest = EW_MIN(stream->lowest, offset_in(stream, &test->byte[i]));
            stream->highest = EW_MAX(stream->highest, offset_in(stream, &test->byte[i]));
        }
    }
    return all;
}

/* The blocks whose branches must pass before the trip is sure to make its loads. What a scan
 * carries over comes from the last trip that it skips, so then the whole of the first must pass. */
static uint32_t count_guarded_blocks(const struct ew_scan *scan, streams all)
{
    uint32_t count =
        scan->carries ? (uint32_t)scan->trip.blocks.count : scan->trip.last_invariant_load;
    EW_EACH (stream, all)
        count = EW_MAX(count, ew_trip_place(&scan->trip, stream->anchor.load));
    return count;
}

static LLVMBasicBlockRef add_block(const struct rewriter *r, const char *name)
{
    return LLVMInsertBasicBlockInContext(r->job->context, r->header, name);
}

static void enter(const struct rewriter *r, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(r->job->builder, block);
}

/* Goes on in a new block if the condition holds. */
static void build_branch(const struct rewriter *r, LLVMValueRef condition, double probability,
                         const char *name, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef next = add_block(r, name);
    ew_set_probabilities(r->job, LLVMBuildCondBr(r->job->builder, condition, next, otherwise),
                         (double[]){probability, 1 - probability});
    enter(r, next);
}

static void build_jump(const struct rewriter *r, LLVMBasicBlockRef target, LLVMValueRef *values)
{
    LLVMBasicBlockRef from = LLVMGetInsertBlock(r->job->builder);
    EW_EACH_PHI (phi, target)
        LLVMAddIncoming(phi, values++, &from, 1);
    LLVMBuildBr(r->job->builder, target);
}

/* Every edge to the header goes to a new block instead, with the phis' operands. */
static LLVMValueRef *build_top(const struct rewriter *r, const struct ew_ir_graph *graph,
                               LLVMBasicBlockRef top)
{
    ew_values phis = {0};
    enter(r, top);
    EW_EACH_PHI (old, r->header) {
        LLVMValueRef phi = LLVMBuildPhi(r->job->builder, LLVMTypeOf(old), "");
        for (unsigned i = 0; i < LLVMCountIncoming(old); i++)
            LLVMAddIncoming(phi, &(LLVMValueRef){LLVMGetIncomingValue(old, i)},
                            &(LLVMBasicBlockRef){LLVMGetIncomingBlock(old, i)}, 1);
        for (unsigned i = LLVMCountIncoming(old); i-- > 0;)
            ew_host_remove_incoming(old, i);
        EW_PUSH(r->arena, phis, phi);
    }
    EW_EACH_IN (e, &graph->cfg, ew_ir_block_id(graph, r->header))
        ew_redirect(graph->block[graph->cfg.edge[e].src], r->header, top);
    return phis.at;
}

static LLVMValueRef *build_phis(const struct rewriter *r, LLVMBasicBlockRef block)
{
    ew_values phis = {0};
    enter(r, block);
    EW_EACH (variable, r->scan->trip.variables)
        EW_PUSH(r->arena, phis, LLVMBuildPhi(r->job->builder, LLVMTypeOf(variable->phi), ""));
    return phis.at;
}

/* The program might never have looked at the value, so it may be poison. */
static LLVMValueRef speculate(struct rewriter *r, LLVMValueRef value)
{
    value = ew_replay_value(&r->now, value);
    return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(r->job->builder, value, "");
}

static LLVMValueRef build_offset(const struct rewriter *r, LLVMValueRef address, int64_t offset)
{
    return ew_build_stepped(r->job, address, ew_int(r->job, 64, 1), offset);
}

static LLVMValueRef narrow_to_byte(const struct rewriter *r, LLVMValueRef value)
{
    return LLVMBuildTruncOrBitCast(r->job->builder, value, LLVMInt8TypeInContext(r->job->context),
                                   "");
}

/* Of a test that is the same in all lanes, or that needs its invariant to be a byte. */
static LLVMValueRef build_precondition(struct rewriter *r, const struct ew_test *test)
{
    LLVMBuilderRef b = r->job->builder;
    if (test->kind == EW_INVARIANT)
        return LLVMBuildICmp(b, test->predicate, speculate(r, test->operand[0]),
                             speculate(r, test->operand[1]), "");
    if (test->kind != EW_VERSUS_INVARIANT || test->extension == EW_NOT_EXTENDED)
        return NULL;
    LLVMValueRef value = speculate(r, test->operand[1]);
    LLVMValueRef extended = LLVMBuildIntCast2(b, narrow_to_byte(r, value), LLVMTypeOf(value),
                                              test->extension == EW_SIGN_EXTENDED, "");
    return LLVMBuildICmp(b, LLVMIntEQ, extended, value, "");
}

static void require(const struct rewriter *r, LLVMValueRef condition, double probability)
{
    if (condition)
        build_branch(r, condition, probability, "scan.check", r->fallback);
}

/* Going backward, the last lane holds the first trip's byte. */
static int64_t first_lane_offset(const struct rewriter *r)
{
    return r->scan->stride < 0 ? 1 - (int64_t)r->scan->lanes : 0;
}

static void build_checks(struct rewriter *r)
{
    struct ew_job *job = r->job;
    const struct ew_scan *scan = r->scan;
    for (uint32_t place = 0, count = count_guarded_blocks(scan, r->streams); place < count;
         place++) {
        EW_EACH_INSTRUCTION (at, scan->trip.blocks.at[place])
            if (LLVMIsALoadInst(at))
                require(r, ew_build_apart(&r->now, at, scan->stores, scan->lanes),
                        EW_NEARLY_ALWAYS);
        require(r, ew_replay_branch(&r->now, place),
                scan->estimate.probability[scan->idle.at[0].edges.at[place]]);
    }
    EW_EACH (index, scan->trip.narrow_indices)
        require(r,
                LLVMBuildICmp(job->builder, index->predicate, speculate(r, index->value),
                              ew_int(job, 32, index->limit), ""),
                EW_NEARLY_ALWAYS);
    EW_EACH (test, scan->tests)
        require(r, build_precondition(r, test), EW_NEARLY_ALWAYS);
    EW_EACH (stream, r->streams) {
        stream->address = ew_replay_value(&r->now, LLVMGetOperand(stream->anchor.load, 0));
        require(r,
                ew_build_within_page(
                    job, build_offset(r, stream->address, stream->lowest + first_lane_offset(r)),
                    (unsigned)(stream->highest - stream->lowest) + r->scan->lanes),
                EW_NEARLY_ALWAYS);
    }
}

static LLVMValueRef build_lanes(const struct rewriter *r, const struct ew_byte *byte)
{
    struct stream *stream = find_stream(r->streams, byte);
    int64_t offset = offset_in(stream, byte);
    LLVMValueRef *lanes = &stream->lanes[offset - stream->lowest];
    if (!*lanes)
        *lanes = ew_build_wide_load(r->job,
                                    build_offset(r, stream->address, offset + first_lane_offset(r)),
                                    r->scan->lanes);
    return *lanes;
}

static LLVMValueRef build_failing_lanes(struct rewriter *r, const struct ew_test *test)
{
    LLVMValueRef lanes = build_lanes(r, &test->byte[0]);
    if (test->kind == EW_IN_CLASS)
        return ew_build_outside_class(r->job, &test->class, lanes);
    LLVMValueRef other =
        test->kind == EW_VERSUS_BYTE
            ? build_lanes(r, &test->byte[1])
            : ew_build_splat(r->job, narrow_to_byte(r, speculate(r, test->operand[1])),
                             r->scan->lanes);
    return LLVMBuildICmp(r->job->builder, ew_negated(test->predicate), lanes, other, "");
}

static LLVMValueRef build_stop_mask(struct rewriter *r)
{
    struct ew_job *job = r->job;
    LLVMValueRef stops = NULL;
    EW_EACH (test, r->scan->tests) {
        if (ew_test_byte_count(test) > 0) {
            LLVMValueRef failing = build_failing_lanes(r, test);
            if (test->waiver.condition) {
                LLVMValueRef applies =
                    LLVMBuildXor(job->builder, speculate(r, test->waiver.condition),
                                 ew_int(job, 1, test->waiver.value), "");
                failing = LLVMBuildAnd(job->builder, failing,
                                       ew_build_splat(job, applies, r->scan->lanes), "");
            }
            stops = stops ? LLVMBuildOr(job->builder, stops, failing, "") : failing;
        }
    }
    if (r->scan->carries) /* the first trip has passed, and a byte that lags is not its own */
        stops = LLVMBuildInsertElement(job->builder, stops, ew_int(job, 1, 0),
                                       ew_int(job, 64, (uint64_t)-first_lane_offset(r)), "");
    return ew_build_lane_mask(job, stops);
}

static LLVMValueRef build_least(const struct rewriter *r, LLVMValueRef a, LLVMValueRef b)
{
    return a && b ? ew_build_intrinsic(r->job, "llvm.umin", (LLVMValueRef[]){a, b}) : a ? a : b;
}

/* For how many trips a bound holds. It is exact up to the number of lanes, and never too high. */
static LLVMValueRef build_trips_within(struct rewriter *r, const struct ew_test *bound)
{
    struct ew_job *job = r->job;
    LLVMBuilderRef b = job->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(job->context);
    LLVMValueRef side[2];
    for (int i = 0; i < 2; i++) {
        side[i] = speculate(r, bound->operand[i]);
        if (LLVMGetTypeKind(LLVMTypeOf(side[i])) == LLVMPointerTypeKind)
            side[i] = LLVMBuildPtrToInt(b, side[i], i64, "");
    }
    bool rises = bound->side[0].step > 0;
    uint64_t step = (uint64_t)(rises ? bound->side[0].step : -bound->side[0].step);
    uint64_t rounding = step - 1 + ew_holds_if_equal(bound->predicate);
    LLVMValueRef trips =
        LLVMBuildZExtOrBitCast(b, LLVMBuildSub(b, side[rises], side[!rises], ""), i64, "");
    if (rounding > 0) {
        trips = build_least(r, trips, ew_int(job, 64, r->scan->lanes * step));
        trips = LLVMBuildUDiv(b, LLVMBuildAdd(b, trips, ew_int(job, 64, rounding), ""),
                              ew_int(job, 64, step), "");
    }
    if (bound->predicate == LLVMIntNE)
        return trips;
    return LLVMBuildSelect(b, LLVMBuildICmp(b, bound->predicate, side[0], side[1], ""), trips,
                           ew_int(job, 64, 0), "");
}

/* `count` is at least 1 if the scan carries anything over. */
static LLVMValueRef *build_after_trips(const struct rewriter *r, LLVMValueRef count)
{
    struct ew_trip *trip = &r->scan->trip;
    LLVMValueRef *values = ew_build_variables(r->job, trip, r->now.variables, count);
    if (!r->scan->carries)
        return values;
    struct ew_replay last = {
        r->job,
        trip,
        ew_build_variables(r->job, trip, values, ew_int(r->job, 64, UINT64_MAX)),
        {0},
        {0}};
    for (size_t i = 0; i < trip->variables.count; i++)
        if (trip->variables.at[i].is_carried)
            values[i] = ew_replay_value(&last, trip->variables.at[i].next);
    EW_EACH (store, r->scan->stores)
        ew_replay_value(&last, *store);
    return values;
}

static void build_direct_exit(const struct rewriter *r, LLVMValueRef bytes)
{
    struct ew_trip *trip = &r->scan->first_exit;
    struct ew_replay exit = {
        r->job, trip, ew_build_variables(r->job, trip, r->now.variables, bytes), {0}, {0}};
    ew_values values = {0};
    EW_EACH_PHI (phi, r->scan->join)
        EW_PUSH(r->arena, values, ew_replay_value(&exit, ew_trip_incoming(trip, phi)));
    build_jump(r, r->scan->join, values.at);
    /* The jump may close an outer loop, whose hints count only if all its latches have them. */
    unsigned hints = ew_metadata_kind(r->job->context, "llvm.loop");
    LLVMSetMetadata(
        LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(r->job->builder)), hints,
        LLVMGetMetadata(LLVMGetBasicBlockTerminator(trip->blocks.at[trip->blocks.count - 1]),
                        hints));
}

static void build_skip(struct rewriter *r)
{
    struct ew_job *job = r->job;
    LLVMBuilderRef b = job->builder;
    const struct ew_scan *scan = r->scan;
    uint64_t stride = scan->stride < 0 ? 1 : (uint64_t)scan->stride;
    LLVMValueRef mask = build_stop_mask(r), all = ew_int(job, 64, r->scan->lanes / stride),
                 room = NULL;
    EW_EACH (test, scan->tests)
        if (test->kind == EW_BOUND)
            room = build_least(r, room, build_trips_within(r, test));

    LLVMBasicBlockRef stop = add_block(r, "scan.stop");
    LLVMValueRef passes = LLVMBuildIsNull(b, mask, "");
    if (room)
        passes = LLVMBuildAnd(b, passes, LLVMBuildICmp(b, LLVMIntUGE, room, all, ""), "");
    build_branch(r, passes, r->odds.all_pass, "scan.next", stop);
    build_jump(r, r->again, build_after_trips(r, all));

    enter(r, stop);
    LLVMValueRef bytes = ew_build_false_lanes(job, mask, scan->stride < 0);
    LLVMValueRef trips = stride > 1 ? LLVMBuildUDiv(b, bytes, ew_int(job, 64, stride), "") : bytes;
    if (scan->join && room) {
        LLVMBasicBlockRef bounded = add_block(r, "scan.bounded");
        build_branch(r, LLVMBuildICmp(b, LLVMIntULT, trips, room, ""), r->odds.exits_directly,
                     "scan.exit", bounded);
        build_direct_exit(r, bytes);
        enter(r, bounded);
        build_jump(r, r->header, build_after_trips(r, room));
    } else if (scan->join) {
        build_direct_exit(r, bytes);
    } else {
        build_jump(r, r->header, build_after_trips(r, build_least(r, trips, room)));
    }
}

void ew_scan_rewrite(struct ew_job *job, const struct ew_ir_graph *graph, struct ew_scan *scan)
{
    struct rewriter r = {.job = job,
                         .arena = scan->trip.arena,
                         .scan = scan,
                         .odds = ew_scan_reweigh(job, graph, scan),
                         .streams = find_streams(scan),
                         .header = scan->trip.blocks.at[0]};
    LLVMSetCurrentDebugLocation2(job->builder,
                                 LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(r.header)));
    LLVMBasicBlockRef top = add_block(&r, "scan.top");
    r.again = add_block(&r, "scan.again");
    r.fallback = add_block(&r, "scan.fallback");
    LLVMValueRef *entering = build_top(&r, graph, top);
    r.now = (struct ew_replay){job, &scan->trip, build_phis(&r, r.again), {0}, {0}};
    enter(&r, top);
    build_jump(&r, r.again, entering);
    enter(&r, r.fallback);
    build_jump(&r, r.header, r.now.variables);
    enter(&r, r.again);
    build_checks(&r);
    build_skip(&r);
}
