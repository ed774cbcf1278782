#include "cfg/balance.h"

#include "base/heap.h"

/* An arc of the residual graph: its unit cost and capacity. A step follows an arc forwards, adding
 * flow, or backwards, removing it. Its code is 2 * arc + backwards. */
struct step {
    int64_t price, room;
};

struct balancer {
    struct ew_arena *arena;
    const struct ew_cfg *network;
    const struct ew_flow_target *targets;
    uint64_t *flow;
    int64_t *excess, *potential, *distance;
    uint32_t *came_by, *seen_in, search, serial;
    ew_ids settled;
    ew_heap heap; /* key: distance; id: serial number; value: node */
};

static struct step step_at(const struct balancer *b, uint32_t code)
{
    const struct ew_flow_target *target = &b->targets[code / 2];
    int64_t flow = (int64_t)b->flow[code / 2], surplus = flow - (int64_t)target->flow;
    if (code & 1)
        return surplus > 0 ? (struct step){-(int64_t)target->more, surplus}
                           : (struct step){target->less, flow};
    return surplus < 0 ? (struct step){-(int64_t)target->less, -surplus}
                       : (struct step){target->more, INT64_MAX};
}

static uint32_t start_of(const struct balancer *b, uint32_t code)
{
    return code & 1 ? b->network->edge[code / 2].dst : b->network->edge[code / 2].src;
}

/* Equal distances pop in insertion order, so the search is breadth-first over zero-cost steps. */
static void push(struct balancer *b, uint32_t node, int64_t distance, uint32_t code)
{
    b->seen_in[node] = b->search;
    b->distance[node] = distance;
    b->came_by[node] = code;
    ew_heap_push(b->arena, &b->heap, (struct ew_heap_item){(double)distance, b->serial++, node});
}

static void relax(struct balancer *b, uint32_t code)
{
    struct step step = step_at(b, code);
    uint32_t from = start_of(b, code), to = start_of(b, code ^ 1);
    int64_t distance = b->distance[from] + step.price + b->potential[from] - b->potential[to];
    if (step.room > 0 && (b->seen_in[to] != b->search || distance < b->distance[to]))
        push(b, to, distance, code);
}

/* Dijkstra's search for the nearest node with a deficit. One is always reachable, since any flow
 * can be sent back to where it came from. */
static uint32_t nearest_in_need(struct balancer *b, uint32_t source)
{
    b->search++;
    b->serial = 0;
    b->heap.count = b->settled.count = 0;
    push(b, source, 0, EW_NONE);
    for (;;) {
        struct ew_heap_item next = ew_heap_pop(&b->heap);
        uint32_t node = next.value;
        if (next.key > (double)b->distance[node])
            continue;
        if (b->excess[node] < 0)
            return node;
        EW_PUSH(b->arena, b->settled, node);
        EW_EACH_OUT (arc, b->network, node)
            relax(b, 2 * arc);
        EW_EACH_IN (arc, b->network, node)
            relax(b, 2 * arc + 1);
    }
}

static void send(struct balancer *b, uint32_t source, uint32_t sink)
{
    int64_t amount = EW_MIN(b->excess[source], -b->excess[sink]);
    for (uint32_t node = sink; node != source; node = start_of(b, b->came_by[node]))
        amount = EW_MIN(amount, step_at(b, b->came_by[node]).room);
    for (uint32_t node = sink; node != source; node = start_of(b, b->came_by[node]))
        b->flow[b->came_by[node] / 2] += (uint64_t)(b->came_by[node] & 1 ? -amount : amount);
    b->excess[source] -= amount;
    b->excess[sink] += amount;
    /* Update the potentials so that reduced costs stay non-negative in the next search. */
    EW_EACH (node, b->settled)
        b->potential[*node] += b->distance[*node] - b->distance[sink];
}

uint64_t *ew_balance(struct ew_arena *arena, const struct ew_cfg *network,
                     const struct ew_flow_target *targets)
{
    uint32_t nodes = network->block_count;
    struct balancer b = {.arena = arena,
                         .network = network,
                         .targets = targets,
                         .flow = EW_NEW(arena, uint64_t, network->edge_count),
                         .excess = EW_NEW(arena, int64_t, nodes),
                         .potential = EW_NEW(arena, int64_t, nodes),
                         .distance = EW_NEW(arena, int64_t, nodes),
                         .came_by = EW_NEW(arena, uint32_t, nodes),
                         .seen_in = EW_NEW(arena, uint32_t, nodes)};
    for (uint32_t arc = 0; arc < network->edge_count; arc++) {
        b.flow[arc] = targets[arc].flow;
        b.excess[network->edge[arc].dst] += (int64_t)b.flow[arc];
        b.excess[network->edge[arc].src] -= (int64_t)b.flow[arc];
    }
    /* In id order, the sources would push one growing surplus through the whole graph. Visiting
     * every second node, then every fourth and so on, cancels nearby imbalances first. */
    for (uint64_t stride = 1; stride <= nodes; stride *= 2)
        for (uint64_t node = stride - 1; node < nodes; node += 2 * stride)
            while (b.excess[node] > 0)
                send(&b, (uint32_t)node, nearest_in_need(&b, (uint32_t)node));
    return b.flow;
}
