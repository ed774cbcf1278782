#include "instrument/mapping/mapper.h"

#include "base/hash.h"

static int by_flow(const void *left, const void *right)
{
    const struct ew_block_by_flow *a = left, *b = right;
    return a->flow != b->flow ? EW_COMPARE(a->flow, b->flow) : EW_COMPARE(a->block, b->block);
}

static bool *find_deciding_counters(struct ew_mapper *m)
{
    bool *decides = EW_NEW(m->arena, bool, m->views.clang.counter_count);
    EW_EACH (region, m->views.clang.regions)
        if (region->kind == EW_LLVM_BRANCH && ew_llvm_tag(region->counter) == EW_LLVM_COUNTER &&
            !ew_is_constant_branch(region))
            decides[region->counter >> 2] = true;
    return decides;
}

void ew_mapper_evaluate(struct ew_mapper *m)
{
    const struct ew_llvm_mapping *clang = &m->views.clang;
    uint64_t *all = EW_NEW(m->arena, uint64_t, clang->counter_count),
             *surviving = EW_NEW(m->arena, uint64_t, clang->counter_count);
    for (uint32_t counter = 0; counter < clang->counter_count; counter++) {
        all[counter] = m->counter_flow[counter].all;
        surviving[counter] = m->counter_flow[counter].surviving;
    }
    m->all = ew_llvm_evaluate(m->arena, clang, all);
    m->surviving = ew_llvm_evaluate(m->arena, clang, surviving);
}

void ew_mapper_read_code(struct ew_mapper *m, const struct ew_ir_graph *graph)
{
    const struct ew_llvm_mapping *clang = &m->views.clang;
    m->graph = graph;
    m->points = ew_points_find(m->arena, m->views.sources, graph, clang->counter_count);
    m->circulation = ew_circulate(m->arena, &m->points, find_deciding_counters(m));

    m->counter_flow = EW_NEW(m->arena, struct ew_flow, clang->counter_count);
    uint64_t *symbols = EW_NEW(m->arena, uint64_t, clang->counter_count);
    for (uint32_t counter = 0; counter < clang->counter_count; counter++) {
        symbols[counter] = ew_hash(&counter, sizeof counter, 0);
        EW_EACH_INCREMENT (point, &m->points, counter) {
            m->counter_flow[counter].all += ew_flow_at(m, point).all;
            m->counter_flow[counter].surviving += ew_flow_at(m, point).surviving;
        }
    }
    m->symbols = ew_llvm_evaluate(m->arena, clang, symbols);
    ew_mapper_evaluate(m);

    for (uint32_t b = 0; b < graph->cfg.block_count; b++) {
        struct ew_flow flow = m->circulation.flow[b];
        if (flow.all != 0)
            EW_PUSH(m->arena, m->by_all, (struct ew_block_by_flow){flow.all, b});
        if (flow.surviving != 0)
            EW_PUSH(m->arena, m->by_surviving, (struct ew_block_by_flow){flow.surviving, b});
    }
    EW_SORT(m->by_all, by_flow);
    EW_SORT(m->by_surviving, by_flow);
}

uint32_t ew_point_with_flow(const struct ew_mapper *m, ew_blocks_by_flow list, uint64_t flow,
                            uint32_t anchor)
{
    const struct ew_block_by_flow *blocks = list.at;
    const uint32_t *first = m->points.first;
    size_t at;
    EW_FIRST_WHERE(at, list.count,
                   blocks[at].flow > flow ||
                       (blocks[at].flow == flow && first[blocks[at].block + 1] > anchor));
    if (at < list.count && blocks[at].flow == flow)
        return EW_MAX(anchor, first[blocks[at].block]);
    return at > 0 && blocks[at - 1].flow == flow ? first[blocks[at - 1].block + 1] - 1 : EW_NONE;
}

static uint32_t count_of(struct ew_mapper *m, struct ew_mapped_count count)
{
    if (count.kind >= EW_COUNT_SUM && count.right == EW_NEVER)
        return count.left;
    if (count.kind >= EW_COUNT_SUM && count.left == EW_NEVER)
        return count.kind == EW_COUNT_SUM ? count.right : EW_NEVER;
    uint32_t *index = ew_map_slot(m->arena, &m->known_counts, ew_hash(&count, sizeof count, 0));
    if (*index == EW_NONE) {
        *index = (uint32_t)m->mapping->counts.count;
        EW_PUSH(m->arena, m->mapping->counts, count);
    }
    return *index;
}

uint32_t ew_count_of_point(struct ew_mapper *m, uint32_t point)
{
    return LLVMIsAUnreachableInst(m->points.list.at[point].before) &&
                   point != m->points.first[m->points.list.at[point].block]
               ? EW_NEVER
               : count_of(m, (struct ew_mapped_count){EW_COUNT_STRETCH, point, 0});
}

uint32_t ew_count_of_edges(struct ew_mapper *m, ew_ids edges)
{
    const struct ew_cfg *cfg = &m->graph->cfg;
    uint32_t sum = EW_NEVER;
    EW_EACH (e, edges) {
        uint32_t to = cfg->edge[*e].dst;
        uint32_t one = ew_in_degree(cfg, to) == 1
                           ? ew_count_of_point(m, m->points.first[to])
                           : count_of(m, (struct ew_mapped_count){EW_COUNT_EDGE, *e, 0});
        sum = count_of(m, (struct ew_mapped_count){EW_COUNT_SUM, sum, one});
    }
    return sum;
}

uint32_t ew_count_of_new_probe(struct ew_mapper *m)
{
    EW_PUSH(m->arena, m->mapping->counts, (struct ew_mapped_count){.kind = EW_COUNT_PROBE});
    return (uint32_t)m->mapping->counts.count - 1;
}

/* Clang's expressions lean to the left, so this recurses only to the right. */
uint32_t ew_count_of_expression(struct ew_mapper *m, uint32_t counter)
{
    ew_ids chain = {0};
    for (; ew_llvm_tag(counter) >= EW_LLVM_DIFFERENCE;
         counter = m->views.clang.expressions.at[counter >> 2].left)
        EW_PUSH(m->arena, chain, counter);
    uint32_t count = EW_NEVER;
    if (ew_llvm_tag(counter) == EW_LLVM_COUNTER)
        EW_EACH_INCREMENT (point, &m->points, counter >> 2)
            count = count_of(
                m, (struct ew_mapped_count){EW_COUNT_SUM, count, ew_count_of_point(m, point)});
    while (chain.count > 0) {
        counter = chain.at[--chain.count];
        uint32_t right =
            ew_count_of_expression(m, m->views.clang.expressions.at[counter >> 2].right);
        count = count_of(m, (struct ew_mapped_count){ew_llvm_tag(counter) == EW_LLVM_SUM
                                                         ? EW_COUNT_SUM
                                                         : EW_COUNT_DIFFERENCE,
                                                     count, right});
    }
    return count;
}
