#include "opt/transform/layout.h"

#include "base/text/text.h"
#include "cfg/sets.h"
#include "ir/estimate.h"
#include "opt/journal.h"
#include "opt/layout/arrange.h"
#include "opt/layout/tail_duplication.h"
#include "opt/summary.h"

#include <llvm-c/Comdat.h>
#include <math.h>
#include <stdio.h>

/* Functions that hold this share of all counts are worth compiling twice. */
enum { LAYOUT_CUTOFF = 999000 };

/* LLVM orders a single short branch as well as we do, and its cold part would spare no cache line.
 */
static bool is_trivial(const struct ew_ir_graph *graph)
{
    enum { MOST_BLOCKS = 3, MOST_INSTRUCTIONS = 24 };
    unsigned size = 0;
    if (graph->cfg.block_count > MOST_BLOCKS)
        return false;
    for (uint32_t b = 0; b < graph->cfg.block_count; b++) {
        if (graph->cycles.innermost[b] != EW_NONE)
            return false;
        EW_EACH_INSTRUCTION (instruction, graph->block[b])
            size++;
    }
    return size <= MOST_INSTRUCTIONS;
}

static bool is_worth_laying_out(struct ew_job *job, LLVMValueRef function, uint64_t least_count)
{
    const char *name = ew_name_of(function), *section = LLVMGetSection(function);
    /* The list for the back end cannot spell some names, and a named section has no cold twin. */
    if (!ew_has_counts(job, function) || LLVMCountBasicBlocks(function) < 3 ||
        (section && *section) || name[0] == '\1' || name[strcspn(name, " \t\r\n")] != '\0')
        return false;
    double entries = (double)ew_entry_count(job, function), hottest = 0;

    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    const double *frequency = ew_ir_estimate(&arena, &graph).frequency;
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        hottest = EW_MAX(hottest, frequency[b]);
    bool is_worth = entries * hottest >= (double)least_count && !is_trivial(&graph);
    ew_arena_free(&arena);
    return is_worth;
}

/* The assembler cannot subtract labels that lie in two sections, and the jump of an `asm goto` may
 * be too short to reach another one. */
static bool must_stay_whole(LLVMValueRef function)
{
    EW_EACH_BLOCK (block, function) {
        if (LLVMIsACallBrInst(LLVMGetBasicBlockTerminator(block)))
            return true;
        if (!ew_host_has_address_taken(block))
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(LLVMBlockAddress(function, block)); use;
             use = LLVMGetNextUse(use))
            if (LLVMIsAConstantExpr(LLVMGetUser(use)) || LLVMIsAPtrToIntInst(LLVMGetUser(use)))
                return true;
    }
    return false;
}

struct layout {
    struct ew_job *job;
    struct ew_map chosen;
    uint64_t hot_count;
    struct ew_writer list;
    struct ew_writer journal;
};

/* The address of a block means nothing without its function's body. */
static bool points_into_omitted_body(const struct layout *layout, LLVMValueRef constant)
{
    if (LLVMIsABlockAddress(constant))
        return !ew_map_has(&layout->chosen, ew_key_of(LLVMGetBlockAddressFunction(constant)));
    for (int i = 0; !LLVMIsAGlobalValue(constant) && i < LLVMGetNumOperands(constant); i++)
        if (points_into_omitted_body(layout, LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

static bool is_in_copy(void *context, LLVMValueRef global)
{
    const struct layout *layout = context;
    if (LLVMIsAFunction(global))
        return ew_map_has(&layout->chosen, ew_key_of(global));
    /* Code generation looks at the contents of constants only. */
    return LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) &&
           !LLVMIsDeclaration(global) &&
           !points_into_omitted_body(layout, LLVMGetInitializer(global));
}

static void write_order(struct ew_writer *list, const struct ew_machine_function *function,
                        ew_paths paths, ew_ids order)
{
    ew_text_format(list, "f %s\n", function->name);
    EW_EACH (path, paths) {
        ew_text(list, "p");
        EW_EACH (block, *path)
            ew_text_number(list, " ", function->blocks[*block].id);
        ew_text(list, "\n");
    }
    ew_text(list, "c");
    EW_EACH (block, order) {
        ew_text_number(list, " ", function->blocks[*block].id);
        if (function->blocks[*block].copy)
            ew_text_number(list, ".", function->blocks[*block].copy);
    }
    ew_text(list, "\n");
}

static void write_journal(struct ew_arena *arena, struct ew_writer *journal,
                          const struct ew_machine_function *function, ew_ids order,
                          double jumps_before)
{
    const struct ew_cfg *cfg = &function->cfg;
    struct ew_layout_entry entry = {
        .function = function->name,
        .cfg = *cfg,
        .blocks = EW_NEW(arena, struct ew_journal_block, cfg->block_count),
        .edge_count = EW_NEW(arena, uint64_t, cfg->edge_count),
        .order = order,
        .jumps_before = ew_round_count(jumps_before),
        .jumps_after =
            ew_round_count(order.count ? ew_order_cost(arena, function, order) : jumps_before)};
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        const struct ew_machine_block *block = &function->blocks[b];
        entry.blocks[b] =
            (struct ew_journal_block){block->id, block->copy, block->size_bytes, block->line,
                                      ew_round_count(function->block_count[b])};
    }
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        entry.edge_count[e] = ew_round_count(function->edge_count[e]);
    ew_journal_put_layout(journal, &entry);
}

static int arrange_function(struct layout *layout, struct ew_arena *arena,
                            const struct ew_mapped_function *mapped)
{
    struct ew_job *job = layout->job;
    LLVMValueRef source = LLVMGetNamedFunction(job->module, mapped->name);
    struct ew_machine_function function = {.name = mapped->name, .blocks = mapped->blocks.at};
    if (!source || !ew_mapped_graph(arena, mapped, &function.cfg))
        return 0;
    ew_machine_count(arena, &function, mapped->probability.at, (double)ew_entry_count(job, source));
    double jumps_before = ew_order_cost(
        arena, &function,
        (ew_ids){.at = ew_sets_new(arena, mapped->blocks.count), .count = mapped->blocks.count});

    const bool *disabled = job->settings.disabled;
    ew_paths paths = {0};
    double executed = ew_executed_blocks(&function);
    if (!disabled[EW_STEP_CLONING])
        paths = ew_clone_paths(arena, &function, (double)layout->hot_count);
    if (job->checks && fabs(ew_executed_blocks(&function) - executed) > 1e-6 * executed)
        return ew_fail(
            &job->error,
            "check failed after edgewise-layout: %s: copying blocks changed how many run",
            function.name);
    ew_ids order = ew_arrange(
        arena, &function,
        (struct ew_layout_steps){.split = !disabled[EW_STEP_SPLITTING] && !must_stay_whole(source),
                                 .place = !disabled[EW_STEP_PLACEMENT],
                                 .choose_bottoms = !disabled[EW_STEP_LOOP_BOTTOMS]});
    if (order.count > 0)
        write_order(&layout->list, &function, paths, order);
    write_journal(arena, &layout->journal, &function, order, jumps_before);
    return 0;
}

/* The back end's choices depend on the order of each value's uses, which a copy does not keep.
 * Setting every operand again gives both the same. */
static void order_uses(LLVMValueRef function)
{
    EW_EACH_BLOCK (block, function)
        EW_EACH_INSTRUCTION (instruction, block)
            for (unsigned i = 0, n = (unsigned)LLVMGetNumOperands(instruction); i < n; i++)
                LLVMSetOperand(instruction, i, LLVMGetOperand(instruction, i));
}

static int arrange_copy(struct layout *layout)
{
    LLVMModuleRef copy = ew_host_clone_module(layout->job->module, is_in_copy, layout);
    EW_EACH_FUNCTION (function, copy) {
        if (!LLVMIsDeclaration(function)) {
            order_uses(function);

            LLVMSetComdat(function, NULL);
            LLVMSetSection(function, ".text");
        }
    }
    struct ew_block_map map = {.arena = &layout->job->arena};
    bool has_map = ew_host_map_blocks(layout->job->host, copy, &map);
    LLVMDisposeModule(copy);
    int status = has_map
                     ? 0
                     : ew_fail(&layout->job->error,
                               "this LLVM's back end does not report its blocks; pass "
                               "-fno-edgewise-cloning, -placement, -loop-bottoms and -splitting");
    for (size_t f = 0; f < map.functions.count && status == 0; f++) {
        struct ew_arena arena = {0};
        status = arrange_function(layout, &arena, &map.functions.at[f]);
        ew_arena_free(&arena);
    }
    return status;
}

/* A user who asks the back end for another layout gets that one. */
static bool takes_our_order(struct ew_back_end back_end)
{
    return back_end.exists && !back_end.has_block_sections && !back_end.splits_functions;
}

enum ew_outcome ew_lay_out(struct ew_job *job)
{
    struct layout layout = {.job = job,
                            .hot_count = ew_module_threshold(job, EW_HOT_CUTOFF),
                            .list.arena = &job->arena,
                            .journal.arena = &job->arena};
    uint64_t least_count = ew_module_threshold(job, LAYOUT_CUTOFF);
    if (least_count == UINT64_MAX || !takes_our_order(ew_host_back_end(job->host)))
        return EW_UNCHANGED;
    EW_EACH_FUNCTION (function, job->module) {
        if (is_worth_laying_out(job, function, least_count)) {
            ew_map_mark(&job->arena, &layout.chosen, ew_key_of(function));
            order_uses(function);
        }
    }
    if (layout.chosen.count == 0)
        return EW_UNCHANGED;
    if (arrange_copy(&layout) != 0)
        return EW_FAILED;
    ew_journal_commit(job, &layout.journal);
    if (job->settings.print_after >> EW_PASS_LAYOUT & 1) /* the order is not part of the IR */
        fprintf(stderr, "; *** Block order ***\n%.*s", (int)layout.list.count, layout.list.at);
    if (layout.list.count > 0)
        ew_host_order_blocks(
            job->host, ew_format(&job->arena, "v1\n%.*s", (int)layout.list.count, layout.list.at));
    return EW_CHANGED;
}
