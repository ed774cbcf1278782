#include "profdata/llvm/profile.h"

#include "base/hash.h"

#include <md5.h>

enum { MOST_VALUES_AT_A_SITE = 255 };

uint64_t ew_llvm_name_hash(struct ew_bytes name)
{
    MD5_CTX context;
    uint64_t digest[2];
    MD5Init(&context);
    MD5Update(&context, name.data, name.size);
    MD5Final((uint8_t *)digest, &context);
    return digest[0];
}

int ew_llvm_take_flags(struct ew_llvm_profile *profile, uint64_t flags, const char *path,
                       struct ew_error *error)
{
    if (flags & ~(EW_LLVM_LOOP_ENTRIES | EW_LLVM_IR | EW_LLVM_CONTEXT | EW_LLVM_ENTRY_FIRST))
        return ew_fail(error,
                       "%s: memory, temporal, one-byte and debug-info profiles are not supported; "
                       "use llvm-profdata",
                       path);
    uint64_t differences = profile->first_path ? (flags ^ profile->flags) & ~EW_LLVM_CONTEXT : 0;
    if (differences)
        return ew_fail(
            error, "%s: cannot be mixed with %s: %s; merge them apart", path, profile->first_path,
            differences & EW_LLVM_IR
                ? "one is from -fprofile-generate and the other from -fprofile-instr-generate"
                : "their counters were placed by different rules");
    profile->flags |= flags;
    profile->first_path = profile->first_path ? profile->first_path : path;
    return 0;
}

void ew_llvm_add_binary_id(struct ew_llvm_profile *profile, struct ew_bytes id)
{
    struct ew_arena *arena = &profile->arena;
    if (ew_map_mark(arena, &profile->known_ids, ew_hash(id.data, id.size, 0)))
        EW_PUSH(arena, profile->binary_ids,
                (struct ew_bytes){(const uint8_t *)ew_copy(arena, id.data, id.size), id.size});
}

static uint64_t key_of(uint64_t name_hash, uint64_t hash)
{
    return name_hash ^ hash * 0x9e3779b97f4a7c15U;
}

struct ew_llvm_record *ew_llvm_find(const struct ew_llvm_profile *profile, uint64_t name_hash,
                                    uint64_t hash)
{
    uint32_t index = ew_map_get(&profile->by_key, key_of(name_hash, hash));
    return index < profile->records.count ? profile->records.at[index] : NULL;
}

static void list_record(struct ew_llvm_profile *profile, struct ew_llvm_record *record)
{
    *ew_map_slot(&profile->arena, &profile->by_key, key_of(record->name_hash, record->hash)) =
        (uint32_t)profile->records.count;
    EW_PUSH(&profile->arena, profile->records, record);
}

struct ew_llvm_record *ew_llvm_intern(struct ew_llvm_profile *profile, const char *name,
                                      uint64_t name_hash, uint64_t hash, struct ew_llvm_shape shape,
                                      const char *path, struct ew_error *error)
{
    struct ew_arena *arena = &profile->arena;
    struct ew_llvm_record *record = ew_llvm_find(profile, name_hash, hash);
    if (record && memcmp(&record->shape, &shape, sizeof shape) != 0) {
        ew_error_set(error,
                     "%s: '%s' has other counters than in another input, under the same hash; "
                     "merge profiles of differently configured builds apart",
                     path, record->name);
        return NULL;
    }
    if (record)
        return record;
    record = EW_NEW(arena, struct ew_llvm_record, 1);
    *record = (struct ew_llvm_record){
        ew_copy(arena, name, strlen(name)),
        name_hash,
        hash,
        shape,
        EW_NEW(arena, uint64_t, shape.counters),
        shape.bitmap_bytes ? EW_NEW(arena, uint8_t, shape.bitmap_bytes) : NULL,
        {NULL}};
    for (int kind = 0; kind < EW_LLVM_VALUE_KINDS; kind++)
        if (shape.sites[kind] > 0)
            record->sites[kind] = EW_NEW(arena, ew_histogram, shape.sites[kind]);
    list_record(profile, record);
    return record;
}

void ew_llvm_free(struct ew_llvm_profile *profile)
{
    ew_arena_free(&profile->arena);
    ew_arena_free(&profile->program.arena);
    *profile = (struct ew_llvm_profile){0};
}

/* If `borrows`, a record that is new to `into` is not copied. */
static int add_profile(struct ew_llvm_profile *into, const struct ew_llvm_profile *from,
                       bool borrows, struct ew_error *error)
{
    if (from->first_path && ew_llvm_take_flags(into, from->flags, from->first_path, error) != 0)
        return -1;
    ew_llvm_need_version(into, from->version);
    EW_EACH (id, from->binary_ids)
        ew_llvm_add_binary_id(into, *id);
    EW_EACH (each, from->records) {
        const struct ew_llvm_record *other = *each;
        if (borrows && !ew_llvm_find(into, other->name_hash, other->hash)) {
            list_record(into, *each);
            continue;
        }
        struct ew_llvm_record *record =
            ew_llvm_intern(into, other->name, other->name_hash, other->hash, other->shape,
                           from->first_path, error);
        if (!record)
            return -1;
        for (uint32_t c = 0; c < other->shape.counters; c++)
            ew_llvm_add_count(&record->counters[c], other->counters[c], 1);
        for (uint32_t b = 0; b < other->shape.bitmap_bytes; b++)
            record->bitmap[b] |= other->bitmap[b];
        for (int kind = 0; kind < EW_LLVM_VALUE_KINDS; kind++)
            for (uint32_t s = 0; s < other->shape.sites[kind]; s++)
                EW_EACH (value, other->sites[kind][s])
                    ew_histogram_add(&into->arena, &record->sites[kind][s], *value, 1);
    }
    return 0;
}

int ew_llvm_absorb(struct ew_llvm_profile *into, const struct ew_llvm_profile *from,
                   struct ew_error *error)
{
    return add_profile(into, from, false, error);
}

int ew_llvm_adopt(struct ew_llvm_profile *into, struct ew_llvm_profile *from,
                  struct ew_error *error)
{
    return add_profile(into, from, true, error);
}

static bool ran(const struct ew_llvm_record *record)
{
    uint64_t any = 0;
    for (uint32_t c = 0; c < record->shape.counters; c++)
        any |= record->counters[c];
    return any != 0;
}

static int by_bytes(const void *left, const void *right)
{
    const struct ew_bytes *a = left, *b = right;
    int order = memcmp(a->data, b->data, EW_MIN(a->size, b->size));
    return order ? order : EW_COMPARE(a->size, b->size);
}

void ew_llvm_finish(struct ew_llvm_profile *profile, bool sparse)
{
    EW_SORT(profile->binary_ids, by_bytes);
    size_t kept = 0;
    EW_EACH (each, profile->records) {
        struct ew_llvm_record *record = *each;
        for (int kind = 0; kind < EW_LLVM_VALUE_KINDS; kind++) {
            for (uint32_t s = 0; s < record->shape.sites[kind]; s++)
                ew_histogram_keep_commonest(&record->sites[kind][s], MOST_VALUES_AT_A_SITE);
        }
        if (!sparse || ran(record))
            profile->records.at[kept++] = record;
    }
    profile->records.count = kept;
}
