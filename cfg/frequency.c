#include "cfg/frequency.h"

#include "base/map.h"

/* The budget for exact solving is FREE_STEPS rerouting steps plus STEPS_PER_EDGE for each edge. */
enum { STEPS_PER_EDGE = 32, FREE_STEPS = 200000, APPROXIMATE_SWEEPS = 200 };

/* Keeps sums and products of frequencies finite however deep the loops nest. */
static const double HIGHEST_FREQUENCY = 1e100;

struct link {
    uint32_t src, dst, next_out, next_in;
    double probability;
};

/* The Markov chain. Its states are the blocks, then a source that feeds the entry and a sink that
 * every exit feeds. */
struct chain {
    struct ew_arena *arena;
    EW_VECTOR(struct link) links;
    struct ew_map by_ends;
    uint32_t *first_out, *first_in;
    bool *removed;
    double *trips; /* by removed block: visits for each arrival from elsewhere */
    ew_ids removal_order;
    ew_ids live_out;
    size_t steps_left;
    uint32_t sink;
};

static void add_link(struct chain *chain, uint32_t src, uint32_t dst, double probability)
{
    if (src == dst || probability == 0)
        return; /* a self-loop's probability is implied by the other links */
    uint32_t *id = ew_map_slot(chain->arena, &chain->by_ends, ew_pair_key(src, dst));
    if (*id == EW_NONE) {
        *id = (uint32_t)chain->links.count;
        EW_PUSH(chain->arena, chain->links,
                (struct link){src, dst, chain->first_out[src], chain->first_in[dst], 0});
        chain->first_out[src] = chain->first_in[dst] = *id;
    }
    chain->links.at[*id].probability += probability;
}

/* Eliminates a block, linking its predecessors to its successors. It keeps only the in-links from
 * which its frequency is later computed. Returns false if the step budget runs out. */
static bool remove_block(struct chain *chain, uint32_t block)
{
    double leaving = 0;
    chain->live_out.count = 0;
    for (uint32_t l = chain->first_out[block]; l != EW_NONE; l = chain->links.at[l].next_out) {
        if (!chain->removed[chain->links.at[l].dst]) {
            EW_PUSH(chain->arena, chain->live_out, l);
            leaving += chain->links.at[l].probability;
        }
    }
    chain->trips[block] = leaving > 0 ? EW_MIN(1 / leaving, HIGHEST_FREQUENCY) : EW_ENDLESS_TRIPS;
    uint32_t kept = EW_NONE;
    for (uint32_t l = chain->first_in[block], next; l != EW_NONE; l = next) {
        struct link in = chain->links.at[l];
        next = in.next_in;
        if (chain->removed[in.src])
            continue;
        if (chain->steps_left < chain->live_out.count)
            return false;
        chain->steps_left -= chain->live_out.count;
        chain->links.at[l].next_in = kept;
        kept = l;
        if (leaving == 0)
            add_link(chain, in.src, chain->sink, in.probability);
        EW_EACH (id, chain->live_out) {
            struct link out = chain->links.at[*id];
            add_link(chain, in.src, out.dst, in.probability * (out.probability / leaving));
        }
    }
    chain->first_in[block] = kept;
    chain->removed[block] = true;
    EW_PUSH(chain->arena, chain->removal_order, block);
    return true;
}

static bool remove_all(struct chain *chain, const struct ew_cycles *cycles)
{
    for (uint32_t i = 0; i < cycles->reached; i++) {
        uint32_t block = cycles->order[i];
        if (!ew_is_header(cycles, block) && !remove_block(chain, block))
            return false;
        for (uint32_t header = cycles->innermost[block];
             header != EW_NONE && cycles->place[header] + cycles->size[header] == i + 1;
             header = cycles->parent[header])
            if (!remove_block(chain, header))
                return false;
    }
    return true;
}

/* Gauss-Seidel sweeps. They approach the answer from below. */
static void approximate(const struct ew_cfg *cfg, const struct ew_cycles *cycles,
                        const double *probability, double *frequency)
{
    for (int sweep = 0; sweep < APPROXIMATE_SWEEPS; sweep++) {
        for (uint32_t i = 0; i < cycles->reached; i++) {
            uint32_t b = cycles->order[i];
            double sum = b == 0;
            EW_EACH_IN (e, cfg, b)
                sum += frequency[cfg->edge[e].src] * probability[e];
            frequency[b] = sum;
        }
    }
}

double *ew_frequency_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                          const struct ew_cycles *cycles, const double *probability)
{
    uint32_t source = cfg->block_count, sink = source + 1;
    size_t nodes = (size_t)sink + 1;
    struct ew_arena scratch = {0};
    struct chain chain = {.arena = &scratch,
                          .sink = sink,
                          .first_out = ew_new_ids(&scratch, nodes),
                          .first_in = ew_new_ids(&scratch, nodes),
                          .removed = EW_NEW(&scratch, bool, nodes),
                          .trips = EW_NEW(&scratch, double, nodes),
                          .steps_left = FREE_STEPS + (size_t)STEPS_PER_EDGE * cfg->edge_count};
    add_link(&chain, source, 0, 1);
    for (uint32_t i = 0; i < cycles->reached; i++) {
        uint32_t b = cycles->order[i];
        if (ew_out_degree(cfg, b) == 0)
            add_link(&chain, b, sink, 1);
        EW_EACH_OUT (e, cfg, b)
            add_link(&chain, b, cfg->edge[e].dst, probability[e]);
    }

    double *frequency = EW_NEW(arena, double, nodes);
    frequency[source] = 1;
    if (remove_all(&chain, cycles)) {
        for (size_t i = chain.removal_order.count; i-- > 0;) {
            uint32_t b = chain.removal_order.at[i];
            double arrivals = 0;
            for (uint32_t l = chain.first_in[b]; l != EW_NONE; l = chain.links.at[l].next_in)
                arrivals += frequency[chain.links.at[l].src] * chain.links.at[l].probability;
            frequency[b] = EW_MIN(arrivals * chain.trips[b], HIGHEST_FREQUENCY);
        }
    } else {
        approximate(cfg, cycles, probability, frequency);
    }
    ew_arena_free(&scratch);
    return frequency;
}
