#include "instrument/mapping/points.h"

#include "instrument/mapping/records.h"
#include "instrument/source/may_not_return.h"

#include <llvm-c/DebugInfo.h>

struct finder {
    struct ew_arena *arena;
    struct ew_sources *sources;
    struct ew_points points;
    uint32_t counter_count;
    unsigned sanitizer_mark;
    LLVMMetadataRef last_location;
};

/* What only some builds have must not decide where a line is counted. */
static bool is_in_every_build(const struct finder *f, LLVMValueRef instruction)
{
    return !ew_calls_named(instruction, "llvm.lifetime.") &&
           !ew_calls_named(instruction, "llvm.fake.use") &&
           !LLVMGetMetadata(instruction, f->sanitizer_mark);
}

static void note_location(struct finder *f, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location || location == f->last_location || LLVMDILocationGetLine(location) == 0 ||
        !is_in_every_build(f, instruction))
        return;
    f->last_location = location;
    EW_PUSH(f->arena, f->points.locations,
            (struct ew_code_location){
                ew_source_of_scope(f->sources, LLVMDILocationGetScope(location)),
                {LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)},
                (uint32_t)f->points.list.count - 1,
                LLVMIsABranchInst(instruction) || LLVMIsAPHINode(instruction)});
}

static void note_increment(struct finder *f, uint32_t counter)
{
    struct ew_points *points = &f->points;
    EW_PUSH(
        f->arena, points->increments,
        (struct ew_increment){(uint32_t)points->list.count - 1, points->first_increment[counter]});
    points->first_increment[counter] = (uint32_t)points->increments.count - 1;
}

static bool must_end_function(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) &&
           LLVMGetTailCallKind(instruction) == LLVMTailCallKindMustTail;
}

static void read_block(struct finder *f, uint32_t b)
{
    static const struct ew_returning none;
    struct ew_points *points = &f->points;
    bool is_reached = ew_dfs_reaches(&points->graph->dfs, b), opens = true;
    points->first[b] = (uint32_t)points->list.count;
    EW_PUSH(f->arena, points->list, (struct ew_point_in_code){.block = b});
    f->last_location = NULL;
    for (LLVMValueRef at = ew_block_start(points->graph->block[b]), next; at;
         at = next, opens = false) {
        next = LLVMGetNextInstruction(at);
        struct ew_point_in_code *point = &points->list.at[points->list.count - 1];
        uint32_t counter = ew_incremented_counter(at);
        if (counter != EW_NONE) {
            if (counter < f->counter_count)
                points->is_incremented[counter] = true;
            if (is_reached && counter < f->counter_count) {
                note_increment(f, counter);
                points->opening_counter[b] = opens ? counter : points->opening_counter[b];
            }
            LLVMInstructionEraseFromParent(at);
            continue;
        }
        point->before = point->before ? point->before : at;
        if (!is_reached)
            continue;
        note_location(f, at);
        if (!ew_may_not_return(&none, at))
            continue;
        point->may_not_return = true;
        if (next && !must_end_function(at)) {
            EW_PUSH(f->arena, points->list, (struct ew_point_in_code){.block = b});
            f->last_location = NULL;
        }
    }
}

struct ew_points ew_points_find(struct ew_arena *arena, struct ew_sources *sources,
                                const struct ew_ir_graph *graph, uint32_t counter_count)
{
    uint32_t block_count = graph->cfg.block_count;
    struct finder f = {.arena = arena,
                       .sources = sources,
                       .points = {.graph = graph,
                                  .first = EW_NEW(arena, uint32_t, (size_t)block_count + 1),
                                  .first_increment = ew_new_ids(arena, counter_count),
                                  .is_incremented = EW_NEW(arena, bool, counter_count),
                                  .opening_counter = ew_new_ids(arena, block_count)},
                       .counter_count = counter_count,
                       .sanitizer_mark = ew_metadata_kind(
                           LLVMGetTypeContext(LLVMTypeOf(graph->function)), "nosanitize")};
    for (uint32_t b = 0; b < block_count; b++)
        read_block(&f, b);
    f.points.first[block_count] = (uint32_t)f.points.list.count;
    return f.points;
}

void ew_points_to_stretches(struct ew_arena *arena, const struct ew_points *points,
                            struct ew_described *described)
{
    struct ew_function *function = &described->function;
    uint32_t *stretch_of = ew_new_ids(arena, points->list.count);
    EW_EACH (count, function->mapping.counts)
        if (count->kind == EW_COUNT_STRETCH)
            stretch_of[count->left] = 0;
    const struct ew_stretch *whole_blocks = function->stretches.at;
    function->stretches = (__typeof__(function->stretches)){0};
    described->stretch_start.count = 0;
    for (uint32_t p = 0; p < points->list.count; p++) {
        struct ew_point_in_code point = points->list.at[p];
        struct ew_source_block *block = &function->blocks[point.block];
        bool opens = p == points->first[point.block];
        if (opens)
            *block = (struct ew_source_block){.first_stretch = (uint32_t)function->stretches.count};
        if (opens || stretch_of[p] != EW_NONE) {
            struct ew_stretch stretch = opens ? whole_blocks[point.block] : (struct ew_stretch){0};
            stretch.probe = stretch_of[p];
            stretch_of[p] = (uint32_t)function->stretches.count;
            EW_PUSH(arena, function->stretches, stretch);
            EW_PUSH(arena, described->stretch_start, point.before);
            block->stretch_count++;
            block->may_not_return = false;
        }
        block->may_not_return |= point.may_not_return;
    }
    EW_EACH (count, function->mapping.counts)
        if (count->kind == EW_COUNT_STRETCH)
            count->left = stretch_of[count->left];
}
