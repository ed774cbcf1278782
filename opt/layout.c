#include "opt/layout.h"

#include "base/bytes.h"
#include "ir/estimate.h"
#include "opt/arrange.h"
#include "opt/summary.h"

#include <llvm-c/Comdat.h>

/* Functions that hold this share of all counts are worth compiling twice. */
enum { LAYOUT_CUTOFF = 999000 };

static bool is_worth_laying_out(struct ew_job *job, LLVMValueRef function, uint64_t least_count)
{
    const char *name = ew_name_of(function), *section = LLVMGetSection(function);
    /* The list for the back end cannot spell some names, and a named section has no cold twin. */
    if (LLVMIsDeclaration(function) || LLVMCountBasicBlocks(function) < 3 ||
        (section && *section) || name[0] == '\1' || name[strcspn(name, " \t\r\n")] != '\0' ||
        ew_attribute_get(function, EW_OPT_NONE))
        return false;
    double entries = (double)ew_entry_count(job, function), hottest = 0;
    if (entries == 0)
        return false;
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    const double *frequency = ew_ir_estimate(&arena, &graph).frequency;
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        hottest = EW_MAX(hottest, frequency[b]);
    ew_arena_free(&arena);
    return entries * hottest >= (double)least_count;
}

struct layout {
    struct ew_job *job;
    struct ew_map chosen;
    struct ew_writer list;
    /* The function being read. */
    struct ew_arena arena;
    const char *name;
    EW_VECTOR(struct ew_machine_block) blocks;
    ew_edges edges; /* until the function is whole, `dst` is the back end's id */
    EW_VECTOR(double) probability;
};

/* The address of a block means nothing without its function's body. */
static bool points_into_omitted_body(const struct layout *layout, LLVMValueRef constant)
{
    if (LLVMIsABlockAddress(constant))
        return ew_map_get(&layout->chosen, ew_key_of(LLVMGetBlockAddressFunction(constant))) ==
               EW_NONE;
    for (int i = 0; !LLVMIsAGlobalValue(constant) && i < LLVMGetNumOperands(constant); i++)
        if (points_into_omitted_body(layout, LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

static bool is_in_copy(void *context, LLVMValueRef global)
{
    const struct layout *layout = context;
    if (LLVMIsAFunction(global))
        return ew_map_get(&layout->chosen, ew_key_of(global)) != EW_NONE;
    /* Code generation looks at the contents of constants only. */
    return LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) &&
           !LLVMIsDeclaration(global) &&
           !points_into_omitted_body(layout, LLVMGetInitializer(global));
}

static void write_order(struct layout *layout, ew_ids order)
{
    if (order.count == 0)
        return;
    const char *line = ew_format(&layout->arena, "f %s\nc", layout->name);
    ew_put_raw(&layout->list, line, strlen(line));
    EW_EACH (block, order) {
        line = ew_format(&layout->arena, " %u", layout->blocks.at[*block].id);
        ew_put_raw(&layout->list, line, strlen(line));
    }
    ew_put_raw(&layout->list, "\n", 1);
}

static void arrange_function(struct layout *layout)
{
    struct ew_arena *arena = &layout->arena;
    LLVMValueRef source = LLVMGetNamedFunction(layout->job->module, layout->name);
    struct ew_map index_of = {0};
    for (uint32_t b = 0; b < layout->blocks.count; b++)
        *ew_map_slot(arena, &index_of, layout->blocks.at[b].id) = b;
    EW_EACH (edge, layout->edges)
        if ((edge->dst = ew_map_get(&index_of, edge->dst)) == EW_NONE)
            return;
    if (!source || layout->blocks.count == 0)
        return;
    struct ew_machine_function function = {.name = layout->name,
                                           .cfg =
                                               ew_cfg_build(arena, (uint32_t)layout->blocks.count,
                                                            layout->edges.at, layout->edges.count),
                                           .blocks = layout->blocks.at};
    ew_machine_count(arena, &function, layout->probability.at,
                     (double)ew_entry_count(layout->job, source));
    const bool *disabled = layout->job->settings.disabled;
    write_order(layout, ew_arrange(arena, &function,
                                   (struct ew_layout_steps){.split = !disabled[EW_STEP_SPLITTING],
                                                            .place = !disabled[EW_STEP_PLACEMENT],
                                                            .choose_bottoms =
                                                                !disabled[EW_STEP_LOOP_BOTTOMS]}));
}

static void finish_function(struct layout *layout)
{
    if (layout->name)
        arrange_function(layout);
    ew_arena_free(&layout->arena);
    *layout = (struct layout){.job = layout->job, .chosen = layout->chosen, .list = layout->list};
}

static void on_function(void *context, const char *name, size_t name_length)
{
    struct layout *layout = context;
    finish_function(layout);
    layout->name = ew_copy(&layout->arena, name, name_length);
}

static void on_block(void *context, uint32_t id, uint32_t size_bytes, bool is_landing_pad,
                     bool jumps_indirectly)
{
    struct layout *layout = context;
    /* An empty block still needs an address of its own, to be told from its neighbours. */
    EW_PUSH(&layout->arena, layout->blocks,
            (struct ew_machine_block){id, EW_MAX(size_bytes, 1), is_landing_pad, jumps_indirectly});
}

static void on_edge(void *context, uint32_t successor_id, double probability)
{
    struct layout *layout = context;
    ew_edges_add(&layout->arena, &layout->edges, (uint32_t)layout->blocks.count - 1, successor_id);
    EW_PUSH(&layout->arena, layout->probability, probability);
}

static void map_copy(struct layout *layout)
{
    LLVMModuleRef copy = ew_host_clone_module(layout->job->module, is_in_copy, layout);
    EW_EACH_FUNCTION (function, copy) {
        if (!LLVMIsDeclaration(function)) {
            LLVMSetComdat(function, NULL);
            LLVMSetSection(function, ".text");
        }
    }
    ew_host_map_blocks(layout->job->host, copy,
                       &(struct ew_block_map_reader){layout, on_function, on_block, on_edge});
    finish_function(layout);
    LLVMDisposeModule(copy);
}

int ew_lay_out(struct ew_job *job)
{
    struct layout layout = {.job = job, .list.arena = &job->arena};
    uint64_t least_count = ew_module_threshold(job, LAYOUT_CUTOFF);
    if (least_count == UINT64_MAX || !ew_host_can_order_blocks(job->host))
        return 0;
    EW_EACH_FUNCTION (function, job->module)
        if (is_worth_laying_out(job, function, least_count))
            *ew_map_slot(&job->arena, &layout.chosen, ew_key_of(function)) = 0;
    if (layout.chosen.count == 0)
        return 0;
    map_copy(&layout);
    if (layout.list.count > 0)
        ew_host_order_blocks(
            job->host, ew_format(&job->arena, "v1\n%.*s", (int)layout.list.count, layout.list.at));
    return 0;
}
