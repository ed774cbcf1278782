#include "instrument/mapping/decisions.h"

#include "base/os/path.h"

/* Where one value of a leaf leads: to another leaf, or else to a block and perhaps a result. */
struct target {
    uint32_t leaf, block;
    int result; /* -1 if the block says which */
};

struct operand {
    struct target next[2];
    bool is_logical; /* an operand of && or || */
    uint32_t decision, index;
};

struct decider {
    struct ew_mapper *m;
    const struct ew_ir_graph *graph;
    struct ew_map leaf_by_flow;
    struct operand *operands; /* by leaf */
    ew_path_steps steps;
};

enum block_role { OTHER, COUNTS_OPERAND, STARTS_OPERAND, JOINS };

static enum block_role role_of(const struct decider *d, uint32_t block)
{
    static const struct {
        const char *name;
        enum block_role role;
    } roles[] = {{"lop.rhscnt", COUNTS_OPERAND},
                 {"land.rhscnt", COUNTS_OPERAND},
                 {"lor.rhscnt", COUNTS_OPERAND},
                 {"land.lhs.true", STARTS_OPERAND},
                 {"lor.lhs.false", STARTS_OPERAND},
                 {"land.rhs", STARTS_OPERAND},
                 {"lor.rhs", STARTS_OPERAND},
                 {"land.end", JOINS},
                 {"lor.end", JOINS}};
    for (size_t i = 0; i < EW_LENGTH(roles); i++)
        if (ew_starts_with(LLVMGetBasicBlockName(d->graph->block[block]), roles[i].name))
            return roles[i].role;
    return OTHER;
}

/* The one value whose truth a walk knows. */
struct knowledge {
    LLVMValueRef value;
    int truth;
};

/* Returns -1 if it does not follow. In C, `!x` is also widened to an int and tested again. */
static int truth_of(LLVMValueRef value, struct knowledge known)
{
    if (LLVMIsAConstantInt(value))
        return !LLVMIsNull(value);
    if (value == known.value)
        return known.truth;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool negates = opcode == LLVMXor && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    bool tests = opcode == LLVMICmp && LLVMGetICmpPredicate(value) == LLVMIntNE &&
                 LLVMIsNull(LLVMGetOperand(value, 1));
    int inner =
        negates || tests || opcode == LLVMZExt ? truth_of(LLVMGetOperand(value, 0), known) : -1;
    return inner < 0 ? -1 : inner != negates;
}

/* A decision's result takes in the `!` before it, as it does where the decision only branches. */
static int truth_of_whole(struct knowledge known)
{
    for (LLVMUseRef use; known.value && (use = LLVMGetFirstUse(known.value));) {
        int truth = truth_of(LLVMGetUser(use), known);
        if (truth < 0 || LLVMGetNextUse(use))
            break;
        known = (struct knowledge){LLVMGetUser(use), truth};
    }
    return known.truth;
}

static uint32_t successor(const struct decider *d, uint32_t block, unsigned index)
{
    return ew_ir_block_id(d->graph, LLVMGetSuccessor(d->graph->terminator[block], index));
}

/* The block after one that only jumps or that tests a constant; else EW_NONE. */
static uint32_t certain_successor(const struct decider *d, uint32_t block)
{
    LLVMValueRef branch = d->graph->terminator[block];
    if (!LLVMIsABranchInst(branch))
        return EW_NONE;
    if (!LLVMIsConditional(branch))
        return successor(d, block, 0);
    LLVMValueRef condition = LLVMGetCondition(branch);
    return LLVMIsAConstantInt(condition) ? successor(d, block, LLVMIsNull(condition) != 0)
                                         : EW_NONE;
}

/* Learns the value of a join's phi. Returns false if it does not follow from what is known. */
static bool enter_join(const struct decider *d, struct ew_edge edge, struct knowledge *known)
{
    LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(d->graph->block[edge.dst]));
    int truth =
        phi ? truth_of(ew_incoming_from(phi, d->graph->block[edge.src]), *known) : known->truth;
    if (phi && truth >= 0)
        *known = (struct knowledge){phi, truth};
    return truth >= 0;
}

static bool leaves_enclosure(const struct decider *d, uint32_t leaf, uint32_t block)
{
    uint32_t around = d->m->enclosing_leaf[d->m->leaves.at[leaf].block];
    return around != EW_NONE && around != leaf && d->m->enclosing_leaf[block] != around;
}

static struct target follow(struct decider *d, uint32_t leaf, uint32_t e)
{
    struct ew_edge at = d->graph->cfg.edge[e];
    LLVMValueRef branch = d->graph->terminator[at.src];
    struct knowledge known = {LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL,
                              d->graph->first_successor[e] == 0};
    for (bool has_joined = false;; at = (struct ew_edge){at.dst, certain_successor(d, at.dst)}) {
        enum block_role role = at.dst == EW_NONE ? OTHER : role_of(d, at.dst);
        if (has_joined && (role != JOINS || !enter_join(d, at, &known)))
            return (struct target){EW_NONE, at.src, truth_of_whole(known)};
        if (role == OTHER || (role == STARTS_OPERAND && leaves_enclosure(d, leaf, at.dst)))
            return (struct target){EW_NONE, at.dst, -1};
        if (role == JOINS && !has_joined && !(has_joined = enter_join(d, at, &known)))
            return (struct target){EW_NONE, EW_NONE, -1};
        d->operands[leaf].is_logical |=
            role != COUNTS_OPERAND ||
            d->m->points.opening_counter[at.dst] == d->m->leaves.at[leaf].counter;
        uint32_t next = ew_map_get(&d->leaf_by_flow, d->m->circulation.flow[at.dst].all);
        if (role == STARTS_OPERAND && next != EW_NONE && d->m->leaves.at[next].block >= at.dst)
            return (struct target){next, EW_NONE, -1};
    }
}

/* Where a decision only branches, it is true if it reaches the earlier of its two ends. */
static bool find_results(struct decider *d, ew_ids leaves, struct ew_condition *conditions)
{
    uint32_t first = EW_NONE, last = 0;
    EW_EACH (leaf, leaves) {
        for (int value = 0; value < 2; value++) {
            struct target next = d->operands[*leaf].next[value];
            first = next.leaf == EW_NONE ? EW_MIN(first, next.block) : first;
            last = next.leaf == EW_NONE ? EW_MAX(last, next.block) : last;
        }
    }
    for (size_t c = 0; c < leaves.count; c++) {
        for (int value = 0; value < 2; value++) {
            struct target next = d->operands[leaves.at[c]].next[value];
            if (next.leaf != EW_NONE
                    ? d->operands[next.leaf].decision != d->operands[leaves.at[c]].decision
                    : next.block != first && next.block != last)
                return false;
            conditions[c].next[value] = next.leaf != EW_NONE
                                            ? EW_FIRST_CONDITION + d->operands[next.leaf].index
                                        : next.result >= 0 ? (uint32_t)next.result
                                                           : next.block == first;
        }
    }
    return last != EW_NONE;
}

/* Adds the counts that belong to one value of a condition, and the steps that keep them. */
static void count_value(struct decider *d, const struct ew_leaf *leaf, struct ew_path_step step,
                        struct ew_decision_paths paths, uint32_t next)
{
    struct ew_mapper *m = d->m;
    bool masks = paths.vector_count == 0, ends = next < EW_FIRST_CONDITION;
    uint32_t width = paths.width[step.condition];
    if (!masks && ends && width == 1) {
        const struct ew_branch *branch = &m->mapping->branches.at[leaf->branch];
        EW_PUSH(m->arena, m->mapping->vectors,
                m->mapping->outcomes.at[branch->first_outcome + !step.value].count);
        return;
    }
    if (!masks && !ends && paths.width[next - EW_FIRST_CONDITION] == 1)
        return;
    for (uint32_t left = masks ? 1 : ends ? width : 0; left > 0; left--)
        EW_PUSH(m->arena, m->mapping->vectors, ew_count_of_new_probe(m));
    EW_EACH (edge, leaf->edges[step.value]) {
        step.edge = *edge;
        EW_PUSH(m->arena, d->steps, step);
    }
}

static void add_decision(struct decider *d, ew_ids leaves)
{
    struct ew_mapper *m = d->m;
    struct ew_mapping *mapping = m->mapping;
    uint32_t count = (uint32_t)leaves.count;
    struct ew_condition *conditions = EW_NEW(m->arena, struct ew_condition, count);
    if (!find_results(d, leaves, conditions))
        return;
    struct ew_decision_paths paths = ew_decision_paths(m->arena, conditions, count);
    EW_PUSH(m->arena, mapping->decisions,
            (struct ew_decision){(uint32_t)mapping->conditions.count, count,
                                 (uint32_t)mapping->vectors.count, paths.count_count});
    for (uint32_t c = 0; c < count; c++) {
        const struct ew_leaf *leaf = &m->leaves.at[leaves.at[c]];
        conditions[c].branch = leaf->branch;
        mapping->branches.at[leaf->branch].text = ew_text_of(&m->views, leaf->region);
        EW_PUSH(m->arena, mapping->conditions, conditions[c]);
        struct ew_path_step step = {.decision = (uint32_t)mapping->decisions.count - 1,
                                    .condition = c};
        for (int value = 0; value < 2 && paths.count_count > 0; value++) {
            step.value = value;
            count_value(d, leaf, step, paths, conditions[c].next[value]);
        }
    }
}

struct ranked {
    uint32_t block, leaf;
};

static int by_block(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->block, a->leaf), ew_pair_key(b->block, b->leaf));
}

ew_path_steps ew_map_decisions(struct ew_mapper *m)
{
    struct decider d = {
        .m = m, .graph = m->graph, .operands = EW_NEW(m->arena, struct operand, m->leaves.count)};
    EW_VECTOR(struct ranked) order = {0};
    for (uint32_t leaf = 0; leaf < m->leaves.count; leaf++)
        EW_PUSH(m->arena, order, (struct ranked){m->leaves.at[leaf].block, leaf});
    EW_SORT(order, by_block);
    /* An operand is tested after any decision within it, so the last leaf with its flow is it. */
    EW_EACH (each, order) {
        const struct ew_llvm_region *region = m->leaves.at[each->leaf].region;
        uint64_t flow =
            ew_flow_of(m, region->counter).all + ew_flow_of(m, region->false_counter).all;
        *ew_map_slot(m->arena, &d.leaf_by_flow, flow) = each->leaf;
        d.operands[each->leaf].decision = EW_NONE;
    }
    EW_VECTOR(ew_ids) decisions = {0};
    EW_EACH (each, order) {
        struct operand *operand = &d.operands[each->leaf];
        for (int value = 0; value < 2; value++)
            operand->next[value] =
                follow(&d, each->leaf, m->leaves.at[each->leaf].edges[value].at[0]);
        if (operand->decision >= decisions.count) {
            if (!operand->is_logical)
                continue;
            operand->decision = (uint32_t)decisions.count;
            EW_PUSH(m->arena, decisions, (ew_ids){0});
        }
        operand->index = (uint32_t)decisions.at[operand->decision].count;
        EW_PUSH(m->arena, decisions.at[operand->decision], each->leaf);
        for (int value = 0; value < 2; value++)
            if (operand->next[value].leaf != EW_NONE)
                d.operands[operand->next[value].leaf].decision = operand->decision;
    }
    EW_EACH (leaves, decisions)
        add_decision(&d, *leaves);
    return d.steps;
}
