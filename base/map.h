/* A hash map from 64-bit keys (addresses, content hashes, id pairs) to dense ids.
 * A zeroed map is empty. It cannot be iterated, so results never depend on addresses. */
#ifndef EW_BASE_MAP_H
#define EW_BASE_MAP_H

#include "base/arena.h"

struct ew_map {
    struct ew_map_entry *entries;
    size_t count, capacity;
};

/* The id stored for `key`, or EW_NONE. */
uint32_t ew_map_get(const struct ew_map *map, uint64_t key);

/* Returns a pointer to the id stored for `key`, which is EW_NONE if the key is new. The pointer is
 * valid until the next call. */
uint32_t *ew_map_slot(struct ew_arena *arena, struct ew_map *map, uint64_t key);

static inline bool ew_map_has(const struct ew_map *map, uint64_t key)
{
    return ew_map_get(map, key) != EW_NONE;
}

/* Uses the map as a set, and returns whether the key is new. */
static inline bool ew_map_mark(struct ew_arena *arena, struct ew_map *map, uint64_t key)
{
    uint32_t *slot = ew_map_slot(arena, map, key);
    bool is_new = *slot == EW_NONE;
    *slot = 0;
    return is_new;
}

static inline uint64_t ew_pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* A hash used in place of the string. Among a million strings, the chance of a collision is about
 * one in 10^7. */
uint64_t ew_string_key(const char *text);

static inline uint64_t ew_key_of(const void *object)
{
    return (uintptr_t)object;
}

#endif
