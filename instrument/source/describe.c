#include "instrument/source/describe.h"

#include "instrument/source/code.h"
#include "instrument/source/may_not_return.h"

#include <llvm-c/DebugInfo.h>

struct describer {
    struct ew_arena *arena;
    struct ew_sources *sources;
    const struct ew_ir_graph *graph;
    struct ew_described out;
    struct ew_map file_of_source;
    struct ew_map last_listed_in; /* by line: the last block that listed it */
};

static struct ew_line line_in(struct describer *d, uint32_t source, uint32_t number)
{
    uint32_t *file = ew_map_slot(d->arena, &d->file_of_source, source);
    if (*file == EW_NONE) {
        *file = (uint32_t)d->out.function.files.count;
        EW_PUSH(d->arena, d->out.function.files, d->sources->list.at[source].file);
    }
    return (struct ew_line){*file, number};
}

/* The line that an instruction makes executable; number 0 if none. */
static struct ew_line line_of(struct describer *d, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    uint32_t number = location ? LLVMDILocationGetLine(location) : 0;
    if (number == 0)
        return (struct ew_line){0, 0};
    uint32_t source = ew_sources_find(d->sources, LLVMDILocationGetScope(location));
    if (source == EW_NONE)
        return (struct ew_line){0, 0};
    struct ew_line line = line_in(d, source, number);
    struct ew_code_context context = {
        ew_sources_text(d->sources, source, number, LLVMDILocationGetColumn(location)),

        ew_map_has(&d->last_listed_in, ew_pair_key(line.file, number))};
    return ew_is_code(instruction, context) ? line : (struct ew_line){0, 0};
}

static void begin_stretch(struct describer *d, uint32_t b, LLVMValueRef start)
{
    struct ew_function *function = &d->out.function;
    EW_PUSH(d->arena, function->stretches,
            (struct ew_stretch){.first_line = (uint32_t)function->lines.count, .probe = EW_NONE});
    EW_PUSH(d->arena, d->out.stretch_start, start);
    function->blocks[b].stretch_count++;
    function->blocks[b].may_not_return = false;
}

/* Lists a line once in a block. `after_exit_point` is where a new stretch would have to start. */
static void list_line(struct describer *d, uint32_t b, struct ew_line line,
                      LLVMValueRef *after_exit_point)
{
    struct ew_function *function = &d->out.function;
    if (line.number == 0)
        return;
    uint32_t *last = ew_map_slot(d->arena, &d->last_listed_in, ew_pair_key(line.file, line.number));
    if (*last == b)
        return;
    *last = b;
    if (*after_exit_point)
        begin_stretch(d, b, *after_exit_point);
    *after_exit_point = NULL;
    EW_PUSH(d->arena, function->lines, line);
    function->stretches.at[function->stretches.count - 1].line_count++;
}

static void describe_block(struct describer *d, uint32_t b)
{
    static const struct ew_returning none;
    struct ew_function *function = &d->out.function;
    struct ew_source_block *block = &function->blocks[b];
    bool coverage = function->key.purpose == EW_COVERAGE;
    block->first_stretch = (uint32_t)function->stretches.count;
    begin_stretch(d, b, ew_block_start(d->graph->block[b]));
    LLVMValueRef after_exit_point = NULL;
    if (b == 0)
        list_line(d, b, function->start, &after_exit_point);
    if (!ew_dfs_reaches(&d->graph->dfs, b))
        return;
    EW_EACH_INSTRUCTION (instruction, d->graph->block[b]) {
        struct ew_line line = line_of(d, instruction);
        list_line(d, b, line, &after_exit_point);
        if (instruction == d->graph->terminator[b] && ew_out_degree(&function->cfg, b) > 1 &&
            ew_is_decision(instruction))
            block->decision = line;
        if (!ew_may_not_return(&none, instruction))
            continue;
        d->out.has_exit_points = true;
        block->may_not_return |= coverage || ew_returns_twice(instruction);
        if (LLVMIsACallInst(instruction) &&
            LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail)
            break; /* nothing may come between it and the return */
        if (coverage)
            after_exit_point = LLVMGetNextInstruction(instruction);
    }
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
    uint32_t source = ew_sources_find(sources, subprogram);
    if (source != EW_NONE)
        function->start = line_in(&d, source, LLVMDISubprogramGetLine(subprogram));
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
