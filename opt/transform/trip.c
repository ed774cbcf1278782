#include "opt/transform/trip.h"

#include <llvm-c/Target.h>

/* Several times what a loop that is unrolled 16 times takes. */
enum { FUEL = 4000 };

/* Of a narrow index: its largest step, and the largest constant that is moved out of its
 * extension. The margin is more than EW_MOST_TRIPS such steps and two such constants. */
enum { MOST_NARROW_STEP = 16, MOST_NARROW_OFFSET = 64, NARROW_MARGIN = 2048 };

uint32_t ew_trip_place(const struct ew_trip *trip, LLVMValueRef value)
{
    LLVMBasicBlockRef block = LLVMIsAInstruction(value) ? LLVMGetInstructionParent(value) : NULL;
    for (uint32_t i = 0; block && i < trip->blocks.count; i++)
        if (trip->blocks.at[i] == block)
            return i;
    return EW_NONE;
}

LLVMValueRef ew_trip_resolve(struct ew_trip *trip, LLVMValueRef value)
{
    while (LLVMIsAPHINode(value)) {
        uint32_t place = ew_trip_place(trip, value);
        if (place == 0 || place == EW_NONE)
            break;
        value = ew_incoming_from(value, trip->blocks.at[place - 1]);
        trip->phis_resolved++;
    }
    return value;
}

const struct ew_variable *ew_trip_variable(const struct ew_trip *trip, LLVMValueRef value)
{
    EW_EACH (variable, trip->variables)
        if (variable->phi == value)
            return variable;
    return NULL;
}

LLVMValueRef ew_condition_of(LLVMBasicBlockRef block)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsASwitchInst(terminator))
        return LLVMGetOperand(terminator, 0);
    return LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator) &&
                   LLVMGetSuccessor(terminator, 0) != LLVMGetSuccessor(terminator, 1)
               ? LLVMGetCondition(terminator)
               : NULL;
}

bool ew_trip_keeps_to(const struct ew_trip *trip, uint32_t place, unsigned successor)
{
    return ew_map_has(&trip->kept_successors, ew_pair_key(place, successor));
}

/* 0 for any type but an integer of up to 64 bits, or a pointer to ordinary memory. */
static unsigned width_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMGetPointerAddressSpace(type) == 0 ? 64 : 0;
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64
               ? LLVMGetIntTypeWidth(type)
               : 0;
}

bool ew_is_arithmetic(LLVMValueRef instruction)
{
    switch (width_of(instruction) ? LLVMGetInstructionOpcode(instruction) : 0) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMGetElementPtr:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMFreeze:
        return true;
    case LLVMCall:
        return ew_calls_intrinsic(instruction) && ew_call_has(instruction, EW_SPECULATABLE);
    default:
        return false;
    }
}

bool ew_is_plain_access(LLVMValueRef access)
{
    return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic &&
           width_of(LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0)) != 0;
}

bool ew_is_plain_load(LLVMValueRef value)
{
    return LLVMIsALoadInst(value) && ew_is_plain_access(value);
}

static bool follows_from_variables(struct ew_trip *trip, LLVMValueRef value, bool may_step)
{
    uint32_t place = ew_trip_place(trip, value);
    const struct ew_variable *variable = ew_trip_variable(trip, value);
    if (place == EW_NONE)
        return true;
    if (variable)
        return !variable->is_carried && (may_step || variable->step == 0);
    if (trip->fuel == 0 || !(ew_is_arithmetic(value) || ew_is_plain_load(value)))
        return false;
    trip->fuel--;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!follows_from_variables(trip, LLVMGetOperand(value, (unsigned)i), may_step))
            return false;
    if (LLVMIsALoadInst(value) && !may_step)
        trip->last_invariant_load = EW_MAX(trip->last_invariant_load, place);
    return true;
}

bool ew_trip_can_recompute(struct ew_trip *trip, LLVMValueRef value)
{
    return follows_from_variables(trip, value, true);
}

/* a + b * factor, as a signed number of `width` bits. */
static int64_t multiply_add(int64_t a, int64_t b, int64_t factor, unsigned width)
{
    unsigned unused = (64 - width) % 64;
    return (int64_t)(((uint64_t)a + (uint64_t)b * (uint64_t)factor) << unused) >> unused;
}

static unsigned find_term(const struct ew_affine *sum, struct ew_term term)
{
    unsigned i = 0;
    while (i < sum->count &&
           (sum->term[i].value != term.value || sum->term[i].extension != term.extension))
        i++;
    return i;
}

static bool add_multiple(struct ew_trip *trip, struct ew_affine *sum, LLVMValueRef value,
                         int64_t factor, unsigned width)
{
    struct ew_affine part;
    if (!ew_trip_affine(trip, value, &part))
        return false;
    sum->constant = multiply_add(sum->constant, part.constant, factor, width);
    sum->step = multiply_add(sum->step, part.step, factor, width);
    for (unsigned p = 0; p < part.count; p++) {
        unsigned i = find_term(sum, part.term[p]);
        if (i >= EW_MOST_TERMS)
            return false;
        if (i == sum->count) {
            sum->term[i] = (struct ew_term){part.term[p].value, part.term[p].extension, 0};
            sum->count++;
        }
        sum->term[i].factor = multiply_add(sum->term[i].factor, part.term[p].factor, factor, width);
        if (sum->term[i].factor == 0)
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the count is above i
            sum->term[i] = sum->term[--sum->count];
    }
    return true;
}

static bool read_address(struct ew_trip *trip, LLVMValueRef address, struct ew_affine *sum)
{
    LLVMTargetDataRef layout =
        LLVMGetModuleDataLayout(LLVMGetGlobalParent(LLVMGetBasicBlockParent(trip->blocks.at[0])));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            sum->constant = multiply_add(sum->constant,
                                         (int64_t)LLVMOffsetOfElement(layout, type, field), 1, 64);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
            return false;
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind ||
            (width_of(index) != 64 && !LLVMIsAConstantInt(index)) ||
            !add_multiple(trip, sum, index, (int64_t)LLVMABISizeOfType(layout, type), 64))
            return false;
    }
    return add_multiple(trip, sum, LLVMGetOperand(address, 0), 1, 64);
}

bool ew_trip_has_narrow_index(const struct ew_trip *trip, struct ew_narrow_index index)
{
    EW_EACH (known, trip->narrow_indices)
        if (known->value == index.value && known->predicate == index.predicate &&
            known->limit == index.limit)
            return true;
    return false;
}

static void note_narrow_index(struct ew_trip *trip, LLVMValueRef value, bool is_signed,
                              int64_t step)
{
    uint32_t least = is_signed ? (uint32_t)INT32_MIN : 0;
    struct ew_narrow_index index =
        step > 0 ? (struct ew_narrow_index){value, is_signed ? LLVMIntSLT : LLVMIntULT,
                                            least - NARROW_MARGIN}
                 : (struct ew_narrow_index){value, is_signed ? LLVMIntSGE : LLVMIntUGE,
                                            least + (uint32_t)(-EW_MOST_TRIPS * step)};
    if (!ew_trip_has_narrow_index(trip, index))
        EW_PUSH(trip->arena, trip->narrow_indices, index);
}

static bool read_extension(struct ew_trip *trip, LLVMValueRef value, struct ew_affine *affine)
{
    LLVMValueRef narrow = LLVMGetOperand(value, 0);
    bool is_signed = LLVMIsASExtInst(value);
    unsigned phis_resolved = trip->phis_resolved;
    if (width_of(narrow) != 32 || !ew_trip_affine(trip, narrow, affine) ||
        trip->phis_resolved != phis_resolved || affine->step == 0 ||
        affine->step > MOST_NARROW_STEP || affine->step < -MOST_NARROW_STEP)
        return false;
    note_narrow_index(trip, narrow, is_signed, affine->step);
    /* So that a[i] and a[i + 1] are seen to be neighbours. */
    if (affine->step > 0 && affine->count == 1 && affine->term[0].factor == 1 &&
        affine->term[0].extension == EW_NOT_EXTENDED && affine->constant >= -MOST_NARROW_OFFSET &&
        affine->constant <= MOST_NARROW_OFFSET)
        affine->term[0].extension = is_signed ? EW_SIGN_EXTENDED : EW_ZERO_EXTENDED;
    else
        *affine = (struct ew_affine){{{value, EW_NOT_EXTENDED, 1}}, 1, 0, affine->step};
    return true;
}

static bool read_operation(struct ew_trip *trip, LLVMValueRef value, struct ew_affine *sum)
{
    unsigned width = width_of(value);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef left = LLVMGetOperand(value, 0);
    LLVMValueRef right = LLVMIsABinaryOperator(value) ? LLVMGetOperand(value, 1) : NULL;
    switch (opcode == LLVMOr && LLVMGetIsDisjoint(value) ? LLVMAdd : opcode) {
    case LLVMAdd:
    case LLVMSub:
        return add_multiple(trip, sum, left, 1, width) &&
               add_multiple(trip, sum, right, opcode == LLVMSub ? -1 : 1, width);
    case LLVMMul:
        return LLVMIsAConstantInt(right) &&
               add_multiple(trip, sum, left, LLVMConstIntGetSExtValue(right), width);
    case LLVMShl:
        return LLVMIsAConstantInt(right) && LLVMConstIntGetZExtValue(right) < width - 1 &&
               add_multiple(trip, sum, left, INT64_C(1) << LLVMConstIntGetZExtValue(right), width);
    case LLVMTrunc:
    case LLVMPtrToInt:
        return add_multiple(trip, sum, left, 1, width);
    case LLVMGetElementPtr:
        return read_address(trip, value, sum);
    case LLVMZExt:
    case LLVMSExt:
        return read_extension(trip, value, sum);
    default:
        return false;
    }
}

/* LLVM 19 moves the constant of a[i + 1] out of the loop, and into the base. */
static bool is_constant_offset(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

bool ew_trip_affine(struct ew_trip *trip, LLVMValueRef value, struct ew_affine *affine)
{
    *affine = (struct ew_affine){0};
    if (trip->fuel == 0 || width_of(value) == 0)
        return false;
    trip->fuel--;
    value = ew_trip_resolve(trip, value);
    if (LLVMIsAConstantInt(value)) {
        affine->constant = LLVMConstIntGetSExtValue(value);
        return true;
    }
    if ((ew_trip_place(trip, value) != EW_NONE || is_constant_offset(value)) &&
        ew_is_arithmetic(value) && read_operation(trip, value, affine))
        return true;
    const struct ew_variable *variable = ew_trip_variable(trip, value);
    *affine =
        (struct ew_affine){{{value, EW_NOT_EXTENDED, 1}}, 1, 0, variable ? variable->step : 0};
    return variable ? !variable->is_carried : follows_from_variables(trip, value, false);
}

bool ew_affine_same_terms(const struct ew_affine *a, const struct ew_affine *b)
{
    for (unsigned i = 0; i < a->count; i++) {
        unsigned j = find_term(b, a->term[i]);
        if (j == b->count || b->term[j].factor != a->term[i].factor)
            return false;
    }
    return a->count == b->count;
}

struct ew_trip ew_trip_read(struct ew_arena *arena, ew_blocks blocks)
{
    /* Until the steps are known, no phi may pass for an invariant. */
    struct ew_trip trial = {.arena = arena, .blocks = blocks, .fuel = FUEL}, trip = trial;
    for (uint32_t place = 0; place < blocks.count; place++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks.at[place]);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (LLVMGetSuccessor(terminator, i) == blocks.at[(place + 1) % blocks.count])
                ew_map_mark(arena, &trip.kept_successors, ew_pair_key(place, i));
    }
    EW_EACH_PHI (phi, blocks.at[0])
        EW_PUSH(arena, trial.variables, (struct ew_variable){.phi = phi, .step = 1});
    EW_EACH_PHI (phi, blocks.at[0]) {
        LLVMValueRef next = ew_trip_resolve(&trial, ew_trip_incoming(&trial, phi));
        struct ew_affine now = {{{phi, EW_NOT_EXTENDED, 1}}, 1, 0, 0}, then = now;
        bool steps = next == phi ||
                     (ew_trip_affine(&trial, next, &then) && ew_affine_same_terms(&now, &then));
        EW_PUSH(arena, trip.variables,
                (struct ew_variable){phi, next, !steps, steps ? then.constant : 0});
    }
    return trip;
}
