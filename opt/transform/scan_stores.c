#include "opt/transform/scan_stores.h"

#include <llvm-c/Target.h>

/* Each store is checked against each load. */
enum { MOST_STORES = 3 };

static bool is_scalar(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind;
}

static bool reads_constant(LLVMValueRef load)
{
    LLVMValueRef base = LLVMGetOperand(load, 0);
    while (LLVMIsAGetElementPtrInst(base) ||
           (LLVMIsAConstantExpr(base) && LLVMGetConstOpcode(base) == LLVMGetElementPtr))
        base = LLVMGetOperand(base, 0);
    return LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base);
}

/* The checks need it before any load may be trusted. */
static bool is_known_on_entry(const struct ew_trip *trip, LLVMValueRef address)
{
    while (ew_trip_place(trip, address) != EW_NONE && LLVMIsAGetElementPtrInst(address) &&
           LLVMGetNumOperands(address) == 2 && LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        address = LLVMGetOperand(address, 0);
    return ew_trip_place(trip, address) == EW_NONE;
}

static bool can_be_checked(struct ew_trip *trip, LLVMValueRef load)
{
    struct ew_affine address;
    return reads_constant(load) ||
           (is_scalar(load) && ew_trip_affine(trip, LLVMGetOperand(load, 0), &address) &&
            address.step >= -1 && address.step <= 1);
}

const char *ew_check_stores(struct ew_trip *trip, ew_values stores)
{
    static const char obstacle[] = "its usual trip stores more than its position";
    EW_EACH (store, stores)
        if (stores.count > MOST_STORES || !is_known_on_entry(trip, LLVMGetOperand(*store, 1)) ||
            !is_scalar(LLVMGetOperand(*store, 0)) ||
            !ew_trip_can_recompute(trip, LLVMGetOperand(*store, 0)))
            return obstacle;
    EW_EACH (block, trip->blocks)
        EW_EACH_INSTRUCTION (at, *block)
            if (stores.count > 0 && LLVMIsALoadInst(at) && !can_be_checked(trip, at))
                return obstacle;
    return NULL;
}

static int64_t size_of(struct ew_job *job, LLVMValueRef value)
{
    return (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(job->module), LLVMTypeOf(value));
}

static LLVMValueRef build_number(struct ew_replay *replay, LLVMValueRef address)
{
    struct ew_job *job = replay->job;
    address = LLVMBuildFreeze(job->builder, ew_replay_value(replay, address), "");
    return LLVMBuildPtrToInt(job->builder, address, LLVMInt64TypeInContext(job->context), "");
}

LLVMValueRef ew_build_apart(struct ew_replay *replay, LLVMValueRef load, ew_values stores,
                            unsigned trips)
{
    struct ew_job *job = replay->job;
    LLVMBuilderRef b = job->builder;
    LLVMValueRef all = NULL;
    if (stores.count == 0 || reads_constant(load))
        return NULL;
    struct ew_trip trip = *replay->trip;
    struct ew_affine address;
    bool stays = ew_trip_affine(&trip, LLVMGetOperand(load, 0), &address) && address.step == 0;
    int64_t reach = stays ? 0 : trips;
    EW_EACH (store, stores) {
        /* They overlap if the load lies less than `before` ahead of the store or `after` past it.
         */
        int64_t before = size_of(job, load) + reach;
        int64_t after = size_of(job, LLVMGetOperand(*store, 0)) + reach;
        LLVMValueRef distance = LLVMBuildSub(b, build_number(replay, LLVMGetOperand(load, 0)),
                                             build_number(replay, LLVMGetOperand(*store, 1)), "");
        LLVMValueRef apart = LLVMBuildICmp(
            b, LLVMIntUGE, LLVMBuildAdd(b, distance, ew_int(job, 64, (uint64_t)before - 1), ""),
            ew_int(job, 64, (uint64_t)(before + after - 1)), "");
        all = all ? LLVMBuildAnd(b, all, apart, "") : apart;
    }
    return all;
}
