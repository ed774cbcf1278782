#include "instrument/sampling.h"

#include "instrument/access.h"
#include "instrument/effects.h"
#include "ir/identity.h"
#include "profdata/samples.h"

/* void (i32 site and later its group's first counter, i32 kind, i64 value) */
static const char MARK_NAME[] = "__edgewise_site";
enum { PLACE, KIND, VALUE };

LLVMValueRef ew_site_mark_function(LLVMModuleRef module)
{
    return LLVMGetNamedFunction(module, MARK_NAME);
}

LLVMValueRef ew_mark_site(struct ew_job *job, struct ew_ir_site site, uint32_t number)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(job->context),
                i64 = LLVMInt64TypeInContext(job->context);
    ew_build_before(job, site.call);
    LLVMValueRef value = site.kind == EW_CALL_SITE
                             ? LLVMBuildPtrToInt(job->builder, site.value, i64, "")
                             : LLVMBuildIntCast2(job->builder, site.value, i64, false, "");
    return ew_build_call(
        job, ew_declare_mark(job, MARK_NAME, (LLVMTypeRef[]){i32, i32, i64}, 3),
        (LLVMValueRef[]){ew_int(job, 32, number), ew_int(job, 32, site.kind), value});
}

static uint32_t constant_operand(LLVMValueRef mark, unsigned index)
{
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(mark, index));
}

static bool may_be_called_indirectly(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!ew_is_call(LLVMGetUser(use)) || LLVMGetCalledValue(LLVMGetUser(use)) != function)
            return true;
    return !ew_has_local_linkage(function);
}

/* Sanitizers and patchable entries keep data of their own before a function. */
static bool has_room_for_prefix(LLVMValueRef function)
{
    static const char patchable[] = "patchable-function-prefix";
    return !LLVMHasPrefixData(function) && LLVMGetAlignment(function) <= EW_PREFIX_BYTES &&
           !ew_host_has_type_prefix(function) &&
           !LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, patchable,
                                          sizeof patchable - 1);
}

static void add_prefix(struct ew_job *job, LLVMValueRef function)
{
    uint32_t id = ew_target_id(ew_name_of(function), ew_unit_of(&job->arena, function));
    LLVMValueRef words[] = {ew_int(job, 32, 0), ew_int(job, 32, 0),
                            ew_int(job, 32, EW_PREFIX_MAGIC), ew_int(job, 32, id)};
    LLVMSetPrefixData(function, LLVMConstArray2(LLVMTypeOf(words[0]), words, EW_LENGTH(words)));
    LLVMSetAlignment(function, EW_PREFIX_ALIGNMENT);
}

void ew_assign_groups(struct ew_job *job, struct ew_notes_draft *notes)
{
    LLVMValueRef marker = ew_site_mark_function(job->module);
    struct ew_map group_of = {0};
    EW_EACH_FUNCTION (function, job->module) {
        if (ew_is_profiled(function) && may_be_called_indirectly(function) &&
            has_room_for_prefix(function))
            add_prefix(job, function);
        EW_EACH_BLOCK (block, function) {
            for (LLVMValueRef mark = LLVMGetFirstInstruction(block), next; mark; mark = next) {
                next = LLVMGetNextInstruction(mark);
                if (!LLVMIsACallInst(mark) || LLVMGetCalledValue(mark) != marker)
                    continue;
                if (LLVMIsAConstant(LLVMGetOperand(mark, VALUE))) { /* this copy needs no guess */
                    LLVMInstructionEraseFromParent(mark);
                    continue;
                }
                uint32_t *group =
                    ew_map_slot(&job->arena, &group_of, constant_operand(mark, PLACE));
                if (*group == EW_NONE)
                    *group = ew_notes_add_group(notes, constant_operand(mark, PLACE));
                LLVMSetOperand(mark, PLACE, ew_int(job, 32, *group));
            }
        }
    }
}

void ew_expand_site_mark(struct ew_job *job, LLVMValueRef mark, LLVMValueRef counters)
{
    LLVMBuilderRef builder = job->builder;
    LLVMValueRef first = LLVMGetOperand(mark, PLACE), value = LLVMGetOperand(mark, VALUE);
    LLVMValueRef step = ew_int(job, 32, EW_CLOCK_STEP);
    ew_build_before(job, mark);
    LLVMValueRef group = LLVMBuildInBoundsGEP2(builder, LLVMTypeOf(value), counters, &first, 1, "");
    LLVMValueRef clock = ew_unchecked(job, LLVMBuildLoad2(builder, LLVMTypeOf(step), group, ""));
    LLVMValueRef wraps = LLVMBuildICmp(builder, LLVMIntULT, clock, step, "");
    ew_unchecked(job, LLVMBuildStore(builder, LLVMBuildSub(builder, clock, step, ""), group));

    ew_build_rarely(job, wraps, mark);
    LLVMValueRef sample =
        ew_declare(job,
                   constant_operand(mark, KIND) == EW_CALL_SITE ? "__edgewise_sample_target"
                                                                : "__edgewise_sample_size",
                   LLVMVoidTypeInContext(job->context),
                   (LLVMTypeRef[]){LLVMTypeOf(group), LLVMTypeOf(value)}, 2);
    LLVMSetFunctionCallConv(sample, LLVMPreserveMostCallConv);
    ew_build_call(job, sample, (LLVMValueRef[]){group, value});
    LLVMInstructionEraseFromParent(mark);
}
