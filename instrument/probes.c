#include "instrument/probes.h"

#include "instrument/choose.h"
#include "instrument/effects.h"
#include "instrument/resolvers.h"
#include "instrument/sampling.h"
#include "instrument/stacks.h"
#include "ir/identity.h"

#include <llvm-c/DebugInfo.h>

static const char DESCRIPTIONS[] = "edgewise.functions";
static const char DONE[] = "edgewise.instrumented";

LLVMValueRef ew_probe_function(LLVMModuleRef module)
{
    return LLVMGetNamedFunction(module, EW_PROBE_NAME);
}

struct inserter {
    struct ew_job *job;
    struct ew_sources sources;
    LLVMValueRef probe;
    LLVMAttributeRef free_to_inline;
    uint32_t first_id, next_site;
    bool wants_stacks; /* in the function at hand */
};

static void insert_probe(struct inserter *in, uint32_t probe, LLVMValueRef before)
{
    ew_build_before(in->job, before);
    LLVMValueRef id = ew_int(in->job, 32, in->first_id + probe);
    LLVMValueRef call = ew_build_call(in->job, in->probe, &id);
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, in->free_to_inline);
    if (in->wants_stacks)
        ew_stack_mark_probe(in->job, call);
}

static void probe_function(struct inserter *in, LLVMValueRef ir_function, enum ew_purpose purpose)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, ir_function);
    struct ew_described described = ew_describe(&arena, &in->sources, &graph, purpose);
    ew_choose_probes(&arena, &graph, &described);

    const struct ew_function *function = &described.function;
    /* Without a branch, a function does the same for every caller. */
    in->wants_stacks = purpose == EW_TRAINING && function->key.probe_count > 1;
    if (purpose == EW_TRAINING)
        ew_stack_mark_calls(in->job, &arena, function, described.calls);
    for (size_t s = 0; s < function->stretches.count; s++)
        if (function->stretches.at[s].probe != EW_NONE)
            insert_probe(in, function->stretches.at[s].probe, described.stretch_start.at[s]);
    for (uint32_t e = 0; e < graph.cfg.edge_count; e++)
        if (function->edges[e].probe != EW_NONE)
            insert_probe(in, function->edges[e].probe, ew_ir_edge_place(&graph, e));
    in->first_id += function->key.probe_count;
    EW_EACH (site, described.sites)
        LLVMAddCallSiteAttribute(ew_mark_site(in->job, *site, in->next_site++),
                                 LLVMAttributeFunctionIndex, in->free_to_inline);

    struct ew_writer description = {.arena = &arena};
    ew_function_encode(&description, function);
    ew_embed_blob(in->job, DESCRIPTIONS, ew_written(&description));
    ew_arena_free(&arena);
}

/* No report shows the C++ library, and much of a C++ program's time is spent there. */
static bool is_standard_library(struct ew_sources *sources, LLVMValueRef function)
{
    uint32_t source = ew_sources_find(sources, LLVMGetSubprogram(function));
    const char *name = source == EW_NONE ? "" : sources->list.at[source].file.name;
    return name[0] == '/' && strstr(name, "/include/c++/");
}

int ew_insert_probes(struct ew_job *job)
{
    if (LLVMGetNamedMetadata(job->module, DONE, sizeof DONE - 1))
        return 0;
    LLVMGetOrInsertNamedMetadata(job->module, DONE, sizeof DONE - 1);
    ew_shield_resolvers(job);
    ew_effects_admit_probes(job);

    LLVMTypeRef id_type = LLVMInt32TypeInContext(job->context);
    static const char cost[] = "call-inline-cost";
    struct inserter in = {
        .job = job,
        .sources = ew_sources_new(job),
        .probe = ew_declare_mark(job, EW_PROBE_NAME, &id_type, 1),
        .free_to_inline = LLVMCreateStringAttribute(job->context, cost, sizeof cost - 1, "0", 1)};
    enum ew_purpose purpose = job->settings.mode == EW_MODE_COVER ? EW_COVERAGE : EW_TRAINING;
    EW_EACH_FUNCTION (function, job->module)
        if (ew_is_profiled(function) &&
            !(purpose == EW_COVERAGE && is_standard_library(&in.sources, function)))
            probe_function(&in, function, purpose);
    if (!LLVMGetFirstUse(in.probe)) /* the linker would look for it even so */
        LLVMDeleteFunction(in.probe);
    if (job->settings.strips_lines)
        LLVMStripModuleDebugInfo(job->module);
    return 0;
}

ew_blobs ew_take_descriptions(struct ew_job *job)
{
    return ew_take_blobs(job, DESCRIPTIONS);
}
