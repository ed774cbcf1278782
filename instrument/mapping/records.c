#include "instrument/mapping/records.h"

#include "base/os/path.h"
#include "base/text/text.h"
#include "ir/identity.h"
#include "profdata/llvm/coverage_mapping.h"
#include "profdata/llvm/profile.h"

static const char INCREMENT[] = "llvm.instrprof.increment",
                  STEP[] = "llvm.instrprof.increment.step";
enum { NAME_OPERAND = 0, COUNTER_OPERAND = 3, STEP_OPERAND = 4 };
enum { HASH_FIELD = 0, MAPPING_FIELD = 4, FILE_NAMES_FIELD = 1 };

static struct ew_bytes bytes_of(struct ew_job *job, LLVMValueRef array)
{
    size_t size_bytes = 0;
    const char *data = LLVMIsAConstantDataArray(array) ? LLVMGetAsString(array, &size_bytes) : "";
    return (struct ew_bytes){(const uint8_t *)ew_copy(&job->arena, data, size_bytes), size_bytes};
}

static LLVMValueRef field_of(LLVMValueRef global, unsigned field)
{
    return LLVMGetAggregateElement(LLVMGetInitializer(global), field);
}

static bool is_record(LLVMValueRef global)
{
    return ew_starts_with(ew_name_of(global), "__covrec_");
}

static bool is_clangs(LLVMValueRef global)
{
    return is_record(global) || ew_starts_with(ew_name_of(global), "__llvm_coverage_");
}

static LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

/* For `c ? 4 : 5` clang makes no branch, and adds the condition to a counter. */
static void branch_on_steps(struct ew_job *job)
{
    LLVMValueRef step = LLVMGetNamedFunction(job->module, STEP);
    for (LLVMUseRef use; step && (use = LLVMGetFirstUse(step));) {
        LLVMValueRef call = LLVMGetUser(use), amount = LLVMGetOperand(call, STEP_OPERAND);
        LLVMValueRef condition = LLVMIsAZExtInst(amount) ? LLVMGetOperand(amount, 0)
                                                         : ew_int(job, 1, !LLVMIsNull(amount));
        LLVMValueRef arguments[STEP_OPERAND];
        for (unsigned i = 0; i < STEP_OPERAND; i++)
            arguments[i] = LLVMGetOperand(call, i);
        LLVMBasicBlockRef arms[2]; /* that for false is empty, but its region needs a point */
        ew_host_insert_if_else(condition, call, arms);
        ew_build_before(job, LLVMGetBasicBlockTerminator(arms[0]));
        ew_build_call(
            job,
            LLVMGetIntrinsicDeclaration(
                job->module, LLVMLookupIntrinsicID(INCREMENT, strlen(INCREMENT)), NULL, 0),
            arguments);
        LLVMInstructionEraseFromParent(call);
        if (LLVMIsAZExtInst(amount) && !LLVMGetFirstUse(amount))
            LLVMInstructionEraseFromParent(amount);
    }
    if (step)
        LLVMDeleteFunction(step);
}

/* A static function's name starts with its file. */
static const char *symbol_of(struct ew_bytes name)
{
    const char *text = (const char *)name.data, *colon = strrchr(text, ':');
    return colon ? colon + 1 : text;
}

static void match_records(struct ew_job *job, struct ew_mapping_records *records,
                          const struct ew_map by_hash[2])
{
    LLVMValueRef increment = LLVMGetNamedFunction(job->module, INCREMENT);
    for (LLVMUseRef use = increment ? LLVMGetFirstUse(increment) : NULL; use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (ew_map_has(&records->by_function, ew_key_of(function_of(call))))
            continue;
        struct ew_bytes name =
            bytes_of(job, LLVMGetInitializer(LLVMGetOperand(call, NAME_OPERAND)));
        *ew_map_slot(&job->arena, &records->by_function, ew_key_of(function_of(call))) =
            ew_map_get(&by_hash[true], ew_llvm_name_hash(name));
    }
    LLVMValueRef names = LLVMGetNamedGlobal(job->module, "__llvm_coverage_names");
    for (int i = 0; names && i < LLVMGetNumOperands(LLVMGetInitializer(names)); i++) {
        struct ew_bytes name = bytes_of(job, LLVMGetInitializer(field_of(names, (unsigned)i)));
        uint32_t record = ew_map_get(&by_hash[false], ew_llvm_name_hash(name));
        if (record < records->mappings.count)
            EW_PUSH(&job->arena, records->unemitted,
                    (struct ew_unemitted){symbol_of(name), records->mappings.at[record]});
    }
}

int ew_mapping_records_take(struct ew_job *job, struct ew_mapping_records *records)
{
    LLVMValueRef files = LLVMGetNamedGlobal(job->module, "__llvm_coverage_mapping");
    if (files &&
        !ew_llvm_read_file_names(&job->arena, bytes_of(job, field_of(files, FILE_NAMES_FIELD)),
                                 &records->files))
        return ew_fail(&job->error, "cannot read this clang's coverage mapping; build Edgewise "
                                    "again for it");
    if (!ew_has_module_flag(job->module, "EnableValueProfiling") &&
        LLVMGetFirstFunction(job->module))
        ew_warn("%s: this IR was made without --coverage, so it is not counted; pass --coverage "
                "when it is made",
                ew_source_file_of(&job->arena, job->module));
    struct ew_map by_hash[2] = {{0}}; /* by whether the function was emitted */
    for (LLVMValueRef global = LLVMGetFirstGlobal(job->module); global;
         global = LLVMGetNextGlobal(global)) {
        if (!is_record(global))
            continue;
        *ew_map_slot(&job->arena, &by_hash[strchr(ew_name_of(global), 'u') != NULL],
                     LLVMConstIntGetZExtValue(field_of(global, HASH_FIELD))) =
            (uint32_t)records->mappings.count;
        EW_PUSH(&job->arena, records->mappings, bytes_of(job, field_of(global, MAPPING_FIELD)));
    }
    branch_on_steps(job);
    match_records(job, records, by_hash);
    ew_host_erase_globals(job->module, is_clangs);
    return 0;
}

struct ew_bytes ew_mapping_of(const struct ew_mapping_records *records, LLVMValueRef function)
{
    uint32_t index = ew_map_get(&records->by_function, ew_key_of(function));
    return index < records->mappings.count ? records->mappings.at[index] : (struct ew_bytes){0};
}

uint32_t ew_incremented_counter(LLVMValueRef instruction)
{
    return ew_calls_named(instruction, INCREMENT)
               ? (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, COUNTER_OPERAND))
               : EW_NONE;
}

static bool is_name(LLVMValueRef global)
{
    return ew_starts_with(ew_name_of(global), "__profn_");
}

void ew_mapping_records_finish(struct ew_job *job)
{
    for (LLVMValueRef mark = LLVMGetFirstFunction(job->module), next; mark; mark = next) {
        next = LLVMGetNextFunction(mark);
        if (!ew_starts_with(ew_name_of(mark), "llvm.instrprof."))
            continue;
        for (LLVMUseRef use; (use = LLVMGetFirstUse(mark));)
            LLVMInstructionEraseFromParent(LLVMGetUser(use));
        LLVMDeleteFunction(mark);
    }
    ew_host_erase_globals(job->module, is_name);
}
