#include "ir/verify.h"

#include "ir/graph.h"
#include "ir/identity.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>

struct function_facts {
    const char *name;
    uint64_t entry_count;
    uint32_t loops, loops_with_hints;
    bool has_lines;
    bool has_unweighted_branch, has_unlocated_call, has_unlocated_store;
};

/* Of counting probes, or of sample probes. */
struct probe_facts {
    struct ew_map ids;
    EW_VECTOR(uint64_t) distinct;
    bool has_repeat, has_variable_id;
};

struct ew_invariants {
    uint64_t text_hash;
    EW_VECTOR(struct function_facts) functions;
    struct ew_map function_of; /* by the hash of its name */
    struct probe_facts probes[2];
};

static uint64_t hash_text(LLVMModuleRef module)
{
    char *text = LLVMPrintModuleToString(module);
    uint64_t hash = ew_string_key(text);
    LLVMDisposeMessage(text);
    return hash;
}

static void note_probe(struct ew_arena *arena, struct probe_facts *probes, LLVMValueRef id)
{
    if (!LLVMIsAConstantInt(id))
        probes->has_variable_id = true;
    else if (ew_map_mark(arena, &probes->ids, LLVMConstIntGetZExtValue(id)))
        EW_PUSH(arena, probes->distinct, LLVMConstIntGetZExtValue(id));
    else
        probes->has_repeat = true;
}

static bool is_programs_call(LLVMValueRef instruction)
{
    return ew_is_call(instruction) && !ew_calls_intrinsic(instruction) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           !ew_calls_named(instruction, "__edgewise");
}

/* A loop's metadata node holds itself, source locations, and hints. */
static bool has_hints(struct ew_job *job, struct ew_arena *arena, LLVMValueRef latch)
{
    unsigned count;
    const LLVMValueRef *operands = ew_metadata_operands(
        arena, LLVMGetMetadata(latch, ew_metadata_kind(job->context, "llvm.loop")), &count);
    for (unsigned i = 1; i < count; i++)
        if (operands[i] &&
            LLVMGetMetadataKind(LLVMValueAsMetadata(operands[i])) == LLVMMDTupleMetadataKind)
            return true;
    return false;
}

static void read_graph(struct ew_job *job, LLVMValueRef function, struct function_facts *facts)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    unsigned prof = ew_metadata_kind(job->context, "prof");
    for (uint32_t i = 0; i < graph.cycles.reached; i++) {
        uint32_t b = graph.cycles.order[i];
        facts->has_unweighted_branch |= ew_out_degree(&graph.cfg, b) > 1 &&
                                        !ew_is_call(graph.terminator[b]) &&
                                        !LLVMGetMetadata(graph.terminator[b], prof);
        if (!ew_is_header(&graph.cycles, b))
            continue;
        bool hinted = false;
        EW_EACH_IN (e, &graph.cfg, b) {
            uint32_t latch = graph.cfg.edge[e].src;
            hinted |= ew_cycle_holds(&graph.cycles, b, latch) &&
                      has_hints(job, &arena, graph.terminator[latch]);
        }
        facts->loops++;
        facts->loops_with_hints += hinted;
    }
    ew_arena_free(&arena);
}

static void read_function(struct ew_job *job, LLVMValueRef function, struct ew_invariants *all)
{
    struct function_facts facts = {.name = ew_format(&job->arena, "%s", ew_name_of(function)),
                                   .entry_count = ew_entry_count(job, function),
                                   .has_lines = LLVMGetSubprogram(function)};
    EW_EACH_BLOCK (block, function) {
        EW_EACH_INSTRUCTION (at, block) {
            if (ew_calls_named(at, EW_PROBE_NAME))
                note_probe(&job->arena, &all->probes[0], LLVMGetOperand(at, 0));
            else if (ew_is_sample_probe(at))
                note_probe(&job->arena, &all->probes[1], LLVMGetOperand(at, 1));
            if (LLVMInstructionGetDebugLoc(at))
                continue;
            facts.has_unlocated_call |= is_programs_call(at);
            facts.has_unlocated_store |= LLVMIsAStoreInst(at) != NULL;
        }
    }
    read_graph(job, function, &facts);
    *ew_map_slot(&job->arena, &all->function_of, ew_string_key(facts.name)) =
        (uint32_t)all->functions.count;
    EW_PUSH(&job->arena, all->functions, facts);
}

static struct ew_invariants *read_module(struct ew_job *job)
{
    struct ew_invariants *all = EW_NEW(&job->arena, struct ew_invariants, 1);
    EW_EACH_FUNCTION (function, job->module)
        if (!LLVMIsDeclaration(function))
            read_function(job, function, all);
    return all;
}

struct ew_invariants *ew_invariants_read(struct ew_job *job)
{
    struct ew_invariants *all = read_module(job);
    all->text_hash = hash_text(job->module);
    return all;
}

/* Each of these gives the rule that is broken, or NULL. */

static const char *compare_probes(const struct probe_facts *before, const struct probe_facts *after,
                                  unsigned keeps)
{
    if (before->has_variable_id || after->has_variable_id)
        return "a probe has no constant id";
    if (before->distinct.count == 0 && after->has_repeat)
        return "two new probes have one id";
    EW_EACH (id, before->distinct)
        if (keeps & EW_KEEPS_PROBES && !ew_map_has(&after->ids, *id))
            return "a probe is gone";
    return NULL;
}

static const char *compare_function(const struct function_facts *before,
                                    const struct function_facts *after, unsigned keeps)
{
    if (before->entry_count && before->entry_count != after->entry_count)
        return "its entry count changed";
    if (before->entry_count && !before->has_unweighted_branch && after->has_unweighted_branch)
        return "a branch has no weights";
    if (after->loops_with_hints < before->loops_with_hints &&
        after->loops - after->loops_with_hints > before->loops - before->loops_with_hints)
        return "a loop lost its hints";
    if (after->has_lines && after->has_unlocated_call > before->has_unlocated_call)
        return "a call has no source location";
    if (after->has_lines && after->has_unlocated_store > before->has_unlocated_store &&
        keeps & EW_KEEPS_STORE_LINES)
        return "a store has no source location";
    return NULL;
}

static const char *find_fault(struct ew_job *job, const struct ew_invariants *before,
                              enum ew_outcome outcome, unsigned keeps)
{
    if (outcome == EW_UNCHANGED)
        return hash_text(job->module) == before->text_hash
                   ? NULL
                   : "the pass changed the module, and said that it did not";
    char *message;
    const char *fault = LLVMVerifyModule(job->module, LLVMReturnStatusAction, &message)
                            ? ew_format(&job->arena, "%s", message)
                            : NULL;
    LLVMDisposeMessage(message);
    if (fault)
        return fault;
    const struct ew_invariants *after = read_module(job);
    for (size_t i = 0; i < EW_LENGTH(after->probes); i++)
        if ((fault = compare_probes(&before->probes[i], &after->probes[i], keeps)))
            return fault;
    EW_EACH (function, before->functions) {
        uint32_t now = ew_map_get(&after->function_of, ew_string_key(function->name));
        if (now != EW_NONE &&
            (fault = compare_function(function, &after->functions.at[now], keeps)))
            return ew_format(&job->arena, "%s: %s", function->name, fault);
    }
    return NULL;
}

int ew_verify(struct ew_job *job, enum ew_pass_id pass, const struct ew_invariants *before,
              enum ew_outcome outcome)
{
    const char *fault = find_fault(job, before, outcome, ew_passes[pass].keeps);
    return fault ? ew_fail(&job->error, "check failed after edgewise-%s: %s", ew_passes[pass].name,
                           fault)
                 : 0;
}
