#include "instrument/probes.h"

#include "instrument/choose.h"
#include "instrument/effects.h"
#include "instrument/resolvers.h"
#include "instrument/sampling.h"
#include "ir/identity.h"

#include <llvm-c/DebugInfo.h>

static const char PROBE_NAME[] = "__edgewise_probe";
static const char DESCRIPTIONS[] = "edgewise.functions";
static const char DONE[] = "edgewise.instrumented";

LLVMValueRef ew_probe_function(LLVMModuleRef module)
{
    return LLVMGetNamedFunction(module, PROBE_NAME);
}

struct inserter {
    struct ew_job *job;
    struct ew_sources sources;
    LLVMValueRef probe;
    LLVMAttributeRef free_to_inline;
    uint32_t first_id, next_site;
};

static void insert_probe(struct inserter *in, uint32_t probe, LLVMValueRef before)
{
    ew_build_before(in->job, before);
    LLVMValueRef id = ew_int(in->job, 32, in->first_id + probe);
    LLVMAddCallSiteAttribute(ew_build_call(in->job, in->probe, &id), LLVMAttributeFunctionIndex,
                             in->free_to_inline);
}

static void probe_function(struct inserter *in, LLVMValueRef ir_function, enum ew_purpose purpose)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, ir_function);
    struct ew_described described = ew_describe(&arena, &in->sources, &graph, purpose);
    ew_choose_probes(&arena, &graph, &described);

    const struct ew_function *function = &described.function;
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
    LLVMContextRef context = in->job->context;
    LLVMMetadataRef text =
        LLVMMDStringInContext2(context, (const char *)description.at, description.count);
    LLVMAddNamedMetadataOperand(
        in->job->module, DESCRIPTIONS,
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &text, 1)));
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
        .probe = ew_declare_mark(job, PROBE_NAME, &id_type, 1),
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

ew_descriptions ew_take_descriptions(struct ew_job *job)
{
    ew_descriptions descriptions = {0};
    unsigned count = LLVMGetNamedMetadataNumOperands(job->module, DESCRIPTIONS);
    LLVMValueRef *nodes = EW_NEW(&job->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(job->module, DESCRIPTIONS, nodes);
    for (unsigned i = 0; i < count; i++) {
        unsigned length;
        const char *text =
            LLVMGetMDString(ew_metadata_operands(&job->arena, nodes[i], &length)[0], &length);
        EW_PUSH(&job->arena, descriptions, (struct ew_bytes){(const uint8_t *)text, length});
    }
    if (count > 0)
        ew_host_erase_named_metadata(job->module, DESCRIPTIONS);
    return descriptions;
}
