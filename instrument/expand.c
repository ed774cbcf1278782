#include "instrument/expand.h"

#include "instrument/access.h"
#include "instrument/effects.h"
#include "instrument/increments.h"
#include "instrument/sampling.h"

/* ucontext, Boost.Context, libco, libaco and libtask. */
static const char *const STACK_SWITCHES[] = {"swapcontext",    "setcontext", "jump_fcontext",
                                             "ontop_fcontext", "co_switch",  "acosw",
                                             "taskyield"};

struct expansion {
    struct ew_job *job;
    LLVMValueRef increment, site; /* the two kinds of mark; either may be NULL */
    bool switches_stacks;
};

static bool is_mark(const struct expansion *x, LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && (LLVMGetCalledValue(instruction) == x->increment ||
                                            LLVMGetCalledValue(instruction) == x->site);
}

static void expand_increment(struct ew_job *job, LLVMValueRef mark, LLVMValueRef counters)
{
    ew_build_before(job, mark);
    ew_build_increment(job, counters, LLVMGetOperand(mark, 0), LLVMGetOperand(mark, 1));
    LLVMInstructionEraseFromParent(mark);
}

/* Only in the entry block is an alloca part of the frame, so they go ahead of any split. */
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

static void expand_function(const struct expansion *x, LLVMValueRef function)
{
    static const struct ew_returning none;
    struct ew_arena arena = {0};
    bool migrates = x->switches_stacks || ew_attribute_get(function, EW_UNSPLIT_COROUTINE);
    /* The marks, with a NULL wherever the thread may have changed. */
    ew_values marks = {0};
    bool any = false;
    EW_EACH_BLOCK (block, function) {
        EW_EACH_INSTRUCTION (at, block) {
            any |= is_mark(x, at);
            if (is_mark(x, at))
                EW_PUSH(&arena, marks, at);
            else if (migrates && (ew_is_stopping_call(&none, at) || LLVMIsATerminatorInst(at)))
                EW_PUSH(&arena, marks, NULL);
        }
    }
    LLVMValueRef counters = NULL;
    if (any)
        gather_allocas(x->job, LLVMGetEntryBasicBlock(function));
    if (any && !migrates)
        counters = ew_look_up_counters(x->job, ew_block_start(LLVMGetEntryBasicBlock(function)));
    EW_EACH (mark, marks) {
        counters = !*mark ? NULL : counters ? counters : ew_look_up_counters(x->job, *mark);
        if (*mark)
            (LLVMGetCalledValue(*mark) == x->site ? ew_expand_site_mark
                                                  : expand_increment)(x->job, *mark, counters);
    }
    ew_arena_free(&arena);
}

int ew_expand_increments(struct ew_job *job)
{
    struct expansion x = {job, LLVMGetNamedFunction(job->module, EW_INCREMENT_NAME),
                          ew_site_mark_function(job->module), job->settings.fibers};
    if (!x.increment && !x.site)
        return 0;
    for (size_t i = 0; i < EW_LENGTH(STACK_SWITCHES); i++)
        x.switches_stacks |= LLVMGetNamedFunction(job->module, STACK_SWITCHES[i]) != NULL;
    EW_EACH_FUNCTION (function, job->module)
        expand_function(&x, function);
    if (x.increment)
        LLVMDeleteFunction(x.increment);
    if (x.site)
        LLVMDeleteFunction(x.site);
    ew_effects_admit_counters(job);
    return 0;
}
