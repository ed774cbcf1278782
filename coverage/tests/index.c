#include "coverage/tests/index.h"

#include "profdata/io/test_inputs.h"

#include <fnmatch.h>

int ew_test_index_open(struct ew_test_index *index, ew_input_list inputs, struct ew_error *error)
{
    if (ew_test_store_load(&index->store, inputs, error) != 0)
        return -1;
    struct ew_test_store *store = &index->store;
    struct ew_bits all, used = ew_bits_new(&store->arena, store->binaries.count);
    index->roster = ew_test_roster_of(store);
    ew_bits_fill(all = ew_bits_new(&store->arena, index->roster.names.count),
                 index->roster.names.count);
    index->has_waste = 3 * ew_bits_count(ew_entries_of(&store->arena, &index->roster, all)) <=
                       2 * store->entries.count;
    for (size_t e = 0; e < store->entries.count; e++)
        if (index->roster.owners[e].is_needed)
            ew_bits_add(used, store->entries.at[e].binary);
    for (size_t b = 0; b < store->binaries.count; b++)
        if (!ew_bits_have(used, b)) /* a build that later runs have replaced tells nothing */
            store->binaries.at[b].modules.count = 0;
    return 0;
}

static struct ew_tested_source *intern_source(struct ew_test_index *index, struct ew_map *known,
                                              struct ew_source_file file)
{
    struct ew_arena *arena = &index->profile.arena;
    uint32_t *id =
        ew_map_slot(arena, known, ew_hash(file.name, strlen(file.name), file.content_hash));
    if (*id >= index->sources.count) {
        uint32_t *first = ew_map_slot(arena, &index->by_content, file.content_hash);
        EW_PUSH(arena, index->sources, (struct ew_tested_source){.file = file, .sibling = *first});
        *first = *id = (uint32_t)index->sources.count - 1;
    }
    return &index->sources.at[*id];
}

int ew_test_index_complete(struct ew_test_index *index, struct ew_error *error)
{
    struct ew_arena *arena = &index->profile.arena, scratch = {0};
    struct ew_map known = {0};
    if (ew_test_notes_bind(&index->notes, &index->store, &index->profile, error) != 0)
        return -1;
    for (uint32_t r = 0; r < index->profile.records.count; r++) {
        const struct ew_record *record = &index->profile.records.at[r];
        if (record->key.purpose != EW_COVERAGE && record->key.purpose != EW_UNEMITTED)
            continue;
        ew_source_files files = ew_function_files(&scratch, record->description);
        EW_EACH (file, files) {
            struct ew_tested_source *source = intern_source(index, &known, *file);
            EW_PUSH(arena, source->records, r);
        }
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
    return index->sources.count > 0 || index->roster.names.count == 0
               ? 0
               : ew_fail(error, "the tests ran a build that does not count every line; build "
                                "with --coverage");
}

ew_tested_functions ew_functions_in(struct ew_arena *arena, const struct ew_test_index *index,
                                    uint64_t content_hash)
{
    ew_tested_functions found = {0};
    struct ew_map seen = {0};
    for (uint32_t s = ew_source_with(index, content_hash); s != EW_NONE;
         s = index->sources.at[s].sibling)
        EW_EACH (record, index->sources.at[s].records) {
            struct ew_tested_function tested = {.record = *record};
            if (ew_map_mark(arena, &seen, *record) &&
                ew_function_decode(arena, index->profile.records.at[*record].description,
                                   &tested.function) &&
                ew_has_mapping(&tested.function))
                EW_PUSH(arena, found, tested);
        }
    return found;
}

struct ew_bits ew_tests_with(struct ew_arena *arena, const struct ew_test_index *index,
                             struct ew_bits entries)
{
    struct ew_bits tests = ew_bits_new(arena, index->roster.names.count);
    ew_add_owners(&index->roster, entries, EW_LATEST_RUN, tests);
    for (size_t w = 0; w < index->kept.word_count; w++)
        tests.words[w] &= index->kept.words[w];
    return tests;
}

static bool holds_any(const struct ew_notes *binary, struct ew_bits records)
{
    EW_EACH (module, binary->modules)
        EW_EACH (record, (*module)->records)
            if (ew_bits_have(records, *record))
                return true;
    return false;
}

struct ew_bits ew_tests_that_load(struct ew_arena *arena, const struct ew_test_index *index,
                                  uint64_t content_hash)
{
    const struct ew_test_store *store = &index->store;
    struct ew_bits records = ew_bits_new(arena, index->profile.records.count),
                   binaries = ew_bits_new(arena, store->binaries.count),
                   entries = ew_bits_new(arena, store->entries.count);
    for (uint32_t s = ew_source_with(index, content_hash); s != EW_NONE;
         s = index->sources.at[s].sibling)
        EW_EACH (record, index->sources.at[s].records)
            ew_bits_add(records, *record);
    for (size_t b = 0; b < store->binaries.count; b++)
        if (holds_any(&index->notes.binaries[b], records))
            ew_bits_add(binaries, b);
    for (size_t e = 0; e < store->entries.count; e++)
        if (ew_bits_have(binaries, store->entries.at[e].binary) &&
            index->roster.owners[e].is_needed)
            ew_bits_add(entries, e);
    struct ew_bits tests = ew_bits_new(arena, index->roster.names.count);
    ew_add_process_owners(&index->roster, entries, tests);
    return tests;
}

int ew_fail_without_tests(struct ew_error *error)
{
    return ew_fail(error, "found no records of tests; run each test of a --coverage build with "
                          "EDGEWISE_TEST=NAME, and name the build directory or a merged profile");
}

/* A name matches itself, whatever signs it has. */
static int match_tests(const struct ew_test_roster *roster, const char *pattern,
                       struct ew_bits tests, struct ew_error *error)
{
    bool any = false;
    for (size_t t = 0; t < roster->names.count; t++) {
        if (strcmp(pattern, roster->names.at[t]) != 0 &&
            fnmatch(pattern, roster->names.at[t], 0) != 0)
            continue;
        ew_bits_add(tests, t);
        any = true;
    }
    return any ? 0 : ew_fail(error, "no test matches '%s'; 'edgewise tests' lists them", pattern);
}

int ew_keep_tests(struct ew_test_index *index, ew_strings patterns, struct ew_profile *profile,
                  struct ew_error *error)
{
    struct ew_bits tests = ew_bits_new(&index->store.arena, index->roster.names.count);
    struct ew_test_notes notes;
    if (index->roster.names.count == 0)
        return ew_fail_without_tests(error);
    EW_EACH (pattern, patterns)
        if (match_tests(&index->roster, *pattern, tests, error) != 0)
            return -1;
    EW_EACH (record, profile->records)
        memset(record->counts, 0, record->key.probe_count * sizeof *record->counts);
    if (ew_test_notes_bind(&notes, &index->store, profile, error) != 0)
        return -1;
    ew_test_notes_credit(&notes, ew_entries_of(&index->store.arena, &index->roster, tests));
    ew_profile_sort(profile);
    index->kept = tests;
    return 0;
}
