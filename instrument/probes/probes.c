#include "instrument/probes/probes.h"

#include "instrument/emit/effects.h"
#include "instrument/emit/value_profile.h"
#include "instrument/mapping/map.h"
#include "instrument/probes/choose.h"
#include "instrument/probes/inline_stacks.h"
#include "instrument/probes/paths.h"
#include "instrument/probes/resolvers.h"
#include "instrument/probes/selection.h"
#include "ir/identity.h"

#include <llvm-c/DebugInfo.h>

static const char DESCRIPTIONS[] = "edgewise.functions",
                  SAMPLED_DESCRIPTIONS[] = "edgewise.sampled";

/* Named metadata that marks a module as done. The second also makes the back end write the table of
 * the sample probes' addresses. */
static const char DONE[] = "edgewise.instrumented", SAMPLED_DONE[] = "llvm.pseudo_probe_desc";

LLVMValueRef ew_probe_function(LLVMModuleRef module)
{
    return LLVMGetNamedFunction(module, EW_PROBE_NAME);
}

LLVMValueRef ew_build_sample_probe(struct ew_job *job, LLVMValueRef before, uint64_t index)
{
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
        job->module, LLVMLookupIntrinsicID(EW_SAMPLE_PROBE_NAME, sizeof EW_SAMPLE_PROBE_NAME - 1),
        NULL, 0);
    ew_build_before(job, before);
    return ew_build_call(job, intrinsic,
                         (LLVMValueRef[]){ew_int(job, 64, 0), ew_int(job, 64, index),
                                          ew_int(job, 32, 0), ew_int(job, 64, UINT64_MAX)});
}

struct inserter {
    struct ew_job *job;
    enum ew_purpose purpose;
    struct ew_sources sources;
    struct ew_selector selector;
    struct ew_mapping_records records; /* for coverage */
    LLVMValueRef probe;                /* NULL in a build for sampling */
    LLVMAttributeRef free_to_inline;
    uint32_t first_id, next_site;
    bool wants_stacks; /* for the current function */
};

static void insert_probe(struct inserter *in, uint32_t probe, LLVMValueRef before)
{
    LLVMValueRef call;
    if (in->purpose == EW_SAMPLING) {
        call = ew_build_sample_probe(in->job, before, in->first_id + probe);
    } else {
        ew_build_before(in->job, before);
        call = ew_build_call(in->job, in->probe,
                             &(LLVMValueRef){ew_int(in->job, 32, in->first_id + probe)});
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, in->free_to_inline);
    }
    if (in->wants_stacks)
        ew_stack_mark_probe(in->job, call);
}

/* Sample probes cost nothing, so every stretch gets one. Edges get only a number, for the counts
 * that inference will give them. */
static void choose_all_probes(struct ew_function *function)
{
    EW_EACH (stretch, function->stretches)
        stretch->probe = 0;
    for (uint32_t e = 0; e < function->cfg.edge_count; e++)
        function->edges[e].probe = 0;
    ew_function_number_probes(function);
}

static void embed(struct inserter *in, struct ew_arena *arena, const struct ew_function *function)
{
    struct ew_writer description = {.arena = arena};
    ew_function_encode(&description, function);
    ew_embed_blob(in->job, in->purpose == EW_SAMPLING ? SAMPLED_DESCRIPTIONS : DESCRIPTIONS,
                  ew_written(&description));
    in->first_id += function->key.probe_count;
}

static void insert_probes(struct inserter *in, struct ew_arena *arena,
                          const struct ew_ir_graph *graph, struct ew_mapped mapped)
{
    const struct ew_described *described = &mapped.described;
    const struct ew_function *function = &described->function;
    bool samples = in->purpose == EW_SAMPLING;
    /* A function without branches behaves the same for every caller, so it needs no contexts. */
    in->wants_stacks = in->purpose != EW_COVERAGE &&
                       (samples ? graph->cfg.block_count : function->key.probe_count) > 1;
    if (in->purpose != EW_COVERAGE)
        ew_stack_mark_calls(in->job, arena, function, described->calls);
    for (size_t s = 0; s < function->stretches.count; s++)
        if (function->stretches.at[s].probe != EW_NONE)
            insert_probe(in, function->stretches.at[s].probe, described->stretch_start.at[s]);
    for (uint32_t e = 0; !samples && e < graph->cfg.edge_count; e++)
        if (function->edges[e].probe != EW_NONE)
            insert_probe(in, function->edges[e].probe, ew_ir_edge_place(graph, e));
    for (size_t s = 0; !samples && s < described->sites.count; s++)
        LLVMAddCallSiteAttribute(ew_mark_site(in->job, described->sites.at[s], in->next_site++),
                                 LLVMAttributeFunctionIndex, in->free_to_inline);
    ew_probe_places vectors =
        ew_number_paths(in->job, arena, graph, &function->mapping, mapped.path_steps);
    EW_EACH (vector, vectors)
        insert_probe(in, vector->probe, vector->before);
    embed(in, arena, function);
}

static int probe_function(struct inserter *in, struct ew_arena *arena, LLVMValueRef function)
{
    struct ew_ir_graph graph = ew_ir_graph_read(arena, function);
    struct ew_mapped mapped = {0};
    if (in->purpose != EW_COVERAGE)
        mapped.described = ew_describe(arena, &in->sources, &graph, in->purpose);
    else if (ew_map_function(in->job, arena, &in->sources, &in->records, &graph, &mapped) != 0)
        return -1;
    if (in->purpose == EW_SAMPLING)
        choose_all_probes(&mapped.described.function);
    else
        ew_choose_probes(arena, &graph, &mapped.described);
    insert_probes(in, arena, &graph, mapped);
    return 0;
}

/* The attribute also keeps counted code from being inlined into what was left out. */
static void exempt_unselected(struct inserter *in)
{
    struct ew_job *job = in->job;
    EW_EACH_FUNCTION (function, job->module) {
        if (!ew_is_profiled(function))
            continue;
        const struct ew_source *source =
            ew_source_of_scope(&in->sources, LLVMGetSubprogram(function));
        if (!ew_is_selected(&job->arena, &in->selector, ew_name_of(function),
                            source ? source->path : ew_source_file_of(&job->arena, job->module)))
            ew_attribute_set(function, EW_NO_PROFILE, 0);
    }
}

static int list_unemitted(struct inserter *in, struct ew_arena *arena,
                          struct ew_unemitted unemitted)
{
    struct ew_function function;
    if (ew_map_unemitted(in->job, arena, &in->sources, &in->records, unemitted, &function) != 0)
        return -1;
    if (ew_is_selected(
            arena, &in->selector, unemitted.name,
            ew_source_named(&in->sources, function.files.at[function.start.file].name)->path))
        embed(in, arena, &function);
    return 0;
}

/* Coverage counts only what clang has mapped, which leaves out system headers and the functions
 * that the compiler makes up. */
static int probe_module(struct inserter *in)
{
    struct ew_job *job = in->job;
    struct ew_arena arena = {0};
    bool covers = in->purpose == EW_COVERAGE;
    in->sources = ew_sources_new(job);
    int status = ew_selector_open(job, &in->selector);
    if (status == 0 && in->purpose != EW_SAMPLING)
        exempt_unselected(in);
    if (status == 0 && covers)
        status = ew_mapping_records_take(job, &in->records);
    EW_EACH_FUNCTION (function, job->module) {
        if (status == 0 && ew_is_profiled(function) &&
            (!covers || ew_mapping_of(&in->records, function).size > 0))
            status = probe_function(in, &arena, function);
        ew_arena_clear(&arena);
    }
    for (size_t i = 0; status == 0 && i < in->records.unemitted.count; i++) {
        status = list_unemitted(in, &arena, in->records.unemitted.at[i]);
        ew_arena_clear(&arena);
    }
    ew_arena_free(&arena);
    ew_selector_close(&in->selector);
    if (covers)
        ew_mapping_records_finish(job);
    if (job->settings.strips_lines)
        LLVMStripModuleDebugInfo(job->module);
    return status;
}

/* False if the module already has the marker. */
static bool mark_done(LLVMModuleRef module, const char *marker)
{
    bool is_new = !LLVMGetNamedMetadata(module, marker, strlen(marker));
    LLVMGetOrInsertNamedMetadata(module, marker, strlen(marker));
    return is_new;
}

enum ew_outcome ew_insert_probes(struct ew_job *job)
{
    if (!mark_done(job->module, DONE))
        return EW_UNCHANGED;
    ew_shield_resolvers(job);
    ew_effects_admit_probes(job);

    LLVMTypeRef id_type = LLVMInt32TypeInContext(job->context);
    static const char cost[] = "call-inline-cost";
    struct inserter in = {
        .job = job,
        .purpose = job->settings.mode == EW_MODE_COVER ? EW_COVERAGE : EW_TRAINING,
        .probe = ew_declare_mark(job, EW_PROBE_NAME, &id_type, 1),
        .free_to_inline = LLVMCreateStringAttribute(job->context, cost, sizeof cost - 1, "0", 1)};
    if (probe_module(&in) != 0)
        return EW_FAILED;
    if (!LLVMGetFirstUse(in.probe)) /* even unused, it would be an undefined symbol */
        LLVMDeleteFunction(in.probe);
    return EW_CHANGED;
}

enum ew_outcome ew_insert_sample_probes(struct ew_job *job)
{
    if (!mark_done(job->module, SAMPLED_DONE))
        return EW_UNCHANGED;
    return probe_module(&(struct inserter){.job = job, .purpose = EW_SAMPLING}) == 0 ? EW_CHANGED
                                                                                     : EW_FAILED;
}

ew_blobs ew_take_descriptions(struct ew_job *job)
{
    return ew_take_blobs(job, DESCRIPTIONS);
}

ew_blobs ew_take_sampled_descriptions(struct ew_job *job)
{
    return ew_take_blobs(job, SAMPLED_DESCRIPTIONS);
}
