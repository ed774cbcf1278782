#include "profdata/format/notes.h"

#include "profdata/abi/checksum.h"
#include "profdata/abi/samples.h"
#include "profdata/format/frame.h"

/* Probes and sites are numbered through the module. */
struct binder {
    struct ew_profile *profile;
    struct ew_arena *scratch;
    struct ew_reader in;
    ew_records records;
    ew_ids first_probes; /* by record */
    EW_VECTOR(uint64_t *) probes;
    EW_VECTOR(ew_histogram *) sites;
};

static void bind_probes(struct binder *b, uint64_t *counts, uint32_t count)
{
    EW_RESERVE(b->scratch, b->probes, count);
    for (uint32_t p = 0; p < count; p++)
        b->probes.at[b->probes.count++] = &counts[p];
}

static void bind_functions(struct binder *b, ew_ids *records)
{
    for (uint32_t left = ew_get_count(&b->in); left > 0; left--) {
        const struct ew_record *record = ew_profile_intern(b->profile, ew_get_bytes(&b->in));
        if (!record) {
            ew_reject(&b->in);
            return;
        }
        EW_PUSH(b->scratch, b->records, *record);
        EW_PUSH(&b->profile->arena, *records, (uint32_t)(record - b->profile->records.at));
        EW_PUSH(b->scratch, b->first_probes, (uint32_t)b->probes.count);
        bind_probes(b, record->counts, record->key.probe_count);
        for (uint32_t s = 0; s < record->key.site_count; s++)
            EW_PUSH(b->scratch, b->sites, &record->samples[s]);
    }
}

static void bind_contexts(struct binder *b)
{
    size_t room = ew_context_room(ew_left(&b->in));
    for (uint32_t left = ew_get_count(&b->in); left > 0; left--) {
        uint32_t function = ew_get_below(&b->in, b->records.count);
        struct ew_inline_stack stack = ew_inline_stack_decode(&b->in);
        if (b->in.failed || function >= b->records.count ||
            !ew_take_context_room(&room, b->records.at[function].key.probe_count)) {
            ew_reject(&b->in);
            return;
        }
        const struct ew_record *record = &b->records.at[function];
        bind_probes(b, ew_profile_context(b->profile, record, &stack), record->key.probe_count);
    }
}

static struct ew_bound_group bind_group(struct binder *b)
{
    uint64_t code = ew_get_number(&b->in), number = code >> 1;
    if (!(code & 1) && number < b->sites.count)
        return (struct ew_bound_group){b->sites.at[number], 0};
    size_t after;
    EW_FIRST_WHERE(after, b->first_probes.count, b->first_probes.at[after] > number);
    if (code & 1 && after > 0)
        return (struct ew_bound_group){&b->records.at[after - 1].details->windows,
                                       (number - b->first_probes.at[after - 1]) * EW_MISS_LEVELS};
    ew_reject(&b->in);
    return (struct ew_bound_group){0};
}

static bool bind_module(struct ew_profile *profile, struct ew_arena *scratch, struct ew_bytes plain,
                        struct ew_module_notes *module)
{
    struct ew_arena *arena = &profile->arena;
    struct binder b = {.profile = profile, .scratch = scratch, .in = ew_read(plain)};
    bind_functions(&b, &module->records);
    bind_contexts(&b);
    for (uint32_t left = ew_get_count(&b.in); left > 0 && !b.in.failed; left--)
        EW_PUSH(arena, module->groups, bind_group(&b));
    module->probes =
        (uint64_t **)ew_copy(arena, (const void *)b.probes.at, b.probes.count * sizeof(uint64_t *));
    size_t values = 0;
    while (ew_left(&b.in) > 0) {
        struct ew_expressions expressions =
            ew_expressions_decode(arena, &b.in, (uint32_t)b.probes.count);
        EW_PUSH(arena, module->expression_lists, expressions);
        module->counter_count += expressions.counter_count;
        module->most_values = EW_MAX(module->most_values, ew_expression_values(&expressions));
        values += ew_expression_values(&expressions);
        if (module->counter_count > plain.size) /* each counter takes at least a byte */
            return false;
    }
    module->sums = EW_NEW(arena, uint64_t, values);
    module->counter_count =
        ew_whole_groups(module->counter_count) + EW_GROUP_COUNTERS * module->groups.count;
    return !b.in.failed;
}

static int unpack_module(struct ew_profile *profile, struct ew_arena *scratch,
                         const struct ew_frame *frame, struct ew_bytes *plain, const char *path,
                         struct ew_error *error)
{
    if (profile->origins)
        profile->origins->module = frame->header.checksum;
    return ew_frame_unpack(scratch, frame, plain, path, error);
}

const struct ew_module_notes *ew_notes_bind(struct ew_profile *profile,
                                            struct ew_notes_cache *cache,
                                            const struct ew_frame *frame, const char *path,
                                            struct ew_error *error)
{
    uint32_t known = ew_map_get(&cache->by_checksum, frame->header.checksum);
    if (known < cache->modules.count)
        return cache->modules.at[known];
    struct ew_module_notes *module = EW_NEW(&profile->arena, struct ew_module_notes, 1);
    struct ew_arena scratch = {0};
    struct ew_bytes plain;
    int status = unpack_module(profile, &scratch, frame, &plain, path, error);
    if (status == 0 && !bind_module(profile, &scratch, plain, module))
        status = ew_fail_damaged(error, path, "its notes are malformed");
    ew_arena_free(&scratch);
    if (status != 0)
        return NULL;
    ew_map_mark(&profile->arena, &profile->modules, frame->header.checksum);
    *ew_map_slot(&profile->arena, &cache->by_checksum, frame->header.checksum) =
        (uint32_t)cache->modules.count;
    EW_PUSH(&profile->arena, cache->modules, module);
    return module;
}

static bool list_module(struct ew_profile *profile, struct ew_bytes plain, ew_ids *records)
{
    struct ew_reader in = ew_read(plain);
    for (uint32_t left = ew_get_count(&in); left > 0; left--) {
        const struct ew_record *record = ew_profile_intern(profile, ew_get_bytes(&in));
        if (!record)
            return false;
        if (records)
            EW_PUSH(&profile->arena, *records, (uint32_t)(record - profile->records.at));
    }
    return !in.failed;
}

int ew_notes_list_functions(struct ew_profile *profile, struct ew_bytes frames, ew_ids *records,
                            const char *path, struct ew_error *error)
{
    int status = 0;
    for (struct ew_reader in = ew_read(frames); status == 0 && ew_left(&in) > 0;) {
        struct ew_frame frame;
        if (ew_frame_next(&in, EW_FRAME_MODULE, &frame, path, error) != 0)
            return -1;
        if (!ew_map_mark(&profile->arena, &profile->modules, frame.header.checksum) && !records)
            continue;
        struct ew_arena scratch = {0};
        struct ew_bytes plain;
        status = unpack_module(profile, &scratch, &frame, &plain, path, error);
        if (status == 0 && !list_module(profile, plain, records))
            status = ew_fail_damaged(error, path, "its notes are malformed");
        ew_arena_free(&scratch);
    }
    return status;
}

int ew_notes_read(struct ew_profile *profile, struct ew_notes_cache *cache, struct ew_bytes file,
                  struct ew_notes *notes, const char *path, struct ew_error *error)
{
    struct ew_reader in = ew_read(file);
    struct ew_bytes plain;
    if (ew_frame_read(&profile->arena, &in, EW_FRAME_BINARY, &plain, path, error) != 0)
        return -1;
    *notes = (struct ew_notes){.queue = EW_NEW(&profile->arena, struct ew_dump_queue, 1)};
    struct ew_reader binary = ew_read(plain);
    uint64_t binary_id = ew_get_u64(&binary);
    const char *link_directory = ew_get_string(&binary);
    if (profile->origins)
        profile->origins->link_directory = link_directory;
    while (ew_left(&in) > 0) {
        struct ew_frame frame;
        const struct ew_module_notes *module;
        if (ew_frame_next(&in, EW_FRAME_MODULE, &frame, path, error) != 0 ||
            !(module = ew_notes_bind(profile, cache, &frame, path, error)))
            return -1;
        EW_PUSH(&profile->arena, notes->modules, module);
        notes->binary_id = ew_binary_id_extend(notes->binary_id, frame.header.checksum);
        notes->counter_count += module->counter_count;
    }
    if (binary_id != notes->binary_id)
        return ew_fail_damaged(error, path, "the notes of some objects are missing");
    EW_PUSH(&profile->arena, profile->link_directories, link_directory);
    return 0;
}
