#include "instrument/emit/value_profile.h"

#include "base/map.h"
#include "base/os/path.h"
#include "instrument/emit/access.h"
#include "instrument/emit/effects.h"
#include "ir/identity.h"
#include "profdata/abi/samples.h"

/* void (i32 site or probe, and later its group's first counter, i32 kind, i64 value) */
static const char MARK_NAME[] = "__edgewise_site";
enum { PLACE, KIND, VALUE };

LLVMValueRef ew_site_mark_function(LLVMModuleRef module)
{
    return LLVMGetNamedFunction(module, MARK_NAME);
}

static LLVMValueRef build_mark(struct ew_job *job, LLVMValueRef before, uint32_t number,
                               enum ew_site_kind kind, LLVMValueRef value)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(job->context),
                i64 = LLVMInt64TypeInContext(job->context);
    ew_build_before(job, before);
    value = ew_value_kinds[kind].is_function
                ? LLVMBuildPtrToInt(job->builder, value, i64, "")
                : LLVMBuildIntCast2(job->builder, value, i64, false, "");
    return ew_build_call(job, ew_declare_mark(job, MARK_NAME, (LLVMTypeRef[]){i32, i32, i64}, 3),
                         (LLVMValueRef[]){ew_int(job, 32, number), ew_int(job, 32, kind), value});
}

LLVMValueRef ew_mark_site(struct ew_job *job, struct ew_ir_site site, uint32_t number)
{
    return build_mark(job, site.call, number, site.kind, site.value);
}

void ew_mark_pattern_site(struct ew_job *job, LLVMValueRef branch, uint32_t probe)
{
    build_mark(job, branch, probe, EW_BRANCH_SITE, LLVMGetCondition(branch));
}

static uint32_t constant_operand(LLVMValueRef mark, unsigned index)
{
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(mark, index));
}

/* Sanitizers and patchable entries keep data of their own before a function. A program may run a
 * section of its own from the start, as it does `.init`. */
static bool has_room_for_prefix(LLVMValueRef function)
{
    const char *section = LLVMGetSection(function);
    return !LLVMHasPrefixData(function) &&
           (!section || !*section || ew_starts_with(section, ".text")) &&
           !ew_host_has_metadata(function, "func_sanitize") &&
           !ew_host_has_metadata(function, "kcfi_type") &&
           !ew_string_attribute(function, "patchable-function-prefix");
}

/* LLVM aligns the start of the prefix, so its length must keep the function's own alignment. */
static void add_prefix(struct ew_job *job, LLVMValueRef function)
{
    unsigned alignment = EW_MAX(LLVMGetAlignment(function), EW_PREFIX_BYTES);
    size_t count = alignment / sizeof(uint32_t);
    LLVMValueRef *words = EW_NEW(&job->arena, LLVMValueRef, count);
    for (size_t i = 0; i < count - 2; i++)
        words[i] = ew_int(job, 32, 0);
    words[count - 2] = ew_int(job, 32, EW_PREFIX_MAGIC);
    words[count - 1] =
        ew_int(job, 32, ew_target_id(ew_name_of(function), ew_unit_of(&job->arena, function)));
    LLVMSetPrefixData(function, LLVMConstArray2(LLVMTypeOf(words[0]), words, count));
    LLVMSetAlignment(function, EW_MAX(alignment, EW_PREFIX_ALIGNMENT));
}

/* The copies of a value site share a group. Each copy of a pattern site gets its own, or their
 * outcome sequences would interleave. */
static uint32_t find_group(struct ew_job *job, struct ew_notes_writer *notes,
                           struct ew_map *group_of, LLVMValueRef mark)
{
    uint32_t number = constant_operand(mark, PLACE);
    if (!ew_value_kinds[constant_operand(mark, KIND)].is_described)
        return ew_notes_add_pattern_site(notes, number);
    uint32_t *group = ew_map_slot(&job->arena, group_of, number);
    if (*group == EW_NONE)
        *group = ew_notes_add_site(notes, number);
    return *group;
}

void ew_assign_groups(struct ew_job *job, struct ew_notes_writer *notes)
{
    LLVMValueRef marker = ew_site_mark_function(job->module);
    struct ew_map group_of = {0};
    EW_EACH_FUNCTION (function, job->module) {
        if (ew_is_profiled(function) &&
            (!ew_has_local_linkage(function) || ew_has_address_taken(function)) &&
            has_room_for_prefix(function))
            add_prefix(job, function);
        EW_EACH_BLOCK (block, function) {
            for (LLVMValueRef mark = LLVMGetFirstInstruction(block), next; mark; mark = next) {
                next = LLVMGetNextInstruction(mark);
                if (!LLVMIsACallInst(mark) || LLVMGetCalledValue(mark) != marker)
                    continue;
                if (LLVMIsAConstant(LLVMGetOperand(mark, VALUE))) /* nothing to sample */
                    LLVMInstructionEraseFromParent(mark);
                else
                    LLVMSetOperand(mark, PLACE,
                                   ew_int(job, 32, find_group(job, notes, &group_of, mark)));
            }
        }
    }
}

/* Decrements the group's countdown, and returns whether it wrapped. The back end would form this
 * intrinsic from a comparison too, but it reanalyses the whole function each time it does. */
static LLVMValueRef build_tick(struct ew_job *job, LLVMValueRef group)
{
    LLVMBuilderRef builder = job->builder;
    LLVMValueRef one = ew_int(job, 16, 1);
    LLVMValueRef clock = ew_unchecked(job, LLVMBuildLoad2(builder, LLVMTypeOf(one), group, ""));
    LLVMValueRef less =
        ew_build_intrinsic(job, "llvm.usub.with.overflow", (LLVMValueRef[]){clock, one});
    ew_unchecked(job, LLVMBuildStore(builder, LLVMBuildExtractValue(builder, less, 0, ""), group));
    return LLVMBuildExtractValue(builder, less, 1, "");
}

void ew_expand_site_mark(struct ew_job *job, LLVMValueRef mark, LLVMValueRef counters)
{
    LLVMValueRef first = LLVMGetOperand(mark, PLACE), value = LLVMGetOperand(mark, VALUE);
    uint32_t kind = constant_operand(mark, KIND);
    ew_build_before(job, mark);
    LLVMValueRef group =
        LLVMBuildInBoundsGEP2(job->builder, LLVMTypeOf(value), counters, &first, 1, "");
    ew_build_rarely(job, build_tick(job, group), mark);
    if (LLVMIsAZExtInst(value)) /* redo the extension here, off the common path */
        value = LLVMBuildZExt(job->builder, LLVMGetOperand(value, 0), LLVMTypeOf(value), "");
    ew_build_sampler_call(job, ew_value_kinds[kind].sampler, group, value);
    LLVMInstructionEraseFromParent(mark);
}
