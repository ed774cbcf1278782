#include "instrument/source/describe.h"

#include "instrument/source/may_not_return.h"

#include <llvm-c/DebugInfo.h>

struct describer {
    struct ew_arena *arena;
    struct ew_sources *sources;
    const struct ew_ir_graph *graph;
    struct ew_described out;
};

static struct ew_line line_in(struct describer *d, LLVMMetadataRef scope, uint32_t number)
{
    const struct ew_source *source = number ? ew_source_of_scope(d->sources, scope) : NULL;
    return source ? (struct ew_line){ew_function_file(d->arena, &d->out.function, source), number}
                  : (struct ew_line){0, 0};
}

static struct ew_line line_of(struct describer *d, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    return location && !ew_calls_named(instruction, "llvm.lifetime.")
               ? line_in(d, LLVMDILocationGetScope(location), LLVMDILocationGetLine(location))
               : (struct ew_line){0, 0};
}

static void describe_block(struct describer *d, uint32_t b)
{
    static const struct ew_returning none;
    struct ew_function *function = &d->out.function;
    struct ew_source_block *block = &function->blocks[b];
    struct ew_line first = b == 0 ? function->start : (struct ew_line){0, 0};
    *block = (struct ew_source_block){.first_stretch = b, .stretch_count = 1};
    EW_PUSH(d->arena, d->out.stretch_start, ew_block_start(d->graph->block[b]));
    EW_EACH_INSTRUCTION (instruction, d->graph->block[b]) {
        if (!ew_dfs_reaches(&d->graph->dfs, b))
            break;
        first = first.number ? first : line_of(d, instruction);
        if (!ew_may_not_return(&none, instruction))
            continue;
        d->out.has_exit_points = true;
        block->may_not_return |= ew_returns_twice(instruction);
    }
    EW_PUSH(d->arena, function->stretches,
            (struct ew_stretch){(uint32_t)function->lines.count, first.number != 0, EW_NONE});
    if (first.number != 0)
        EW_PUSH(d->arena, function->lines, first);
}

/* The body of an OpenMP construct is the programmer's, though the compiler makes it a function. */
static bool is_artificial(LLVMValueRef function)
{
    const char *name = ew_name_of(function);
    return ew_host_is_artificial(function) && !strstr(name, "omp_outlined") &&
           !strstr(name, "omp_task_entry");
}

struct ew_described ew_describe(struct ew_arena *arena, struct ew_sources *sources,
                                const struct ew_ir_graph *graph, enum ew_purpose purpose)
{
    const struct ew_cfg *cfg = &graph->cfg;
    struct ew_fingerprint fingerprint = ew_fingerprint_read(arena, graph);
    struct describer d = {.arena = arena,
                          .sources = sources,
                          .graph = graph,
                          .out = {.function = fingerprint.function, .calls = fingerprint.calls}};
    struct ew_function *function = &d.out.function;
    function->key.purpose = purpose;
    function->artificial = is_artificial(graph->function);
    function->blocks = EW_NEW(arena, struct ew_source_block, cfg->block_count);
    function->edges = EW_NEW(arena, struct ew_source_edge, cfg->edge_count);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(graph->function);
    if (subprogram)
        function->start = line_in(&d, subprogram, LLVMDISubprogramGetLine(subprogram));
    for (uint32_t b = 0; b < cfg->block_count; b++)
        describe_block(&d, b);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        function->edges[e] = (struct ew_source_edge){EW_NONE, ew_ir_edge_unwinds(graph, e)};
    if (purpose == EW_TRAINING)
        d.out.sites = fingerprint.sites;
    function->key.site_count = (uint32_t)d.out.sites.count;
    for (size_t s = 0; s < d.out.sites.count; s++)
        function->sites[s].line = line_of(&d, d.out.sites.at[s].call);
    return d.out;
}
