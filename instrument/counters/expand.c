#include "instrument/counters/expand.h"

#include "instrument/counters/increments.h"
#include "instrument/counters/lookups.h"
#include "instrument/emit/access.h"
#include "instrument/emit/effects.h"
#include "instrument/emit/value_profile.h"

static void expand_increment(struct ew_job *job, LLVMValueRef mark, LLVMValueRef counters)
{
    ew_build_increment(job, mark, counters, LLVMGetOperand(mark, 0), LLVMGetOperand(mark, 1));
    LLVMInstructionEraseFromParent(mark);
}

/* Moves constant-size allocas to the start of the entry block. A counter lookup may split that
 * block, and an alloca outside it would become a dynamic allocation. */
static void gather_allocas(struct ew_job *job, LLVMBasicBlockRef entry)
{
    LLVMValueRef start = ew_block_start(entry);
    for (LLVMValueRef at = start, next; at; at = next) {
        next = LLVMGetNextInstruction(at);
        if (LLVMIsAAllocaInst(at) && LLVMIsAConstant(LLVMGetOperand(at, 0))) {
            const char *name = ew_format(&job->arena, "%s", ew_name_of(at));
            LLVMInstructionRemoveFromParent(at);
            ew_build_before(job, start);
            LLVMInsertIntoBuilderWithName(job->builder, at, name);
        }
    }
}

static void note_callers(struct ew_job *job, LLVMValueRef mark, struct ew_map *callers)
{
    for (LLVMUseRef use = mark ? LLVMGetFirstUse(mark) : NULL; use; use = LLVMGetNextUse(use))
        ew_map_mark(&job->arena, callers,
                    ew_key_of(LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)))));
}

enum ew_outcome ew_expand_increments(struct ew_job *job)
{
    LLVMValueRef increment = LLVMGetNamedFunction(job->module, EW_INCREMENT_NAME);
    LLVMValueRef site = ew_site_mark_function(job->module);
    if (!increment && !site)
        return EW_UNCHANGED;
    struct ew_lookup_planner planner = {.job = job, .marks = {increment, site}};
    ew_lookup_planner_start(&planner);
    struct ew_map counting = {0};
    note_callers(job, increment, &counting);
    note_callers(job, site, &counting);
    EW_EACH_FUNCTION (function, job->module) {
        if (!ew_map_has(&counting, ew_key_of(function)))
            continue;
        struct ew_arena arena = {0};
        gather_allocas(job, LLVMGetEntryBasicBlock(function));
        ew_counter_uses uses = ew_insert_lookups(&arena, &planner, function);
        EW_EACH (use, uses)
            (LLVMGetCalledValue(use->mark) == site ? ew_expand_site_mark : expand_increment)(
                job, use->mark, use->counters);
        ew_arena_free(&arena);
    }
    if (increment)
        LLVMDeleteFunction(increment);
    if (site)
        LLVMDeleteFunction(site);
    ew_effects_admit_counters(job);
    return EW_CHANGED;
}
