#include "profdata/model/profile.h"

#include "base/hash.h"

static uint64_t identity(struct ew_bytes description, const char *origin)
{
    return ew_hash(description.data, description.size, origin ? ew_string_key(origin) : 0);
}

struct ew_record *ew_profile_intern(struct ew_profile *profile, struct ew_bytes description)
{
    struct ew_arena *arena = &profile->arena;
    const char *origin =
        profile->origins ? profile->origins->find(profile->origins, description) : NULL;
    uint32_t *id = ew_map_slot(arena, &profile->by_description, identity(description, origin));
    if (*id == EW_NONE) {
        struct ew_record record = {
            .origin = origin,
            .description = {(const uint8_t *)ew_copy(arena, description.data, description.size),
                            description.size}};
        if (!ew_function_decode_key(record.description, &record.key))
            return NULL;
        record.counts = EW_NEW(arena, uint64_t, record.key.probe_count);
        record.samples = EW_NEW(arena, ew_histogram, record.key.site_count);
        record.details = EW_NEW(arena, struct ew_details, 1);
        *id = (uint32_t)profile->records.count;
        EW_PUSH(arena, profile->records, record);
    }
    return &profile->records.at[*id];
}

static struct ew_record *find_record(const struct ew_profile *profile, struct ew_bytes description)
{
    uint32_t id = ew_map_get(&profile->by_description, identity(description, NULL));
    return id == EW_NONE ? NULL : &profile->records.at[id];
}

struct ew_listed_context {
    const struct ew_details *owner;
    struct ew_context context;
    uint32_t next; /* the context that was last asked for after this one */
};

static uint32_t find_context(struct ew_profile *profile, const struct ew_record *record,
                             const struct ew_inline_stack *stack)
{
    struct ew_arena *arena = &profile->arena;
    uint32_t *id = ew_map_slot(arena, &profile->by_context,
                               ew_hash(stack, sizeof *stack, (uintptr_t)record->details));
    if (*id >= profile->contexts.count) {
        struct ew_context context = {*stack, EW_NEW(arena, uint64_t, record->key.probe_count)};
        *id = (uint32_t)profile->contexts.count;
        EW_PUSH(arena, profile->contexts, (struct ew_listed_context){record->details, context, 0});
        EW_PUSH(arena, record->details->contexts, context);
    }
    return *id;
}

/* Profiles of one program list their contexts in one order, so the next can be guessed. */
uint64_t *ew_profile_context(struct ew_profile *profile, const struct ew_record *record,
                             const struct ew_inline_stack *stack)
{
    const struct ew_listed_context *all = profile->contexts.at;
    uint32_t id = all ? all[profile->last_context].next : 0;
    if (!all || all[id].owner != record->details ||
        memcmp(&all[id].context.stack, stack, sizeof *stack) != 0) {
        id = find_context(profile, record, stack);
        profile->contexts.at[profile->last_context].next = id;
    }
    profile->last_context = id;
    return profile->contexts.at[id].context.counts;
}

size_t ew_context_room(size_t size_bytes)
{
    enum { COUNTS_FOR_A_BYTE = 64, ALWAYS = 1 << 22 };
    return ALWAYS + COUNTS_FOR_A_BYTE * size_bytes;
}

bool ew_take_context_room(size_t *room, uint32_t probe_count)
{
    return !__builtin_sub_overflow(*room, probe_count, room);
}

/* A description starts with its name, so this sorts by name too. */
int ew_compare_records(const void *left, const void *right)
{
    struct ew_bytes a = ((const struct ew_record *)left)->description;
    struct ew_bytes b = ((const struct ew_record *)right)->description;
    int order = memcmp(a.data, b.data, EW_MIN(a.size, b.size));
    return order ? order : EW_COMPARE(a.size, b.size);
}

static void sort_contexts(const struct ew_record *record)
{
    size_t kept = 0;
    EW_EACH (context, record->details->contexts) {
        uint64_t any = 0;
        for (uint32_t p = 0; p < record->key.probe_count; p++)
            any |= context->counts[p];
        if (any)
            record->details->contexts.at[kept++] = *context;
    }
    record->details->contexts.count = kept;
    EW_SORT(record->details->contexts, ew_compare_inline_stacks);
}

void ew_records_sort(ew_records records)
{
    size_t sorted = 1; /* those of one merged profile all are */
    while (sorted < records.count &&
           ew_compare_records(&records.at[sorted - 1], &records.at[sorted]) <= 0)
        sorted++;
    if (sorted < records.count)
        EW_SORT(records, ew_compare_records);
    EW_EACH (record, records)
        sort_contexts(record);
}

void ew_profile_sort(struct ew_profile *profile)
{
    ew_records_sort(profile->records);
    for (size_t i = 0; i < profile->records.count; i++)
        *ew_map_slot(&profile->arena, &profile->by_description,
                     identity(profile->records.at[i].description, profile->records.at[i].origin)) =
            (uint32_t)i;
}

static void absorb_histogram(struct ew_profile *profile, ew_histogram *into, ew_histogram from)
{
    EW_EACH (bin, from)
        ew_histogram_add(&profile->arena, into, *bin, 1);
}

void ew_profile_add_records(struct ew_profile *into, ew_records records)
{
    EW_EACH (other, records) {
        const struct ew_record *record = ew_profile_intern(into, other->description);
        if (!record)
            continue;
        ew_add_counts(record->counts, other->counts, record->key.probe_count);
        for (uint32_t s = 0; s < record->key.site_count; s++)
            absorb_histogram(into, &record->samples[s], other->samples[s]);
        absorb_histogram(into, &record->details->windows, other->details->windows);
        EW_EACH (context, other->details->contexts)
            ew_add_counts(ew_profile_context(into, record, &context->stack), context->counts,
                          record->key.probe_count);
    }
}

void ew_profile_absorb(struct ew_profile *into, const struct ew_profile *from)
{
    ew_profile_add_runs(into, from->runs, 1);
    into->losses |= from->losses;
    into->has_tests |= from->has_tests;
    ew_profile_add_records(into, from->records);
}

void ew_profile_subtract(struct ew_profile *profile, const struct ew_profile *earlier)
{
    ew_subtract_counts(&profile->runs, &earlier->runs, 1);
    EW_EACH (old, earlier->records) {
        const struct ew_record *record = find_record(profile, old->description);
        if (!record)
            continue;
        ew_subtract_counts(record->counts, old->counts, record->key.probe_count);
        EW_EACH (context, old->details->contexts)
            ew_subtract_counts(ew_profile_context(profile, record, &context->stack),
                               context->counts, record->key.probe_count);
    }
}

void ew_profile_free(struct ew_profile *profile)
{
    ew_arena_free(&profile->arena);
    *profile = (struct ew_profile){0};
}
