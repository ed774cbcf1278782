#include "opt/layout/exttsp.h"

#include "base/heap.h"
#include "base/map.h"

/* The paper's weights and distances, found by tuning on large programs. A fall-through that
 * also saves an instruction is worth a little more. */
static const double JUMP_WEIGHT = 0.1, UNCONDITIONAL_BONUS = 1.05;
enum { FORWARD_BYTES = 1024, BACKWARD_BYTES = 640 };

/* Each merge re-evaluates all of a chain's links, so splitting is not tried on a long chain or on
 * one with many links, such as a large switch. Chains beyond LONGEST_CHAIN gain nothing more. */
enum { LONGEST_TO_CUT = 64, MOST_LINKS_TO_CUT = 128, LONGEST_CHAIN = 512 };

static double edge_score(const struct ew_machine_function *function, uint32_t e, uint64_t src_start,
                         uint64_t dst_start)
{
    uint32_t src = function->cfg.edge[e].src;
    uint64_t from = src_start + function->blocks[src].size_bytes;
    double count = function->edge_count[e];
    if (from == dst_start && ew_can_fall_through(function, e))
        return ew_out_degree(&function->cfg, src) == 1 ? UNCONDITIONAL_BONUS * count : count;
    double share = dst_start >= from ? (double)(dst_start - from) / FORWARD_BYTES
                                     : (double)(from - dst_start) / BACKWARD_BYTES;
    return share < 1 ? JUMP_WEIGHT * count * (1 - share) : 0;
}

double ew_exttsp_score(const struct ew_machine_function *function, const uint32_t *order,
                       uint32_t count)
{
    struct ew_arena arena = {0};
    uint32_t *start = ew_new_ids(&arena, function->cfg.block_count);
    for (uint32_t i = 0, at = 0; i < count; at += function->blocks[order[i++]].size_bytes)
        start[order[i]] = at;
    double score = 0;
    for (uint32_t e = 0; e < function->cfg.edge_count; e++) {
        struct ew_edge edge = function->cfg.edge[e];
        if (start[edge.src] != EW_NONE && start[edge.dst] != EW_NONE)
            score += edge_score(function, e, start[edge.src], start[edge.dst]);
    }
    ew_arena_free(&arena);
    return score;
}

struct chain {
    ew_ids blocks;
    ew_ids inner_edges;
    ew_ids links; /* some may be dead */
    uint64_t size_bytes;
    double count;
};

/* To merge chains X and Y, X is split into HEAD and TAIL. These and Y (OTHER) go in one of these
 * orders. */
enum piece { HEAD, TAIL, OTHER };
static const enum piece ORDERS[][3] = {{HEAD, TAIL, OTHER},
                                       {HEAD, OTHER, TAIL},
                                       {OTHER, TAIL, HEAD},
                                       {TAIL, HEAD, OTHER},
                                       {TAIL, OTHER, HEAD}};

struct merger {
    uint32_t x, y, cut, order;
    double gain;
};

/* The edges between two chains, and the best way to merge them. */
struct link {
    uint32_t ends[2];
    ew_ids edges;
    struct merger best;
    uint32_t version; /* EW_NONE once dead */
};

struct placer {
    struct ew_arena arena;
    const struct ew_machine_function *function;
    struct chain *chains; /* by the id of the block that began it */
    uint32_t *chain_of;   /* by block; EW_NONE if it is not being placed */
    uint64_t *offset;     /* by block, within its chain */
    EW_VECTOR(struct link) links;
    struct ew_map link_between;
    ew_heap heap; /* candidate merges: negated gain, link id, link version */
};

/* How far a merge moves each piece: its new offset minus its offset in its old chain. */
struct shifts {
    uint64_t by[3], cut_offset;
    uint32_t x;
};

static struct shifts shifts_of(const struct placer *p, struct merger m)
{
    const struct chain *x = &p->chains[m.x];
    struct shifts shifts = {.x = m.x};
    shifts.cut_offset = m.cut < x->blocks.count ? p->offset[x->blocks.at[m.cut]] : x->size_bytes;
    const uint64_t size[] = {shifts.cut_offset, x->size_bytes - shifts.cut_offset,
                             p->chains[m.y].size_bytes};
    uint64_t at = 0;
    for (int i = 0; i < 3; at += size[ORDERS[m.order][i++]])
        shifts.by[ORDERS[m.order][i]] = at;
    shifts.by[TAIL] -= shifts.cut_offset;
    return shifts;
}

static uint64_t moved(const struct placer *p, const struct shifts *shifts, uint32_t block)
{
    uint64_t offset = p->offset[block];
    return offset + shifts->by[p->chain_of[block] != shifts->x ? OTHER
                               : offset < shifts->cut_offset   ? HEAD
                                                               : TAIL];
}

static double score_edges(const struct placer *p, const struct shifts *shifts, const ew_ids *edges)
{
    double score = 0;
    EW_EACH (e, *edges) {
        struct ew_edge edge = p->function->cfg.edge[*e];
        score +=
            edge_score(p->function, *e, moved(p, shifts, edge.src), moved(p, shifts, edge.dst));
    }
    return score;
}

static bool keeps_entry_first(const struct placer *p, struct merger m)
{
    uint32_t entry_chain = p->chain_of[0];
    return entry_chain == m.x ? ORDERS[m.order][0] == HEAD
                              : entry_chain != m.y || ORDERS[m.order][0] == OTHER;
}

/* Whether splitting a chain between `before` and `after` could let one of the link's edges fall
 * through. */
static bool could_fall_through(const struct placer *p, const struct link *link, uint32_t before,
                               uint32_t after)
{
    EW_EACH (e, link->edges)
        if (p->function->cfg.edge[*e].src == before || p->function->cfg.edge[*e].dst == after)
            return true;
    return false;
}

static void try_mergers(struct placer *p, struct link *link, uint32_t x, uint32_t y)
{
    const struct chain *chain = &p->chains[x];
    uint32_t length = (uint32_t)chain->blocks.count;
    struct merger m = {.x = x, .y = y, .cut = length};
    struct shifts whole = shifts_of(p, m);
    m.gain = score_edges(p, &whole, &link->edges);
    if (m.gain > link->best.gain && keeps_entry_first(p, m))
        link->best = m;
    if (length > LONGEST_TO_CUT || chain->links.count > MOST_LINKS_TO_CUT)
        return;
    double uncut = score_edges(p, &whole, &chain->inner_edges);
    for (m.cut = 1; m.cut < length; m.cut++) {
        if (!could_fall_through(p, link, chain->blocks.at[m.cut - 1], chain->blocks.at[m.cut]))
            continue;
        for (m.order = 1; m.order < EW_LENGTH(ORDERS); m.order++) {
            if (!keeps_entry_first(p, m))
                continue;
            struct shifts shifts = shifts_of(p, m);
            m.gain = score_edges(p, &shifts, &link->edges) +
                     score_edges(p, &shifts, &chain->inner_edges) - uncut;
            if (m.gain > link->best.gain)
                link->best = m;
        }
    }
}

static double density(const struct chain *chain)
{
    return chain->count / (double)chain->size_bytes;
}

static void renew_offer(struct placer *p, uint32_t id)
{
    struct link *link = &p->links.at[id];
    const struct chain *a = &p->chains[link->ends[0]], *b = &p->chains[link->ends[1]];
    link->version++;
    link->best = (struct merger){0};
    if (a->blocks.count + b->blocks.count > LONGEST_CHAIN)
        return;
    try_mergers(p, link, link->ends[0], link->ends[1]);
    try_mergers(p, link, link->ends[1], link->ends[0]);
    if (link->best.gain > 0)
        ew_heap_push(&p->arena, &p->heap,
                     (struct ew_heap_item){-link->best.gain, id, link->version});
}

static void file_edge(struct placer *p, uint32_t e)
{
    struct ew_edge edge = p->function->cfg.edge[e];
    uint32_t a = p->chain_of[edge.src], b = p->chain_of[edge.dst];
    if (a == b) {
        EW_PUSH(&p->arena, p->chains[a].inner_edges, e);
        return;
    }
    uint32_t *id =
        ew_map_slot(&p->arena, &p->link_between, ew_pair_key(EW_MIN(a, b), EW_MAX(a, b)));
    if (*id == EW_NONE) {
        *id = (uint32_t)p->links.count;
        EW_PUSH(&p->arena, p->links, (struct link){.ends = {a, b}});
        EW_PUSH(&p->arena, p->chains[a].links, *id);
        EW_PUSH(&p->arena, p->chains[b].links, *id);
    }
    EW_PUSH(&p->arena, p->links.at[*id].edges, e);
}

static void join_blocks(struct placer *p, struct merger m)
{
    struct chain *x = &p->chains[m.x], *y = &p->chains[m.y];
    const uint32_t *first[] = {x->blocks.at, x->blocks.at + m.cut, y->blocks.at};
    const size_t length[] = {m.cut, x->blocks.count - m.cut, y->blocks.count};
    ew_ids blocks = {0};
    EW_RESERVE(&p->arena, blocks, x->blocks.count + y->blocks.count);
    x->size_bytes = 0;
    for (int i = 0; i < 3; i++) {
        for (size_t j = 0; j < length[ORDERS[m.order][i]]; j++) {
            uint32_t block = first[ORDERS[m.order][i]][j];
            EW_PUSH(&p->arena, blocks, block);
            p->chain_of[block] = m.x;
            p->offset[block] = x->size_bytes;
            x->size_bytes += p->function->blocks[block].size_bytes;
        }
    }
    x->blocks = blocks;
    x->count += y->count;
    y->blocks.count = 0;
}

static void merge(struct placer *p, struct merger m)
{
    struct chain *x = &p->chains[m.x], *y = &p->chains[m.y];
    join_blocks(p, m);
    EW_EACH (e, y->inner_edges)
        file_edge(p, *e);
    EW_EACH (id, y->links) {
        struct link old = p->links.at[*id];
        p->links.at[*id].version = EW_NONE;
        for (size_t i = 0; old.version != EW_NONE && i < old.edges.count; i++)
            file_edge(p, old.edges.at[i]);
    }
    size_t live = 0;
    EW_EACH (id, x->links) {
        if (p->links.at[*id].version != EW_NONE) {
            renew_offer(p, *id);
            x->links.at[live++] = *id;
        }
    }
    x->links.count = live;
}

struct ranked {
    double density;
    uint32_t chain;
};

static int densest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->density != b->density ? EW_COMPARE(b->density, a->density)
                                    : EW_COMPARE(a->chain, b->chain);
}

static void write_order(struct placer *p, uint32_t *order)
{
    EW_VECTOR(struct ranked) ranking = {0};
    for (uint32_t c = 0; c < p->function->cfg.block_count; c++)
        if (p->chains[c].blocks.count > 0)
            EW_PUSH(&p->arena, ranking,
                    (struct ranked){c == p->chain_of[0] ? 1e300 : density(&p->chains[c]), c});
    EW_SORT(ranking, densest_first);
    EW_EACH (ranked, ranking)
        EW_EACH (block, p->chains[ranked->chain].blocks)
            *order++ = *block;
}

void ew_exttsp_place(const struct ew_machine_function *function, uint32_t *order, uint32_t count)
{
    const struct ew_cfg *cfg = &function->cfg;
    struct placer p = {.function = function};
    p.chains = EW_NEW(&p.arena, struct chain, cfg->block_count);
    p.chain_of = ew_new_ids(&p.arena, cfg->block_count);
    p.offset = EW_NEW(&p.arena, uint64_t, cfg->block_count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t b = order[i];
        p.chain_of[b] = b;
        p.chains[b].size_bytes = function->blocks[b].size_bytes;
        p.chains[b].count = function->block_count[b];
        EW_PUSH(&p.arena, p.chains[b].blocks, b);
    }
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        if (p.chain_of[cfg->edge[e].src] != EW_NONE && p.chain_of[cfg->edge[e].dst] != EW_NONE &&
            function->edge_count[e] > 0)
            file_edge(&p, e);
    for (uint32_t id = 0; id < p.links.count; id++)
        renew_offer(&p, id);
    while (p.heap.count > 0) {
        struct ew_heap_item offer = ew_heap_pop(&p.heap);
        if (p.links.at[offer.id].version == offer.value)
            merge(&p, p.links.at[offer.id].best);
    }
    write_order(&p, order);
    ew_arena_free(&p.arena);
}
