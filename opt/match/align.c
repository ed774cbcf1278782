#include "opt/match/align.h"

#include "base/hash.h"

/* The features by which blocks are compared, most specific first. A key of 0 never matches. */
enum feature { SURROUNDINGS, CALLS, CONTENT, BODY, FEATURES };

struct side {
    const struct ew_function *function;
    uint64_t *key[FEATURES];
    uint32_t *partner;
};

struct entry {
    uint64_t key;
    uint32_t side, block;
};

struct aligner {
    struct ew_arena *arena;
    struct side sides[2]; /* old and new */
    ew_ids paired;        /* old blocks */
    EW_VECTOR(struct entry) entries;
};

static uint64_t combine(uint64_t a, uint64_t b)
{
    return ew_hash(&a, sizeof a, b) | 1;
}

static uint64_t calls_key(const struct ew_function *function, uint32_t b)
{
    const struct ew_anchor *anchor = &function->anchors[b];
    return anchor->callee_count ? ew_hash(function->callees.at + anchor->first_callee,
                                          anchor->callee_count * sizeof(uint32_t), 0)
                                : 0;
}

static struct side read_side(struct ew_arena *arena, const struct ew_function *function)
{
    const struct ew_cfg *cfg = &function->cfg;
    struct side side = {.function = function, .partner = ew_new_ids(arena, cfg->block_count)};
    for (int f = 0; f < FEATURES; f++)
        side.key[f] = EW_NEW(arena, uint64_t, cfg->block_count);
    uint64_t *content = side.key[CONTENT];
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        side.key[BODY][b] = function->anchors[b].body;
        side.key[CALLS][b] = calls_key(function, b);
        content[b] = side.key[BODY][b] ? combine(side.key[BODY][b], side.key[CALLS][b]) : 0;
    }
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        uint64_t around = 0;
        EW_EACH_OUT (e, cfg, b)
            around += 3 * content[cfg->edge[e].dst];
        EW_EACH_IN (e, cfg, b)
            around += content[cfg->edge[e].src];
        side.key[SURROUNDINGS][b] = content[b] ? combine(content[b], around) : 0;
    }
    return side;
}

static bool is_free(const struct aligner *a, uint32_t side, uint32_t b)
{
    return a->sides[side].partner[b] == EW_NONE;
}

static void pair(struct aligner *a, uint32_t old, uint32_t new)
{
    if (!is_free(a, 0, old) || !is_free(a, 1, new))
        return;
    a->sides[0].partner[old] = new;
    a->sides[1].partner[new] = old;
    EW_PUSH(a->arena, a->paired, old);
}

static void offer(struct aligner *a, uint32_t side, uint32_t b, enum feature feature,
                  uint64_t place)
{
    uint64_t key = a->sides[side].key[feature][b];
    if (key != 0 && is_free(a, side, b))
        EW_PUSH(a->arena, a->entries, (struct entry){key + place, side, b});
}

static int by_key(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->key != b->key     ? EW_COMPARE(a->key, b->key)
           : a->side != b->side ? EW_COMPARE(a->side, b->side)
                                : EW_COMPARE(a->block, b->block);
}

/* Pairs the offered blocks that share a key, if each side has exactly one. With `in_order`, also if
 * both sides have equally many. */
static void pair_offers(struct aligner *a, bool in_order)
{
    EW_SORT(a->entries, by_key);
    const struct entry *at = a->entries.at;
    for (size_t first = 0, end = 0; first < a->entries.count; first = end) {
        size_t olds = 0;
        for (; end < a->entries.count && at[end].key == at[first].key; end++)
            olds += at[end].side == 0;
        for (size_t i = 0; 2 * olds == end - first && (olds == 1 || in_order) && i < olds; i++)
            pair(a, at[first + i].block, at[first + olds + i].block);
    }
    a->entries.count = 0;
}

/* With `in_gaps`, a block is compared only with those that follow the same pair. */
static void pair_by(struct aligner *a, enum feature feature, bool in_gaps)
{
    for (uint32_t side = 0; side < 2; side++) {
        uint64_t place = 0;
        for (uint32_t b = 0; b < a->sides[side].function->cfg.block_count; b++) {
            if (in_gaps && !is_free(a, side, b))
                place = combine(side ? a->sides[1].partner[b] : b, 0);
            offer(a, side, b, feature, place);
        }
    }
    pair_offers(a, in_gaps);
}

struct neighbours {
    const struct ew_cfg *cfg;
    uint32_t block, count;
    bool before;
};

static struct neighbours neighbours_of(const struct aligner *a, uint32_t side, uint32_t b,
                                       bool before)
{
    const struct ew_cfg *cfg = &a->sides[side].function->cfg;
    return (struct neighbours){cfg, b, before ? ew_in_degree(cfg, b) : ew_out_degree(cfg, b),
                               before};
}

static uint32_t neighbour(struct neighbours n, uint32_t index)
{
    return n.before ? n.cfg->edge[ew_in_edge(n.cfg, n.block, index)].src
                    : n.cfg->edge[ew_out_edge(n.cfg, n.block, index)].dst;
}

/* Pairs the neighbours of a pair by position, whatever their content, provided that existing pairs,
 * degrees and the presence of calls all agree. */
static void pair_by_place(struct aligner *a, const struct neighbours n[2])
{
    if (n[0].count != n[1].count)
        return;
    for (uint32_t i = 0; i < n[0].count; i++) {
        uint32_t old = neighbour(n[0], i), new = neighbour(n[1], i);
        if (a->sides[0].partner[old] != new && !(is_free(a, 0, old) && is_free(a, 1, new)))
            return;
    }
    for (uint32_t i = 0; i < n[0].count; i++) {
        uint32_t old = neighbour(n[0], i), new = neighbour(n[1], i);
        if (ew_out_degree(n[0].cfg, old) == ew_out_degree(n[1].cfg, new) &&
            ew_in_degree(n[0].cfg, old) == ew_in_degree(n[1].cfg, new) &&
            !a->sides[0].key[CALLS][old] == !a->sides[1].key[CALLS][new])
            pair(a, old, new);
    }
}

static void spread(struct aligner *a, bool by_place)
{
    for (size_t i = 0; i < a->paired.count; i++) {
        uint32_t old = a->paired.at[i];
        for (int before = 0; before < 2; before++) {
            struct neighbours n[2] = {neighbours_of(a, 0, old, before),
                                      neighbours_of(a, 1, a->sides[0].partner[old], before)};
            static const enum feature best_first[] = {CONTENT, CALLS, BODY};
            for (size_t f = 0; f < EW_LENGTH(best_first); f++) {
                for (uint32_t side = 0; side < 2; side++)
                    for (uint32_t k = 0; k < n[side].count; k++)
                        offer(a, side, neighbour(n[side], k), best_first[f], 0);
                pair_offers(a, false);
            }
            if (by_place)
                pair_by_place(a, n);
        }
    }
}

static double measure_likeness(const struct aligner *a)
{
    const struct side *old = &a->sides[0], *new = &a->sides[1];
    double alike = 0, all = 0;
    for (uint32_t b = 0; b < new->function->cfg.block_count; b++)
        all += new->key[BODY][b] != 0;
    for (uint32_t b = 0; b < old->function->cfg.block_count; b++) {
        uint32_t partner = old->partner[b];
        all += old->key[BODY][b] != 0;
        if (old->key[BODY][b] != 0 && partner != EW_NONE)
            alike +=
                2 * (old->key[BODY][b] == new->key[BODY][partner] ||
                     (old->key[CALLS][b] != 0 && old->key[CALLS][b] == new->key[CALLS][partner]));
    }
    return all > 0 ? alike / all : 1;
}

struct ew_alignment ew_align(struct ew_arena *arena, const struct ew_function *old,
                             const struct ew_function *new)
{
    struct aligner a = {.arena = arena, .sides = {read_side(arena, old), read_side(arena, new)}};
    for (enum feature feature = SURROUNDINGS; feature < FEATURES; feature++) {
        pair_by(&a, feature, false);
        if (feature == CONTENT)
            pair(&a, 0, 0);
        if (feature >= CONTENT)
            spread(&a, false);
    }
    for (enum feature feature = SURROUNDINGS; feature < FEATURES; feature++)
        pair_by(&a, feature, true);
    spread(&a, true);
    return (struct ew_alignment){a.sides[1].partner, a.sides[0].partner, measure_likeness(&a)};
}

bool ew_is_same_code(const struct ew_function *old, const struct ew_function *new)
{
    if (old->key.graph_hash != new->key.graph_hash ||
        old->cfg.block_count != new->cfg.block_count || old->cfg.edge_count != new->cfg.edge_count)
        return false;
    bool bodies_differ = false;
    for (uint32_t b = 0; b < old->cfg.block_count; b++) {
        if (calls_key(old, b) != calls_key(new, b))
            return false;
        bodies_differ |= old->anchors[b].body != new->anchors[b].body;
    }
    return !bodies_differ || old->key.body_hash == 0 || old->key.body_hash != new->key.body_hash;
}
