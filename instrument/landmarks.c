#include "instrument/landmarks.h"

#include "instrument/describe.h"
#include "instrument/numbering.h"
#include "instrument/stacks.h"
#include "ir/embed.h"
#include "ir/estimate.h"
#include "ir/identity.h"
#include "profdata/landmarks.h"

#include <llvm-c/DebugInfo.h>

static const char DESCRIPTIONS[] = "edgewise.sampled";

/* Its mere presence makes the back end write the table. */
static const char TABLE_WANTED[] = "llvm.pseudo_probe_desc";

enum { OWNER, INDEX };

static LLVMValueRef build_mark(struct ew_job *job, LLVMValueRef before, uint64_t owner,
                               uint64_t index)
{
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
        job->module, LLVMLookupIntrinsicID(EW_LANDMARK_NAME, sizeof EW_LANDMARK_NAME - 1), NULL, 0);
    ew_build_before(job, before);
    return ew_build_call(job, intrinsic,
                         (LLVMValueRef[]){ew_int(job, 64, owner), ew_int(job, 64, index),
                                          ew_int(job, 32, 0), ew_int(job, 64, UINT64_MAX)});
}

/* Edges have probes too, for the counts that inference will give them. */
static uint32_t mark_function(struct ew_job *job, struct ew_sources *sources,
                              LLVMValueRef ir_function, uint32_t first_id)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, ir_function);
    struct ew_described described = ew_describe(&arena, sources, &graph, EW_SAMPLING);
    struct ew_function *function = &described.function;
    EW_EACH (stretch, function->stretches)
        stretch->probe = 0;
    for (uint32_t e = 0; e < graph.cfg.edge_count; e++)
        function->edges[e].probe = 0;
    ew_function_number_probes(function);
    ew_stack_mark_calls(job, &arena, function, described.calls);
    for (size_t s = 0; s < function->stretches.count; s++) {
        LLVMValueRef mark = build_mark(job, described.stretch_start.at[s], 0,
                                       first_id + function->stretches.at[s].probe);
        if (graph.cfg.block_count > 1)
            ew_stack_mark_probe(job, mark);
    }
    struct ew_writer description = {.arena = &arena};
    ew_function_encode(&description, function);
    ew_embed_blob(job, DESCRIPTIONS, ew_written(&description));
    uint32_t probe_count = function->key.probe_count;
    ew_arena_free(&arena);
    return probe_count;
}

int ew_insert_landmarks(struct ew_job *job)
{
    if (LLVMGetNamedMetadata(job->module, TABLE_WANTED, sizeof TABLE_WANTED - 1))
        return 0;
    LLVMGetOrInsertNamedMetadata(job->module, TABLE_WANTED, sizeof TABLE_WANTED - 1);
    struct ew_sources sources = ew_sources_new(job);
    uint32_t next_id = 0;
    EW_EACH_FUNCTION (function, job->module)
        if (ew_is_profiled(function))
            next_id += mark_function(job, &sources, function, next_id);
    if (job->settings.strips_lines)
        LLVMStripModuleDebugInfo(job->module);
    return 0;
}

struct settler {
    struct ew_job *job;
    struct ew_notes_draft notes;
    struct ew_numbering numbering;
    struct ew_writer graphs;
    ew_values marks; /* one for each optimized block */
};

static ew_values list_marks(struct ew_arena *arena, LLVMBasicBlockRef block)
{
    ew_values marks = {0};
    EW_EACH_INSTRUCTION (instruction, block)
        if (ew_is_landmark(instruction))
            EW_PUSH(arena, marks, instruction);
    return marks;
}

/* A block that only jumps on gets no mark, which would keep the back end from removing it. */
static void settle_function(struct settler *s, LLVMValueRef function)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    struct ew_landmark_graph noted = {graph.cfg, ew_ir_estimate(&arena, &graph).probability,
                                      EW_NEW(&arena, bool, graph.cfg.block_count)};
    struct ew_recipe recipe = {0};
    for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
        ew_values marks = list_marks(&arena, graph.block[b]);
        EW_EACH (mark, marks) {
            uint64_t probe = LLVMConstIntGetZExtValue(LLVMGetOperand(*mark, INDEX));
            struct ew_chain chain = ew_stack_of_probe(s->job, &arena, *mark);
            if (probe < s->numbering.function_probes)
                ew_numbering_credit(
                    &s->numbering, &arena, &recipe,
                    (struct ew_recipe_credit){recipe.counter_count, (uint32_t)probe}, &chain);
            noted.has_counter[b] |= probe < s->numbering.function_probes;
            LLVMInstructionEraseFromParent(*mark);
        }
        recipe.counter_count += noted.has_counter[b];
        LLVMValueRef start = ew_block_start(graph.block[b]);
        bool only_jumps =
            start == graph.terminator[b] && LLVMIsABranchInst(start) && !LLVMIsConditional(start);
        EW_PUSH(&s->job->arena, s->marks,
                only_jumps ? NULL : build_mark(s->job, start, 0, s->marks.count + 1));
    }
    ew_notes_add_recipe(&s->notes, &recipe);
    ew_landmark_graph_encode(&s->graphs, &noted);
    ew_arena_free(&arena);
}

int ew_settle_landmarks(struct ew_job *job)
{
    ew_blobs descriptions = ew_take_blobs(job, DESCRIPTIONS);
    if (descriptions.count == 0)
        return 0;
    struct settler s = {.job = job,

                        .notes = ew_notes_begin(&job->arena),
                        .numbering = {.arena = &job->arena, .notes = &s.notes},
                        .graphs.arena = &job->arena};
    EW_EACH (description, descriptions)
        ew_numbering_add_function(&s.numbering, *description);
    ew_put_string(&s.graphs, ew_source_file_of(&job->arena, job->module));
    EW_EACH_FUNCTION (function, job->module)
        if (ew_is_profiled(function))
            settle_function(&s, function);
    ew_stacks_remove(job);

    uint64_t checksum;
    struct ew_writer frames = {.arena = &job->arena};
    struct ew_bytes notes = ew_notes_finish(&s.notes, &checksum);
    ew_put_raw(&frames, notes.data, notes.size);
    uint64_t graphs_checksum =
        ew_frame_write(&frames, EW_FRAME_GRAPHS, ew_written(&s.graphs)).checksum;
    ew_embed_unloaded(job, EW_LANDMARKS_SECTION, ew_written(&frames));
    EW_EACH (mark, s.marks)
        if (*mark)
            LLVMSetOperand(*mark, OWNER, ew_int(job, 64, checksum ^ graphs_checksum));
    return 0;
}
