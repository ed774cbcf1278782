#include "instrument/probes/sample_blocks.h"

#include "instrument/probes/inline_stacks.h"
#include "instrument/probes/numbering.h"
#include "instrument/probes/probes.h"
#include "ir/embed.h"
#include "ir/estimate.h"
#include "ir/identity.h"
#include "profdata/format/sample_graph.h"

/* Operands of `llvm.pseudoprobe`. */
enum { OWNER, INDEX };

struct recorder {
    struct ew_job *job;
    struct ew_notes_writer notes;
    struct ew_numbering numbering;
    struct ew_writer graphs;
    ew_values marks; /* one for each optimized block */
};

static ew_values list_marks(struct ew_arena *arena, LLVMBasicBlockRef block)
{
    ew_values marks = {0};
    EW_EACH_INSTRUCTION (instruction, block)
        if (ew_is_sample_probe(instruction))
            EW_PUSH(arena, marks, instruction);
    return marks;
}

/* A block with only an unconditional branch gets no sample probe, because one would keep the back
 * end from removing the block. */
static void record_function(struct recorder *r, LLVMValueRef function)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    struct ew_sample_graph noted = {graph.cfg, ew_ir_estimate(&arena, &graph).probability,
                                    EW_NEW(&arena, bool, graph.cfg.block_count)};
    struct ew_expressions expressions = {0};
    for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
        ew_values marks = list_marks(&arena, graph.block[b]);
        EW_EACH (mark, marks) {
            uint64_t probe = LLVMConstIntGetZExtValue(LLVMGetOperand(*mark, INDEX));
            struct ew_inline_stack stack = ew_stack_of_probe(r->job, &arena, *mark);
            if (probe < r->numbering.function_probes)
                ew_numbering_credit(
                    &r->numbering, &arena, &expressions,
                    (struct ew_probe_credit){expressions.counter_count, (uint32_t)probe}, &stack);
            noted.has_counter[b] |= probe < r->numbering.function_probes;
            LLVMInstructionEraseFromParent(*mark);
        }
        expressions.counter_count += noted.has_counter[b];
        LLVMValueRef start = ew_block_start(graph.block[b]);
        bool only_jumps =
            start == graph.terminator[b] && LLVMIsABranchInst(start) && !LLVMIsConditional(start);
        EW_PUSH(&r->job->arena, r->marks,
                only_jumps ? NULL : ew_build_sample_probe(r->job, start, r->marks.count + 1));
    }
    ew_notes_add_expressions(&r->notes, &expressions);
    ew_sample_graph_encode(&r->graphs, &noted);
    ew_arena_free(&arena);
}

enum ew_outcome ew_record_sample_blocks(struct ew_job *job)
{
    ew_blobs descriptions = ew_take_sampled_descriptions(job);
    if (descriptions.count == 0)
        return EW_UNCHANGED;
    struct recorder r = {.job = job,
                         .notes = ew_notes_begin(&job->arena),
                         .numbering = {.arena = &job->arena, .notes = &r.notes},
                         .graphs.arena = &job->arena};
    EW_EACH (description, descriptions)
        ew_numbering_add_function(&r.numbering, *description);
    ew_put_string(&r.graphs, ew_source_file_of(&job->arena, job->module));
    EW_EACH_FUNCTION (function, job->module)
        if (ew_is_profiled(function))
            record_function(&r, function);
    ew_stacks_remove(job);

    uint64_t checksum;
    struct ew_writer frames = {.arena = &job->arena};
    struct ew_bytes notes = ew_notes_finish(&r.notes, &checksum);
    ew_put_raw(&frames, notes.data, notes.size);
    uint64_t graphs_checksum =
        ew_frame_write(&frames, EW_FRAME_GRAPHS, ew_written(&r.graphs)).checksum;
    ew_embed_unloaded(job, EW_SAMPLE_NOTES_SECTION, ew_written(&frames));
    EW_EACH (mark, r.marks)
        if (*mark)
            LLVMSetOperand(*mark, OWNER, ew_int(job, 64, checksum ^ graphs_checksum));
    return EW_CHANGED;
}
