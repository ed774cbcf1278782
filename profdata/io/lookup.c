#include "profdata/io/lookup.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/io/cache.h"
#include "profdata/text/text_profile.h"

/* Only small files are verified up front. Verifying a large one is slow, and damage in chunks that
 * the compile never reads is harmless. */
static int open_merged(struct ew_lookup *lookup, struct ew_bytes file, const char *path)
{
    struct ew_arena *arena = &lookup->profile.arena;
    if (ew_refuse_foreign(file, path, lookup->error) != 0 ||
        ew_merged_open(arena, file, path, &lookup->merged, lookup->error) != 0 ||
        (file.size < EW_LARGE_PROFILE_BYTES &&
         ew_merged_verify(&lookup->merged, lookup->error) != 0))
        return -1;
    lookup->summary = lookup->merged.summary;
    lookup->losses = lookup->merged.losses;
    lookup->is_read = EW_NEW(arena, bool, lookup->merged.chunks.count);
    lookup->pages = EW_NEW(arena, ew_directory, lookup->merged.pages.count);
    return 0;
}

int ew_lookup_open(struct ew_lookup *lookup, const char *path, struct ew_error *error)
{
    *lookup = (struct ew_lookup){.error = error};
    struct ew_inputs inputs = {.arena = &lookup->profile.arena};
    if (ew_inputs_add(&inputs, path, error) != 0)
        return -1;
    const struct ew_input *first = inputs.list.at;
    if (inputs.list.count == 1 && first->raw_file_count == 0) {
        if (!first->piped.data && ew_file_map(first->path, &lookup->mapping, error) != 0)
            return -1;
        struct ew_bytes file = first->piped.data ? first->piped : lookup->mapping;
        if (!ew_is_text_profile(file))
            return open_merged(lookup, file, first->path);
    }
    const char *cached =
        ew_is_directory(path) && !lookup->mapping.data ? ew_cached_sum(&inputs, path) : NULL;
    if (cached && ew_file_map(cached, &lookup->mapping, error) == 0 &&
        open_merged(lookup, lookup->mapping, cached) == 0)
        return 0;
    lookup->merged = (struct ew_merged){0}; /* another compile may have removed the cache */
    if (ew_inputs_load(&inputs, &lookup->profile, error) != 0)
        return -1;
    lookup->summary = ew_summarize(&lookup->profile);
    lookup->losses = lookup->profile.losses;
    return 0;
}

void ew_lookup_close(struct ew_lookup *lookup)
{
    ew_file_unmap(lookup->mapping);
    ew_profile_free(&lookup->profile);
}

static void read_chunk(struct ew_lookup *lookup, size_t chunk)
{
    if (!lookup->is_read[chunk] && !lookup->failed)
        lookup->failed =
            ew_chunk_add(&lookup->profile, &lookup->cache, &lookup->merged.chunks.at[chunk], 1,
                         lookup->merged.path, lookup->error) != 0;
    lookup->is_read[chunk] = true;
}

static void list_under(struct ew_arena *arena, struct ew_record_lists *lists, uint64_t key,
                       uint32_t record)
{
    uint32_t *index = ew_map_slot(arena, &lists->list_of, key);
    if (*index >= lists->lists.count) {
        *index = (uint32_t)lists->lists.count;
        EW_PUSH(arena, lists->lists, (ew_ids){0});
    }
    ew_ids *list = &lists->lists.at[*index];
    if (list->count == 0 || list->at[list->count - 1] != record)
        EW_PUSH(arena, *list, record);
}

static void list_new_records(struct ew_lookup *lookup)
{
    struct ew_profile *profile = &lookup->profile;
    for (; lookup->listed < profile->records.count; lookup->listed++) {
        const struct ew_record *record = &profile->records.at[lookup->listed];
        uint32_t id = (uint32_t)lookup->listed;
        if (record->key.purpose == EW_UNEMITTED)
            continue;
        list_under(&profile->arena, &lookup->by_name, ew_string_key(record->key.name), id);
        if (ew_record_weight(record) == 0)
            continue;
        struct ew_lookup_keys lookup_keys = ew_lookup_keys_of(&record->key);
        for (size_t i = 0; i < EW_LENGTH(lookup_keys.at); i++)
            if (lookup_keys.at[i] != 0)
                list_under(&profile->arena, &lookup->by_lookup_key, lookup_keys.at[i], id);
    }
}

static ew_records listed(struct ew_arena *arena, struct ew_lookup *lookup,
                         const struct ew_record_lists *lists, uint64_t key)
{
    list_new_records(lookup);
    ew_records records = {0};
    uint32_t index = ew_map_get(&lists->list_of, key);
    if (index < lists->lists.count)
        EW_EACH (id, lists->lists.at[index])
            EW_PUSH(arena, records, lookup->profile.records.at[*id]);
    ew_records_sort(records);
    return records;
}

ew_records ew_lookup_name(struct ew_arena *arena, struct ew_lookup *lookup, const char *name)
{
    const struct ew_merged *merged = &lookup->merged;
    for (size_t at = ew_merged_seek(merged, name);
         at < merged->chunks.count && strcmp(merged->chunks.at[at].first_name, name) <= 0; at++)
        read_chunk(lookup, at);
    return listed(arena, lookup, &lookup->by_name, ew_string_key(name));
}

static ew_directory page_for(struct ew_lookup *lookup, uint32_t lookup_key)
{
    const struct ew_merged *merged = &lookup->merged;
    if (merged->pages.count == 0)
        return (ew_directory){0};
    size_t page = ew_page_of_key(lookup_key, merged->pages.count);
    if (!lookup->pages[page].at && !lookup->failed)
        lookup->failed =
            ew_page_read(&lookup->profile.arena, merged->pages.at[page], merged->chunks.count,
                         &lookup->pages[page], merged->path, lookup->error) != 0;
    return lookup->pages[page];
}

ew_records ew_lookup_by_key(struct ew_arena *arena, struct ew_lookup *lookup, uint32_t lookup_key)
{
    ew_directory page = page_for(lookup, lookup_key);
    size_t at;
    EW_FIRST_WHERE(at, page.count, page.at[at].lookup_key >= lookup_key);
    for (; at < page.count && page.at[at].lookup_key == lookup_key; at++)
        read_chunk(lookup, page.at[at].chunk);
    return listed(arena, lookup, &lookup->by_lookup_key, lookup_key);
}
