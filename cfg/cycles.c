#include "cfg/cycles.h"

#include "cfg/sets.h"

struct search {
    struct ew_arena *arena;
    const struct ew_cfg *cfg;
    const struct ew_dfs *dfs;
    struct ew_cycles *cycles;
    uint32_t *outermost;   /* union-find: each block's set is its largest cycle found so far */
    uint32_t *next_entry;  /* by edge: the next in its list of entering edges */
    uint32_t *first_entry; /* by set: the edges that enter it */
    ew_ids work;           /* sets added to the cycle whose entering edges are still to visit */
};

/* Classifies the edges that enter `set`. An edge from a DFS descendant of `header` brings its
 * source into the cycle; any other is an entry of the cycle. Returns whether any came from a
 * descendant. */
static bool follow_entries(struct search *s, uint32_t header, uint32_t set)
{
    bool from_below = false;
    uint32_t e = s->first_entry[set];
    s->first_entry[set] = EW_NONE;
    for (uint32_t next; e != EW_NONE; e = next) {
        next = s->next_entry[e];
        if (!ew_dfs_is_below(s->dfs, header, s->cfg->edge[e].src)) {
            s->cycles->irreducible[header] |= set != header;
            s->next_entry[e] = s->first_entry[header];
            s->first_entry[header] = e;
            continue;
        }
        from_below = true;
        uint32_t source = ew_sets_find(s->outermost, s->cfg->edge[e].src);
        if (source != header) {
            s->outermost[source] = header;
            EW_PUSH(s->arena, s->work, source);
        }
    }
    return from_below;
}

static void grow_cycle(struct search *s, uint32_t header)
{
    struct ew_cycles *cycles = s->cycles;
    if (!follow_entries(s, header, header))
        return;
    cycles->innermost[header] = header;
    while (s->work.count > 0) {
        uint32_t set = s->work.at[--s->work.count];
        if (ew_is_header(cycles, set)) {
            cycles->parent[set] = header;
            cycles->has_children[header] = true;
        } else {
            cycles->innermost[set] = header;
        }
        cycles->size[header] += cycles->size[set];
        follow_entries(s, header, set);
    }
}

/* A header precedes its cycle's blocks in reverse postorder, so the cycle's range is reserved
 * before they are placed. */
static void order_blocks(struct ew_arena *arena, const struct ew_cfg *cfg, const struct ew_dfs *dfs,
                         struct ew_cycles *cycles)
{
    uint32_t *next_place = EW_NEW(arena, uint32_t, cfg->block_count);
    uint32_t next_outside = 0;
    for (uint32_t i = 0; i < dfs->reached; i++) {
        uint32_t b = dfs->rpo[i];
        uint32_t around = ew_is_header(cycles, b) ? cycles->parent[b] : cycles->innermost[b];
        uint32_t *next = around == EW_NONE ? &next_outside : &next_place[around];
        cycles->place[b] = *next;
        cycles->order[*next] = b;
        next_place[b] = *next + 1;
        *next += cycles->size[b];
    }
}

struct ew_cycles ew_cycles_find(struct ew_arena *arena, const struct ew_cfg *cfg,
                                const struct ew_dfs *dfs)
{
    uint32_t n = cfg->block_count;
    struct ew_cycles cycles = {.innermost = ew_new_ids(arena, n),
                               .parent = ew_new_ids(arena, n),
                               .irreducible = EW_NEW(arena, bool, n),
                               .has_children = EW_NEW(arena, bool, n),
                               .order = EW_NEW(arena, uint32_t, n),
                               .place = ew_new_ids(arena, n),
                               .size = EW_NEW(arena, uint32_t, n),
                               .reached = dfs->reached};
    struct search s = {.arena = arena,
                       .cfg = cfg,
                       .dfs = dfs,
                       .cycles = &cycles,
                       .outermost = ew_sets_new(arena, n),
                       .next_entry = ew_new_ids(arena, cfg->edge_count),
                       .first_entry = ew_new_ids(arena, n)};
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        if (ew_dfs_reaches(dfs, cfg->edge[e].src)) {
            s.next_entry[e] = s.first_entry[cfg->edge[e].dst];
            s.first_entry[cfg->edge[e].dst] = e;
        }
    }
    for (uint32_t i = dfs->reached; i-- > 0;) {
        cycles.size[dfs->preorder[i]] = 1;
        grow_cycle(&s, dfs->preorder[i]);
    }
    order_blocks(arena, cfg, dfs, &cycles);
    return cycles;
}
