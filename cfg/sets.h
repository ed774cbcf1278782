/* Disjoint sets over dense ids. `leader[i] == i` marks a set's representative;
 * to unite two sets, point one representative at the other. */
#ifndef EW_CFG_SETS_H
#define EW_CFG_SETS_H

#include "base/arena.h"

static inline uint32_t *ew_sets_new(struct ew_arena *arena, size_t count)
{
    uint32_t *leader = EW_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        leader[i] = (uint32_t)i;
    return leader;
}

static inline uint32_t ew_sets_find(uint32_t *leader, uint32_t id)
{
    while (leader[id] != id)
        id = leader[id] = leader[leader[id]];
    return id;
}

#endif
