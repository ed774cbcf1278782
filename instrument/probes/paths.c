#include "instrument/probes/paths.h"

struct numberer {
    struct ew_job *job;
    struct ew_arena *arena;
    const struct ew_mapped_count *counts; /* of the current step's vectors */
    ew_probe_places places;
};

/* A binary search for the path, whose number is from `low` up to `high`. */
static void tell_apart(struct numberer *n, LLVMValueRef path, uint32_t low, uint32_t high,
                       LLVMValueRef before)
{
    if (high - low == 1) {
        EW_PUSH(n->arena, n->places, (struct ew_probe_place){n->counts[low].left, before});
        return;
    }
    uint32_t middle = low + (high - low) / 2;
    LLVMBasicBlockRef halves[2];
    ew_build_before(n->job, before);
    ew_host_insert_if_else(
        LLVMBuildICmp(n->job->builder, LLVMIntULT, path, ew_int(n->job, 32, middle), ""), before,
        halves);
    tell_apart(n, path, low, middle, LLVMGetBasicBlockTerminator(halves[0]));
    tell_apart(n, path, middle, high, LLVMGetBasicBlockTerminator(halves[1]));
}

ew_probe_places ew_number_paths(struct ew_job *job, struct ew_arena *arena,
                                const struct ew_ir_graph *graph, const struct ew_mapping *mapping,
                                ew_path_steps steps)
{
    struct numberer n = {.job = job, .arena = arena};
    LLVMTypeRef type = LLVMInt32TypeInContext(job->context);
    LLVMValueRef *before = EW_NEW(arena, LLVMValueRef, steps.count);
    LLVMValueRef *variable = EW_NEW(arena, LLVMValueRef, mapping->decisions.count);
    for (size_t i = 0; i < steps.count; i++)
        before[i] = ew_ir_edge_place(graph, steps.at[i].edge);
    for (size_t i = 0; i < steps.count; i++) {
        const struct ew_path_step *step = &steps.at[i];
        if (!variable[step->decision]) {
            ew_build_before(job, LLVMGetFirstInstruction(graph->block[0]));
            variable[step->decision] = LLVMBuildAlloca(job->builder, type, "path");
        }
        ew_build_before(job, before[i]);
        LLVMValueRef path = step->width == 1
                                ? ew_int(job, 32, 0)
                                : LLVMBuildLoad2(job->builder, type, variable[step->decision], "");
        if (step->first_count != EW_NONE) {
            n.counts = &mapping->counts.at[step->first_count];
            tell_apart(&n, path, 0, step->width, before[i]);
        } else if (step->width == 1 || step->offset > 0) {
            LLVMBuildStore(job->builder,
                           LLVMBuildAdd(job->builder, path, ew_int(job, 32, step->offset), ""),
                           variable[step->decision]);
        }
    }
    return n.places;
}
