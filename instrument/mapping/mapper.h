/* The state that the steps of mapping one function share, and the counts that they refer to. */
#ifndef EW_INSTRUMENT_MAPPING_MAPPER_H
#define EW_INSTRUMENT_MAPPING_MAPPER_H

#include "instrument/mapping/circulation.h"
#include "instrument/mapping/views.h"

/* The count of what cannot run. */
enum { EW_NEVER = 0 };

/* A condition of the source that has a branch in the code. */
struct ew_leaf {
    const struct ew_llvm_region *region;
    uint32_t branch;  /* in the mapping */
    uint32_t counter; /* clang's, for one of its values */
    ew_ids edges[2];  /* by value */
    uint32_t block;   /* the last that one of those leaves */
};

struct ew_block_by_flow {
    uint64_t flow;
    uint32_t block;
};
typedef EW_VECTOR(struct ew_block_by_flow) ew_blocks_by_flow;

struct ew_mapper {
    struct ew_arena *arena;
    struct ew_views views;
    struct ew_mapping *mapping;

    /* A function that was not emitted has none of the rest. */
    const struct ew_ir_graph *graph;
    struct ew_points points;
    struct ew_circulation circulation;
    struct ew_flow *counter_flow; /* by clang's counter */
    /* Clang's expressions by the two flows, and by counters that are all independent. */
    struct ew_llvm_values all, surviving, symbols;
    ew_blocks_by_flow by_all, by_surviving;
    struct ew_map known_counts;

    EW_VECTOR(struct ew_leaf) leaves;
    uint32_t *enclosing_leaf; /* by block: a leaf such as `a ? b : c`, which has several branches */
    struct ew_map branch_points, side_counts; /* see instrument/mapping/branches.h */
};

/* Finds the function's points and flows. */
void ew_mapper_read_code(struct ew_mapper *mapper, const struct ew_ir_graph *graph);
/* After a change to `counter_flow`. */
void ew_mapper_evaluate(struct ew_mapper *mapper);

static inline bool ew_is_constant_branch(const struct ew_llvm_region *region)
{
    return region->counter == EW_LLVM_ZERO || region->false_counter == EW_LLVM_ZERO;
}

static inline struct ew_flow ew_flow_of(const struct ew_mapper *mapper, uint32_t counter)
{
    return (struct ew_flow){ew_llvm_value(mapper->all, counter),
                            ew_llvm_value(mapper->surviving, counter)};
}

static inline struct ew_flow ew_flow_at(const struct ew_mapper *mapper, uint32_t point)
{
    return mapper->circulation.flow[mapper->points.list.at[point].block];
}

/* The first point from `anchor` on that has this flow, or else the last before it; or EW_NONE. */
uint32_t ew_point_with_flow(const struct ew_mapper *mapper, ew_blocks_by_flow blocks, uint64_t flow,
                            uint32_t anchor);

/* Each returns an index among the mapping's counts. */
uint32_t ew_count_of_point(struct ew_mapper *mapper, uint32_t point);
uint32_t ew_count_of_edges(struct ew_mapper *mapper, ew_ids edges);
uint32_t ew_count_of_new_probe(struct ew_mapper *mapper);
/* As clang would compute it, which is too high after a call that did not return. */
uint32_t ew_count_of_expression(struct ew_mapper *mapper, uint32_t counter);

#endif
