#include "cfg/spanning.h"

#include "cfg/sets.h"

struct weighted {
    double weight;
    uint32_t edge;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct weighted *a = left, *b = right;
    return a->weight != b->weight ? EW_COMPARE(b->weight, a->weight) : EW_COMPARE(a->edge, b->edge);
}

bool *ew_spanning_tree(struct ew_arena *arena, const struct ew_cfg *cfg, const double *weight)
{
    struct weighted *sorted = EW_NEW(arena, struct weighted, cfg->edge_count);
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        sorted[e] = (struct weighted){weight[e], e};
    ew_sort(sorted, cfg->edge_count, sizeof *sorted, heaviest_first);

    bool *chosen = EW_NEW(arena, bool, cfg->edge_count);
    uint32_t *sets = ew_sets_new(arena, cfg->block_count);
    for (uint32_t i = 0; i < cfg->edge_count; i++) {
        uint32_t e = sorted[i].edge;
        uint32_t a = ew_sets_find(sets, cfg->edge[e].src), b = ew_sets_find(sets, cfg->edge[e].dst);
        chosen[e] = a != b;
        sets[b] = a;
    }
    return chosen;
}

/* A leftist heap of the edges that enter a group of blocks. Its right spine is logarithmic, which
 * bounds the recursion. `pending` is a lazy addition to every gain in the subtree. */
struct heap {
    struct heap *left, *right;
    double gain, pending;
    struct ew_edge ends;
    uint32_t edge; /* EW_NONE for the dummy edge that means "choose no edge into this block" */
    uint32_t rank;
};

static void settle(struct heap *heap)
{
    heap->gain += heap->pending;
    if (heap->left)
        heap->left->pending += heap->pending;
    if (heap->right)
        heap->right->pending += heap->pending;
    heap->pending = 0;
}

static struct heap *meld(struct heap *a, struct heap *b)
{
    if (!a || !b)
        return a ? a : b;
    settle(a);
    settle(b);
    if (b->gain > a->gain || (b->gain == a->gain && b->edge < a->edge)) {
        struct heap *top = b;
        b = a;
        a = top;
    }
    struct heap *merged = meld(a->right, b);
    bool swap = !a->left || a->left->rank < merged->rank;
    a->right = swap ? a->left : merged;
    a->left = swap ? merged : a->left;
    a->rank = a->right ? a->right->rank + 1 : 0;
    return a;
}

/* Groups are blocks, then the cycles contracted from earlier groups. */
struct contraction {
    struct heap **entering;
    struct heap **taken; /* by group: the best edge into it */
    uint32_t *merged_into, *leader;
    uint32_t group_count;
};

/* Takes the best edge into `group` from outside, and returns the group that it comes from. */
static uint32_t take_best(struct contraction *c, uint32_t group)
{
    for (;;) {
        struct heap *best = c->entering[group];
        settle(best);
        c->entering[group] = meld(best->left, best->right);
        uint32_t from = ew_sets_find(c->leader, best->ends.src);
        if (from == group)
            continue;
        /* Any other edge would now replace this one, and gains only the difference. */
        if (c->entering[group])
            c->entering[group]->pending -= best->gain;
        c->taken[group] = best;
        return from;
    }
}

/* Follows best edges backwards from each block, contracting each cycle that they close. */
static void contract_cycles(struct ew_arena *arena, struct contraction *c, uint32_t block_count)
{
    uint32_t *walk_of = ew_new_ids(arena, 2 * (size_t)block_count);
    ew_ids path = {0};
    walk_of[0] = 0;
    for (uint32_t start = 1; start < block_count; start++) {
        path.count = 0;
        for (uint32_t group = start; walk_of[group] == EW_NONE;) {
            walk_of[group] = start;
            EW_PUSH(arena, path, group);
            group = take_best(c, group);
            if (walk_of[group] != start)
                continue;
            uint32_t cycle = c->group_count++, member;
            do {
                member = path.at[--path.count];
                c->merged_into[member] = c->leader[member] = cycle;
                c->entering[cycle] = meld(c->entering[cycle], c->entering[member]);
            } while (member != group);
            group = cycle;
        }
    }
}

bool *ew_spanning_branching(struct ew_arena *arena, const struct ew_cfg *cfg, const double *weight)
{
    size_t most_groups = 2 * (size_t)cfg->block_count;
    struct contraction c = {.entering = EW_NEW(arena, struct heap *, most_groups),
                            .taken = EW_NEW(arena, struct heap *, most_groups),
                            .merged_into = ew_new_ids(arena, most_groups),
                            .leader = ew_sets_new(arena, most_groups),
                            .group_count = cfg->block_count};
    struct heap *node = EW_NEW(arena, struct heap, (size_t)cfg->edge_count + cfg->block_count);
    for (uint32_t b = 1; b < cfg->block_count; b++) {
        *node = (struct heap){.ends = {0, b}, .edge = EW_NONE};
        c.entering[b] = node++;
        EW_EACH_IN (e, cfg, b) {
            *node = (struct heap){.gain = weight[e], .ends = cfg->edge[e], .edge = e};
            c.entering[b] = meld(c.entering[b], node++);
        }
    }
    contract_cycles(arena, &c, cfg->block_count);

    /* Expand the cycles, outermost first. The edge chosen into a cycle replaces the edges chosen
     * into the inner groups that contain its target. */
    bool *chosen = EW_NEW(arena, bool, cfg->edge_count);
    bool *displaced = EW_NEW(arena, bool, most_groups);
    for (uint32_t group = c.group_count; group-- > 1;) {
        if (displaced[group])
            continue;
        const struct heap *taken = c.taken[group];
        if (taken->edge != EW_NONE)
            chosen[taken->edge] = true;
        for (uint32_t inner = taken->ends.dst; inner != group; inner = c.merged_into[inner])
            displaced[inner] = true;
    }
    return chosen;
}
