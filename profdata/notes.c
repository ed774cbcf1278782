#include "profdata/notes.h"

#include "profdata/checksum.h"
#include "profdata/frame.h"
#include "profdata/samples.h"

/* How often to reread a function's counters in the hope of catching them at rest. */
enum { MOST_READINGS = 16 };

struct ew_notes_draft ew_notes_begin(struct ew_arena *arena)
{
    return (struct ew_notes_draft){
        .descriptions.arena = arena, .sites.arena = arena, .recipes.arena = arena};
}

void ew_notes_add_function(struct ew_notes_draft *draft, struct ew_bytes description)
{
    ew_put_bytes(&draft->descriptions, description);
    draft->function_count++;
}

void ew_notes_add_recipe(struct ew_notes_draft *draft, const struct ew_recipe *recipe)
{
    ew_recipe_encode(&draft->recipes, recipe);
    draft->counter_count += recipe->counter_count;
}

static size_t whole_groups(size_t counters)
{
    return (counters + EW_GROUP_COUNTERS - 1) / EW_GROUP_COUNTERS * EW_GROUP_COUNTERS;
}

uint32_t ew_notes_add_group(struct ew_notes_draft *draft, uint32_t site)
{
    uint32_t first = (uint32_t)whole_groups(draft->counter_count);
    draft->counter_count = first + EW_GROUP_COUNTERS;
    draft->site_count++;
    ew_put_number(&draft->sites, site);
    return first;
}

struct ew_bytes ew_notes_finish(struct ew_notes_draft *draft, uint64_t *checksum)
{
    draft->counter_count = (uint32_t)whole_groups(draft->counter_count);
    struct ew_writer plain = {.arena = draft->recipes.arena}, frame = plain;
    ew_put_number(&plain, draft->function_count);
    ew_put_raw(&plain, draft->descriptions.at, draft->descriptions.count);
    ew_put_number(&plain, draft->site_count);
    ew_put_raw(&plain, draft->sites.at, draft->sites.count);
    ew_put_raw(&plain, draft->recipes.at, draft->recipes.count);
    *checksum = ew_frame_write(&frame, EW_FRAME_MODULE, ew_written(&plain)).checksum;
    return ew_written(&frame);
}

static bool bind_module(struct ew_profile *profile, struct ew_arena *scratch, struct ew_bytes plain,
                        struct ew_module_notes *module)
{
    struct ew_reader in = ew_read(plain);
    EW_VECTOR(uint64_t *) probes = {0};
    EW_VECTOR(ew_histogram *) sites = {0};
    for (uint32_t left = ew_get_count(&in); left > 0; left--) {
        const struct ew_record *record = ew_profile_intern(profile, ew_get_bytes(&in));
        if (!record)
            return false;
        for (uint32_t p = 0; p < record->key.probe_count; p++)
            EW_PUSH(scratch, probes, &record->counts[p]);
        for (uint32_t s = 0; s < record->key.site_count; s++)
            EW_PUSH(scratch, sites, &record->samples[s]);
    }
    for (uint32_t left = ew_get_count(&in); left > 0; left--) {
        uint32_t site = ew_get_below(&in, sites.count);
        if (site >= sites.count)
            return false;
        EW_PUSH(&profile->arena, module->sites, sites.at[site]);
    }
    module->probes = (uint64_t **)ew_copy(&profile->arena, (const void *)probes.at,
                                          probes.count * sizeof(uint64_t *));
    while (ew_left(&in) > 0) {
        struct ew_recipe recipe = ew_recipe_decode(&profile->arena, &in, (uint32_t)probes.count);
        EW_PUSH(&profile->arena, module->recipes, recipe);
        module->counter_count += recipe.counter_count;
        module->most_values =
            EW_MAX(module->most_values, (size_t)recipe.counter_count + recipe.step_count);
    }
    module->counter_count =
        whole_groups(module->counter_count) + EW_GROUP_COUNTERS * module->sites.count;
    return !in.failed;
}

/* NULL on failure. */
static const struct ew_module_notes *find_module(struct ew_profile *profile,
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
    int status = ew_frame_unpack(&scratch, frame, &plain, path, error);
    if (status == 0 && !bind_module(profile, &scratch, plain, module))
        status = ew_fail_damaged(error, path, "its notes are malformed");
    ew_arena_free(&scratch);
    if (status != 0)
        return NULL;
    *ew_map_slot(&profile->arena, &profile->modules, frame->header.checksum) = 0;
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
        if ((*ew_map_slot(&profile->arena, &profile->modules, frame.header.checksum))++ !=
                EW_NONE &&
            !records)
            continue;
        struct ew_arena scratch = {0};
        struct ew_bytes plain;
        status = ew_frame_unpack(&scratch, &frame, &plain, path, error);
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
    *notes = (struct ew_notes){0};
    while (ew_left(&in) > 0) {
        struct ew_frame frame;
        const struct ew_module_notes *module;
        if (ew_frame_next(&in, EW_FRAME_MODULE, &frame, path, error) != 0 ||
            !(module = find_module(profile, cache, &frame, path, error)))
            return -1;
        EW_PUSH(&profile->arena, notes->modules, module);
        notes->binary_id = ew_binary_id_extend(notes->binary_id, frame.header.checksum);
        notes->counter_count += module->counter_count;
    }
    struct ew_reader binary = ew_read(plain);
    if (ew_get_u64(&binary) != notes->binary_id)
        return ew_fail_damaged(error, path, "the notes of some objects are missing");
    EW_PUSH(&profile->arena, profile->link_directories, ew_get_string(&binary));
    return 0;
}

/* Copies counters, in order, and returns whether any is above 0. */
static bool take_reading(uint64_t *reading, const volatile uint64_t *counters, size_t count)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= reading[i] = counters[i];
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return any != 0;
}

/* Each pair of readings gives lower bounds, so the best of several pairs is one too. */
static bool solve(const struct ew_recipe *recipe, const volatile uint64_t *counters, uint64_t *best,
                  uint64_t *values, uint64_t *later)
{
    size_t count = recipe->counter_count;
    for (int reading = 0; reading < MOST_READINGS; reading++) {
        if (!take_reading(values, counters, count))
            return reading > 0;
        take_reading(later, counters, count);
        ew_recipe_evaluate(recipe, values, later);
        for (size_t v = 0; v < count + recipe->step_count; v++)
            best[v] = reading == 0 ? values[v] : EW_MAX(best[v], values[v]);
        if (memcmp(values, later, count * sizeof *values) == 0)
            break;
    }
    return true;
}

static void apply_module(struct ew_profile *profile, struct ew_arena *scratch,
                         const struct ew_module_notes *module, const volatile uint64_t *counters,
                         uint64_t weight)
{
    const volatile uint64_t *group =
        counters + module->counter_count - EW_GROUP_COUNTERS * module->sites.count;
    uint64_t *best = EW_NEW(scratch, uint64_t, 3 * module->most_values);
    EW_EACH (recipe, module->recipes) {
        bool ran = solve(recipe, counters, best, best + module->most_values,
                         best + 2 * module->most_values);
        counters += recipe->counter_count;
        for (size_t c = 0; ran && c < recipe->credits.count; c++) {
            uint64_t *count = module->probes[recipe->credits.at[c].probe];
            *count = ew_add_saturating(
                *count, ew_multiply_saturating(best[recipe->credits.at[c].value], weight));
        }
    }
    EW_EACH (site, module->sites) {
        for (size_t i = 1; i < EW_GROUP_COUNTERS; i++) {
            uint64_t slot = group[i];
            if (ew_is_slot(slot))
                ew_histogram_add(&profile->arena, *site,
                                 (struct ew_bar){ew_slot_value(slot), ew_slot_samples(slot)},
                                 weight);
        }
        group += EW_GROUP_COUNTERS;
    }
}

void ew_notes_apply(struct ew_profile *profile, const struct ew_notes *notes,
                    const volatile uint64_t *counters, uint64_t weight)
{
    struct ew_arena scratch = {0};
    EW_EACH (module, notes->modules) {
        apply_module(profile, &scratch, *module, counters, weight);
        counters += (*module)->counter_count;
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
}
