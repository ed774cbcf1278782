#include "opt/transform/trip_replay.h"

static LLVMValueRef build_copy(struct ew_replay *replay, LLVMValueRef instruction)
{
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef *operands = EW_NEW(replay->trip->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = ew_replay_value(replay, LLVMGetOperand(instruction, i));
    /* It was read as a sum, and its operands may now share bits. */
    if (LLVMGetInstructionOpcode(instruction) == LLVMOr && LLVMGetIsDisjoint(instruction))
        return LLVMBuildAdd(replay->job->builder, operands[0], operands[1], "");
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i, operands[i]);
    ew_host_drop_assumptions(copy);
    if (LLVMIsALoadInst(copy))
        LLVMSetAlignment(copy, 1);
    LLVMInsertIntoBuilder(replay->job->builder, copy);
    return copy;
}

LLVMValueRef ew_replay_value(struct ew_replay *replay, LLVMValueRef value)
{
    struct ew_trip *trip = replay->trip;
    value = ew_trip_resolve(trip, value);
    const struct ew_variable *variable = ew_trip_variable(trip, value);
    if (variable)
        return replay->variables[variable - trip->variables.at];
    if (ew_trip_place(trip, value) == EW_NONE)
        return value;
    if (!ew_map_has(&replay->copy_of, ew_key_of(value))) {
        LLVMValueRef copy = build_copy(replay, value);
        *ew_map_slot(trip->arena, &replay->copy_of, ew_key_of(value)) =
            (uint32_t)replay->copies.count;
        EW_PUSH(trip->arena, replay->copies, copy);
    }
    return replay->copies.at[ew_map_get(&replay->copy_of, ew_key_of(value))];
}

LLVMValueRef ew_replay_branch(struct ew_replay *replay, uint32_t place)
{
    LLVMBuilderRef b = replay->job->builder;
    const struct ew_trip *trip = replay->trip;
    LLVMValueRef condition = ew_condition_of(trip->blocks.at[place]);
    if (!condition)
        return NULL;
    condition = ew_replay_value(replay, condition);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(trip->blocks.at[place]);
    bool first_keeps = ew_trip_keeps_to(trip, place, 0);
    if (LLVMIsABranchInst(terminator))
        return first_keeps ? condition : LLVMBuildNot(b, condition, "");
    LLVMValueRef differs = ew_int(replay->job, 1, 0); /* from the default */
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (ew_trip_keeps_to(trip, place, i) != first_keeps)
            differs = LLVMBuildOr(
                b, LLVMBuildICmp(b, LLVMIntEQ, condition, ew_host_case_value(terminator, i), ""),
                differs, "");
    return first_keeps ? LLVMBuildNot(b, differs, "") : differs;
}

LLVMValueRef ew_build_stepped(struct ew_job *job, LLVMValueRef value, LLVMValueRef count,
                              int64_t step)
{
    LLVMBuilderRef b = job->builder;
    if (step == 0)
        return value;
    LLVMValueRef distance =
        step == 1 ? count : LLVMBuildMul(b, count, ew_int(job, 64, (uint64_t)step), "");
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return LLVMBuildGEP2(b, LLVMInt8TypeInContext(job->context), value, &distance, 1, "");
    return LLVMBuildAdd(b, value, LLVMBuildTruncOrBitCast(b, distance, LLVMTypeOf(value), ""), "");
}

LLVMValueRef *ew_build_variables(struct ew_job *job, const struct ew_trip *trip,
                                 const LLVMValueRef *variables, LLVMValueRef count)
{
    LLVMValueRef *stepped = EW_NEW(trip->arena, LLVMValueRef, trip->variables.count);
    for (size_t i = 0; i < trip->variables.count; i++)
        stepped[i] = ew_build_stepped(job, variables[i], count, trip->variables.at[i].step);
    return stepped;
}
