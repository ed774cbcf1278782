#include "cfg/counters.h"

#include "cfg/spanning.h"

/* How many dependencies one attempt to count an edge directly may visit. It keeps the
 * whole search linear; attempts that pay off are nearly all much smaller. */
enum { MOST_RELEASES = 64 };

struct choice {
    struct ew_arena *arena;
    const struct ew_cfg *network;
    const double *cost;
    struct ew_flow_step *step; /* by edge; `edge` is EW_NONE unless it is derived */
    uint32_t *users;           /* by edge: 1 if wanted, plus the needed steps that use it */
    ew_flow_terms terms;
    ew_ids released;
};

static bool is_derived(const struct choice *c, uint32_t edge)
{
    return c->step[edge].edge != EW_NONE;
}

static ew_flow_plan plan_whole_tree(struct ew_arena *arena, const struct ew_cfg *network,
                                    const double *cost, enum ew_counting_rule rule)
{
    const bool *in_tree = rule == EW_ANY_TREE ? ew_spanning_tree(arena, network, cost)
                                              : ew_spanning_branching(arena, network, cost);
    bool *known = EW_NEW(arena, bool, network->edge_count);
    bool *open = EW_NEW(arena, bool, network->block_count);
    for (uint32_t b = 0; b < network->block_count; b++)
        open[b] = b == 0 || rule == EW_LOWER_BOUNDS;
    for (uint32_t e = 0; e < network->edge_count; e++) {
        known[e] = !in_tree[e];
        if (in_tree[e] && rule == EW_LOWER_BOUNDS)
            open[network->edge[e].dst] = false;
    }
    return ew_flow_make_plan(arena, network, open, known);
}

/* Counts `edge` directly if that costs no more than the counters that only its derivation needs. */
static void try_counting(struct choice *c, uint32_t edge)
{
    uint32_t unneeded[MOST_RELEASES + 1] = {edge}, unneeded_count = 1;
    double freed = 0;
    c->released.count = 0;
    while (unneeded_count > 0) {
        uint32_t e = unneeded[unneeded_count - 1];
        if (!is_derived(c, e)) {
            freed += c->cost[e];
            unneeded_count--;
            continue;
        }
        uint32_t block = c->step[e].block;
        size_t degree = (size_t)ew_in_degree(c->network, block) + ew_out_degree(c->network, block);
        if (c->released.count + degree > MOST_RELEASES)
            break;
        unneeded_count--;
        ew_flow_list_terms(c->arena, c->network, c->step[e], &c->terms);
        EW_EACH (term, c->terms) {
            EW_PUSH(c->arena, c->released, term->edge);
            if (--c->users[term->edge] == 0)
                unneeded[unneeded_count++] = term->edge;
        }
    }
    if (unneeded_count == 0 && freed >= c->cost[edge]) {
        c->step[edge].edge = EW_NONE;
        return;
    }
    EW_EACH (e, c->released)
        c->users[*e]++;
}

/* Recounts `users`. Later steps use earlier ones, so one backward pass finds them all. */
static void count_users(struct choice *c, const ew_flow_plan *plan, const bool *wanted)
{
    for (uint32_t e = 0; e < c->network->edge_count; e++)
        c->users[e] = wanted[e];
    for (size_t i = plan->count; i-- > 0;) {
        if (c->users[plan->at[i].edge] == 0)
            continue;
        ew_flow_list_terms(c->arena, c->network, plan->at[i], &c->terms);
        EW_EACH (term, c->terms)
            c->users[term->edge]++;
    }
}

struct ew_counters ew_counters_choose(struct ew_arena *arena, const struct ew_cfg *network,
                                      const double *cost, const bool *wanted,
                                      enum ew_counting_rule rule)
{
    uint32_t edge_count = network->edge_count;
    ew_flow_plan plan = plan_whole_tree(arena, network, cost, rule);
    struct choice c = {.arena = arena,
                       .network = network,
                       .cost = cost,
                       .step = EW_NEW(arena, struct ew_flow_step, edge_count),
                       .users = EW_NEW(arena, uint32_t, edge_count)};
    for (uint32_t e = 0; e < edge_count; e++)
        c.step[e].edge = EW_NONE;
    EW_EACH (step, plan)
        c.step[step->edge] = *step;
    count_users(&c, &plan, wanted);
    EW_EACH (step, plan)
        if (c.users[step->edge] > 0)
            try_counting(&c, step->edge);

    struct ew_counters result = {.counted = EW_NEW(arena, bool, edge_count)};
    double tree_cost = 0, direct_cost = 0;
    for (uint32_t e = 0; e < edge_count; e++) {
        result.counted[e] = c.users[e] > 0 && !is_derived(&c, e);
        tree_cost += result.counted[e] ? cost[e] : 0;
        direct_cost += wanted[e] ? cost[e] : 0;
    }
    if (direct_cost <= tree_cost) {
        for (uint32_t e = 0; e < edge_count; e++)
            result.counted[e] = wanted[e];
        return result;
    }
    EW_EACH (step, plan)
        if (c.users[step->edge] > 0 && is_derived(&c, step->edge))
            EW_PUSH(arena, result.plan, *step);
    return result;
}
