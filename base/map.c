#include "base/map.h"

#include "base/hash.h"

#include <string.h>

struct ew_map_entry {
    uint64_t key;
    uint32_t id;
    bool used;
};

static struct ew_map_entry *find(const struct ew_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    /* Fibonacci hashing; the top bits are the well-mixed ones. */
    size_t at = (key * 0x9e3779b97f4a7c15U) >> __builtin_clzll(mask);
    while (map->entries[at].used && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

static void grow(struct ew_arena *arena, struct ew_map *map)
{
    struct ew_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = EW_NEW(arena, struct ew_map_entry, map->capacity);
    ew_expect_writes(map->entries, map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *find(map, old.entries[i].key) = old.entries[i];
}

uint32_t ew_map_get(const struct ew_map *map, uint64_t key)
{
    if (map->count == 0)
        return EW_NONE;
    const struct ew_map_entry *entry = find(map, key);
    return entry->used ? entry->id : EW_NONE;
}

uint32_t *ew_map_slot(struct ew_arena *arena, struct ew_map *map, uint64_t key)
{
    if (3 * map->count >= 2 * map->capacity)
        grow(arena, map);
    struct ew_map_entry *entry = find(map, key);
    if (!entry->used) {
        *entry = (struct ew_map_entry){.key = key, .id = EW_NONE, .used = true};
        map->count++;
    }
    return &entry->id;
}

uint64_t ew_string_key(const char *text)
{
    return ew_hash(text, strlen(text), 0);
}
