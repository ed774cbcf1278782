#include "profdata/profile.h"

#include "base/hash.h"

static uint64_t identity(struct ew_bytes description)
{
    return ew_hash(description.data, description.size, 0);
}

struct ew_record *ew_profile_intern(struct ew_profile *profile, struct ew_bytes description)
{
    struct ew_arena *arena = &profile->arena;
    uint32_t *id = ew_map_slot(arena, &profile->by_description, identity(description));
    if (*id == EW_NONE) {
        struct ew_record record = {
            .description = {(const uint8_t *)ew_copy(arena, description.data, description.size),
                            description.size}};
        if (!ew_function_decode_key(record.description, &record.key))
            return NULL;
        record.counts = EW_NEW(arena, uint64_t, record.key.probe_count);
        record.samples = EW_NEW(arena, ew_histogram, record.key.site_count);
        *id = (uint32_t)profile->records.count;
        EW_PUSH(arena, profile->records, record);
    }
    return &profile->records.at[*id];
}

struct ew_record *ew_profile_find(const struct ew_profile *profile, struct ew_bytes description)
{
    uint32_t id = ew_map_get(&profile->by_description, identity(description));
    return id == EW_NONE ? NULL : &profile->records.at[id];
}

/* A description starts with its name, so this sorts by name too. */
static int by_description(const void *left, const void *right)
{
    struct ew_bytes a = ((const struct ew_record *)left)->description;
    struct ew_bytes b = ((const struct ew_record *)right)->description;
    int order = memcmp(a.data, b.data, EW_MIN(a.size, b.size));
    return order ? order : EW_COMPARE(a.size, b.size);
}

void ew_profile_sort(struct ew_profile *profile)
{
    EW_SORT(profile->records, by_description);
    for (size_t i = 0; i < profile->records.count; i++)
        *ew_map_slot(&profile->arena, &profile->by_description,
                     identity(profile->records.at[i].description)) = (uint32_t)i;
}

void ew_profile_absorb(struct ew_profile *into, const struct ew_profile *from)
{
    into->runs = ew_add_saturating(into->runs, from->runs);
    EW_EACH (other, from->records) {
        const struct ew_record *record = ew_profile_intern(into, other->description);
        for (uint32_t p = 0; record && p < record->key.probe_count; p++)
            record->counts[p] = ew_add_saturating(record->counts[p], other->counts[p]);
        for (uint32_t s = 0; record && s < record->key.site_count; s++)
            EW_EACH (bar, other->samples[s])
                ew_histogram_add(&into->arena, &record->samples[s], *bar, 1);
    }
}

void ew_profile_subtract(struct ew_profile *profile, const struct ew_profile *earlier)
{
    profile->runs -= EW_MIN(profile->runs, earlier->runs);
    EW_EACH (old, earlier->records) {
        const struct ew_record *record = ew_profile_find(profile, old->description);
        for (uint32_t p = 0; record && p < record->key.probe_count; p++)
            record->counts[p] -= EW_MIN(record->counts[p], old->counts[p]);
    }
}

void ew_profile_free(struct ew_profile *profile)
{
    ew_arena_free(&profile->arena);
    *profile = (struct ew_profile){0};
}

int ew_record_decode(struct ew_arena *arena, const struct ew_record *record,
                     struct ew_function *function, struct ew_error *error)
{
    if (ew_function_decode(arena, record->description, function))
        return 0;
    return ew_fail(error,
                   "the profile's description of '%s' is malformed; collect the profile again",
                   record->key.name);
}

uint64_t ew_record_weight(const struct ew_record *record)
{
    uint64_t weight = 0;
    for (uint32_t p = 0; p < record->key.probe_count; p++)
        weight = ew_add_saturating(weight, record->counts[p]);
    return weight;
}
