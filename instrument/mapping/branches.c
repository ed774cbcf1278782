#include "instrument/mapping/branches.h"

#include "base/hash.h"
#include "base/os/path.h"

#include <llvm-c/DebugInfo.h>

struct brancher {
    struct ew_mapper *m;
    const struct ew_cfg *cfg;
    /* By counter: the branch region that is true when it counts, and how many are. A switch with
     * one label has a second such region, for its missing default. */
    const struct ew_llvm_region **region_of;
    uint32_t *region_count;
    bool *is_label;     /* by counter */
    uint32_t *in_flood; /* by block: the leaf that was last found to hold it */
};

static uint32_t plain_counter(uint32_t counter)
{
    return ew_llvm_tag(counter) == EW_LLVM_COUNTER ? counter >> 2 : EW_NONE;
}

static uint64_t condition_key(const struct ew_llvm_region *region, uint64_t symbol)
{
    return ew_hash(&region->start, sizeof region->start, symbol + region->view);
}

uint32_t ew_point_of_condition(const struct ew_mapper *m, const struct ew_llvm_region *region)
{
    return ew_map_get(&m->branch_points,
                      condition_key(region, ew_llvm_value(m->symbols, region->counter)));
}

uint32_t ew_count_of_like_outcome(const struct ew_mapper *m, const struct ew_llvm_region *region)
{
    return ew_map_get(&m->side_counts, ew_llvm_value(m->symbols, region->counter));
}

static bool is_written_label(struct ew_mapper *m, const struct ew_llvm_region *region)
{
    const char *text = ew_text_of(&m->views, region);
    return ew_starts_with(text, "case ") || ew_starts_with(text, "case(") ||
           ew_starts_with(text, "case'") || strcmp(text, "default") == 0;
}

static void index_regions(struct brancher *b)
{
    struct ew_mapper *m = b->m;
    EW_EACH (region, m->views.clang.regions) {
        uint32_t counter = plain_counter(region->counter);
        if (region->kind != EW_LLVM_BRANCH || counter == EW_NONE || ew_is_constant_branch(region) ||
            !m->views.at[region->view].source)
            continue;
        if (b->region_count[counter]++ == 0 || !is_written_label(m, b->region_of[counter]))
            b->region_of[counter] = region;
    }
}

static void add_branch(struct ew_mapper *m, struct ew_source_place place, const char *text,
                       size_t first)
{
    EW_PUSH(m->arena, m->mapping->branches,
            (struct ew_branch){place, text, (uint32_t)first,
                               (uint32_t)(m->mapping->outcomes.count - first)});
}

static const struct ew_llvm_region *label_at(const struct brancher *b, uint32_t block)
{
    uint32_t counter = b->m->points.opening_counter[block];
    return counter == EW_NONE ? NULL : b->region_of[counter];
}

/* A label that a macro makes is named by its value. */
static void add_label(struct brancher *b, uint32_t block, const char *by_value)
{
    struct ew_mapper *m = b->m;
    const struct ew_llvm_region *label = label_at(b, block);
    const struct ew_view *view = &m->views.at[label->view];
    const struct ew_llvm_region *shown =
        view->use == EW_NONE ? label : &m->views.clang.regions.at[view->use];
    b->is_label[label->counter >> 2] = true;
    EW_PUSH(
        m->arena, m->mapping->outcomes,
        (struct ew_branch_outcome){
            shown == label && is_written_label(m, label) ? ew_text_of(&m->views, label) : by_value,
            ew_reported_line(&m->views, &m->views.at[shown->view], shown->start.line).number,
            ew_count_of_point(m, m->points.first[block])});
}

static const char *name_case(struct ew_mapper *m, LLVMValueRef value)
{
    char *printed = LLVMPrintValueToString(value);
    const char *name = ew_format(m->arena, "case %s", strchr(printed, ' ') + 1);
    LLVMDisposeMessage(printed);
    return name;
}

/* Clang tests for a wide range of values after the switch has found no other label. */
static uint32_t add_ranges(struct brancher *b, uint32_t edge)
{
    const struct ew_ir_graph *graph = b->m->graph;
    for (uint32_t at; ew_out_degree(b->cfg, at = b->cfg->edge[edge].dst) == 2;
         edge = ew_out_edge(b->cfg, at, 1)) {
        LLVMValueRef test = LLVMGetFirstInstruction(graph->block[at]);
        uint32_t inside = b->cfg->edge[ew_out_edge(b->cfg, at, 0)].dst;
        if (LLVMGetInstructionOpcode(test) != LLVMSub || !label_at(b, inside) ||
            b->m->points.opening_counter[at] != EW_NONE)
            break;
        add_label(b, inside,
                  ew_format(b->m->arena, "%s ...", name_case(b->m, LLVMGetOperand(test, 1))));
    }
    return edge;
}

/* Clang's mapping has no region for the word `switch`, so the place is that of the instruction. */
static struct ew_source_place place_of_switch(struct ew_mapper *m, LLVMValueRef choice,
                                              const struct ew_llvm_region *label)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(choice);
    const struct ew_source *presumed =
        location ? ew_source_of_scope(m->views.sources, LLVMDILocationGetScope(location)) : NULL;
    uint32_t use = m->views.at[label->view].use;
    for (uint32_t v = 0; presumed && v < m->views.clang.views.count; v++) {
        struct ew_view *view = &m->views.at[v];
        uint32_t line = view->source && view->use == EW_NONE
                            ? ew_view_line(view, presumed, LLVMDILocationGetLine(location))
                            : 0;
        struct ew_position at = {line, LLVMDILocationGetColumn(location)};
        if (line == 0 || line < view->first_line)
            continue;
        if (use != EW_NONE &&
            ew_position_key(m->views.clang.regions.at[use].start) == ew_position_key(at))
            break;
        return ew_place_of(
            &m->views,
            &(struct ew_llvm_region){.kind = EW_LLVM_BRANCH,
                                     .view = v,
                                     .start = at,
                                     .end = {line, at.column + (uint32_t)strlen("switch")}},
            "");
    }
    return ew_place_of(&m->views, label, "");
}

static void map_switch(struct brancher *b, uint32_t block)
{
    struct ew_mapper *m = b->m;
    LLVMValueRef choice = m->graph->terminator[block];
    size_t first = m->mapping->outcomes.count;
    const struct ew_llvm_region *label = NULL;
    EW_EACH_OUT (e, b->cfg, block) {
        uint32_t to = b->cfg->edge[e].dst, index = m->graph->first_successor[e];
        if (index == 0 || !label_at(b, to))
            continue;
        label = label ? label : label_at(b, to);
        add_label(b, to, name_case(m, ew_host_case_value(choice, index)));
    }
    uint32_t tests = b->cfg->edge[ew_out_edge(b->cfg, block, 0)].dst;
    uint32_t rest = add_ranges(b, ew_out_edge(b->cfg, block, 0)), to = b->cfg->edge[rest].dst;
    if (!label)
        label = label_at(b, to == tests ? to : b->cfg->edge[ew_out_edge(b->cfg, tests, 0)].dst);
    if (!label) /* a switch of the compiler's own, or one without labels */
        return;
    if (label_at(b, to))
        add_label(b, to, "default");
    else
        EW_PUSH(
            m->arena, m->mapping->outcomes,
            (struct ew_branch_outcome){"default", 0, ew_count_of_edges(m, (ew_ids){&rest, 1, 1})});
    if (m->mapping->outcomes.count - first > 1)
        add_branch(m, place_of_switch(m, choice, label), "", first);
    else
        m->mapping->outcomes.count = first;
}

static void enclose(struct brancher *b, uint32_t block, uint32_t leaf, ew_ids *flood)
{
    if (b->in_flood[block] == leaf || !ew_dfs_reaches(&b->m->graph->dfs, block))
        return;
    b->in_flood[block] = leaf;
    EW_PUSH(b->m->arena, *flood, block);
}

/* The blocks that decide whether `target` is entered: its predecessors and, if there are several,
 * all blocks back to the one that they have in common. */
static ew_ids find_deciders(struct brancher *b, uint32_t target, uint32_t leaf)
{
    ew_ids flood = {0};
    EW_EACH_IN (e, b->cfg, target)
        enclose(b, b->cfg->edge[e].src, leaf, &flood);
    for (size_t done = 0; flood.count - done > 1; done++) {
        size_t latest = done;
        for (size_t i = done; i < flood.count; i++)
            latest = flood.at[i] > flood.at[latest] ? i : latest;
        uint32_t block = flood.at[latest];
        flood.at[latest] = flood.at[done];
        flood.at[done] = block;
        EW_EACH_IN (e, b->cfg, block)
            enclose(b, b->cfg->edge[e].src, leaf, &flood);
    }
    return flood;
}

static bool is_test(const struct brancher *b, uint32_t block)
{
    LLVMValueRef branch = b->m->graph->terminator[block];
    return LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
           !LLVMGetMetadata(branch,
                            ew_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(branch)), "nosanitize"));
}

/* Returns false unless the counter is incremented where a branch leads. */
static bool find_edges(struct brancher *b, struct ew_leaf *leaf, uint32_t counter, bool value)
{
    struct ew_mapper *m = b->m;
    uint32_t id = (uint32_t)m->leaves.count;
    if (counter == EW_NONE)
        return false;
    EW_EACH_INCREMENT (point, &m->points, counter) {
        uint32_t target = m->points.list.at[point].block;
        if (m->points.opening_counter[target] != counter)
            continue;
        ew_ids flood = find_deciders(b, target, id);
        EW_EACH (block, flood) {
            EW_EACH_OUT (e, b->cfg, *block) {
                uint32_t to = b->cfg->edge[e].dst;
                if (to != target && (!is_test(b, *block) || (b->in_flood[to] == id && to > *block)))
                    continue;
                EW_PUSH(m->arena, leaf->edges[(to == target) == value], e);
                leaf->block = EW_MAX(leaf->block, *block);
            }
        }
        EW_EACH (block, flood) {
            b->in_flood[*block] = EW_NONE;
            if (flood.count > 1)
                m->enclosing_leaf[*block] = id;
        }
    }
    leaf->counter = counter;
    if (leaf->edges[!value].count > 0)
        return true;
    *leaf = (struct ew_leaf){.region = leaf->region};
    return false;
}

/* Whether a region without a branch is a condition in code that was left out. */
static bool is_dead_condition(struct brancher *b, const struct ew_llvm_region *region)
{
    uint32_t counter = plain_counter(region->counter);
    return ew_flow_of(b->m, region->counter).surviving == 0 &&
           ew_flow_of(b->m, region->false_counter).surviving == 0 &&
           (counter == EW_NONE ? plain_counter(region->false_counter) != EW_NONE
                               : b->region_count[counter] == 1 && !is_written_label(b->m, region));
}

static void map_condition(struct brancher *b, const struct ew_llvm_region *region)
{
    struct ew_mapper *m = b->m;
    struct ew_leaf leaf = {.region = region};
    uint32_t counter = plain_counter(region->counter);
    if (counter != EW_NONE && b->is_label[counter])
        return;
    bool is_live = counter != EW_NONE
                       ? find_edges(b, &leaf, counter, true)
                       : find_edges(b, &leaf, plain_counter(region->false_counter), false);
    if (!is_live && !is_dead_condition(b, region))
        return;
    size_t first = m->mapping->outcomes.count;
    uint64_t symbol = 0;
    for (int value = 1; value >= 0; value--) {
        uint32_t count = ew_count_of_edges(m, leaf.edges[value]);
        uint64_t side = ew_llvm_value(m->symbols, value ? region->counter : region->false_counter);
        EW_PUSH(m->arena, m->mapping->outcomes,
                (struct ew_branch_outcome){value ? "true" : "false", 0, count});
        *ew_map_slot(m->arena, &m->side_counts, side) = count;
        symbol += side;
    }
    const char *text =
        m->views.at[region->view].use == EW_NONE ? "" : ew_text_of(&m->views, region);
    leaf.branch = (uint32_t)m->mapping->branches.count;
    add_branch(m, ew_place_of(&m->views, region, text), text, first);
    if (!is_live)
        return;
    EW_PUSH(m->arena, m->leaves, leaf);
    if (leaf.edges[false].count + leaf.edges[true].count == 2)
        *ew_map_slot(m->arena, &m->branch_points, condition_key(region, symbol)) =
            m->points.first[leaf.block + 1] - 1;
}

void ew_map_branches(struct ew_mapper *m)
{
    uint32_t counters = m->views.clang.counter_count, blocks = m->graph->cfg.block_count;
    struct brancher b = {.m = m,
                         .cfg = &m->graph->cfg,
                         .region_of = EW_NEW(m->arena, const struct ew_llvm_region *, counters),
                         .region_count = EW_NEW(m->arena, uint32_t, counters),
                         .is_label = EW_NEW(m->arena, bool, counters),
                         .in_flood = ew_new_ids(m->arena, blocks)};
    m->enclosing_leaf = ew_new_ids(m->arena, blocks);
    index_regions(&b);
    for (uint32_t block = 0; block < blocks; block++)
        if (LLVMIsASwitchInst(m->graph->terminator[block]) && ew_dfs_reaches(&m->graph->dfs, block))
            map_switch(&b, block);
    EW_EACH (region, m->views.clang.regions)
        if (region->kind == EW_LLVM_BRANCH && m->views.at[region->view].source &&
            !ew_is_constant_branch(region))
            map_condition(&b, region);
}
