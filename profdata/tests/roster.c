#include "profdata/tests/roster.h"

enum standing { REPLACED, EARLIER, LATEST };

struct builder {
    struct ew_arena *arena;
    const struct ew_test_store *store;
    struct ew_map test_of_key;
    /* The last entry of each test by a known runner, and of each test and linked file. */
    struct ew_map last_of_test, last_of_output;
    uint64_t *output_keys; /* by binary */
};

/* Each is 0 if the label has no such test. */
static uint64_t outer_identity(const struct ew_test_label *label)
{
    return label->outer;
}

static uint64_t inner_identity(const struct ew_test_label *label)
{
    uint64_t inner = label->inner;
    return inner ? ew_hash(&inner, sizeof inner, label->program) : 0;
}

static const struct ew_test_label *label_at(const struct ew_test_store *store, size_t entry)
{
    return &store->entries.at[entry].entry->tag.label;
}

static uint64_t output_key(const struct builder *b, uint64_t identity, size_t entry)
{
    return ew_hash(&identity, sizeof identity, b->output_keys[b->store->entries.at[entry].binary]);
}

static void note_run(struct builder *b, uint64_t identity, uint32_t entry)
{
    if (identity == 0)
        return;
    if (label_at(b->store, entry)->runner != 0)
        *ew_map_slot(b->arena, &b->last_of_test, identity) = entry;
    *ew_map_slot(b->arena, &b->last_of_output, output_key(b, identity, entry)) = entry;
}

static uint64_t binary_id_at(const struct ew_test_store *store, size_t entry)
{
    return store->binaries.at[store->entries.at[entry].binary].id;
}

static enum standing standing_of(const struct builder *b, uint64_t identity, uint32_t entry)
{
    if (identity == 0)
        return REPLACED;
    const struct ew_test_label *label = label_at(b->store, entry);
    const struct ew_test_label *last =
        label->runner ? label_at(b->store, ew_map_get(&b->last_of_test, identity)) : NULL;
    if (last && last->run == label->run)
        return LATEST;
    uint32_t newest = ew_map_get(&b->last_of_output, output_key(b, identity, entry));
    if (binary_id_at(b->store, newest) != binary_id_at(b->store, entry))
        return REPLACED;
    return !last ? LATEST : last->runner == label->runner ? EARLIER : REPLACED;
}

static struct ew_test_owner owner_of(const struct builder *b, uint64_t key, enum standing standing)
{
    return (struct ew_test_owner){standing == REPLACED ? EW_NONE : ew_map_get(&b->test_of_key, key),
                                  standing == LATEST};
}

static ew_strings list_names(struct builder *b)
{
    ew_strings names = {0};
    EW_EACH (stored, b->store->entries) {
        const struct ew_test_entry *entry = stored->entry;
        uint64_t key = entry->tag.label.inner ? entry->tag.label.inner : entry->tag.label.outer;
        if (entry->name_bytes > 0 && ew_map_mark(b->arena, &b->test_of_key, key))
            EW_PUSH(b->arena, names, ew_copy(b->arena, ew_entry_name(entry), entry->name_bytes));
    }
    EW_SORT(names, ew_compare_strings);
    b->test_of_key = (struct ew_map){0};
    for (uint32_t t = 0; t < names.count; t++)
        *ew_map_slot(b->arena, &b->test_of_key, ew_test_key(names.at[t], strlen(names.at[t]))) = t;
    return names;
}

static void add_inner_test(struct ew_arena *arena, ew_test_owners *tests,
                           struct ew_test_owner owner)
{
    struct ew_test_owner *last = tests->count > 0 ? &tests->at[tests->count - 1] : NULL;
    if (last && last->test == owner.test)
        last->is_latest |= owner.is_latest;
    else if (owner.test != EW_NONE)
        EW_PUSH(arena, *tests, owner);
}

struct ew_test_roster ew_test_roster_of(struct ew_test_store *store)
{
    struct ew_arena *arena = &store->arena;
    struct builder b = {.arena = arena,
                        .store = store,
                        .output_keys = EW_NEW(arena, uint64_t, store->binaries.count)};
    struct ew_test_roster roster = {
        .store = store,
        .names = list_names(&b),
        .owners = EW_NEW(arena, struct ew_entry_owners, store->entries.count)};
    for (size_t i = 0; i < store->binaries.count; i++)
        b.output_keys[i] = ew_string_key(store->binaries.at[i].output);
    for (uint32_t e = 0; e < store->entries.count; e++) {
        note_run(&b, outer_identity(label_at(store, e)), e);
        note_run(&b, inner_identity(label_at(store, e)), e);
    }
    struct ew_map by_process = {0};
    struct ew_bits needed_processes = ew_bits_new(arena, store->entries.count);
    for (uint32_t e = 0; e < store->entries.count; e++) {
        const struct ew_test_label *label = label_at(store, e);
        enum standing outer = standing_of(&b, outer_identity(label), e),
                      inner = standing_of(&b, inner_identity(label), e);
        uint32_t *process = ew_map_slot(arena, &by_process, label->process);
        if (*process >= roster.processes.count) {
            *process = (uint32_t)roster.processes.count;
            EW_PUSH(arena, roster.processes, (ew_test_owners){0});
        }
        roster.owners[e] = (struct ew_entry_owners){owner_of(&b, label->outer, outer),
                                                    owner_of(&b, label->inner, inner), *process,
                                                    outer != REPLACED || inner != REPLACED};
        add_inner_test(arena, &roster.processes.at[*process], roster.owners[e].inner);
        if (inner != REPLACED)
            ew_bits_add(needed_processes, *process);
    }
    for (uint32_t e = 0; e < store->entries.count; e++)
        roster.owners[e].is_needed |= label_at(store, e)->inner == 0 &&
                                      ew_bits_have(needed_processes, roster.owners[e].process);
    return roster;
}

static void add_owner(struct ew_test_owner owner, enum ew_runs runs, struct ew_bits tests)
{
    if (owner.test != EW_NONE && (owner.is_latest || runs == EW_EARLIER_RUNS_TOO))
        ew_bits_add(tests, owner.test);
}

static void add_owners(const struct ew_test_roster *roster, struct ew_bits entries,
                       enum ew_runs runs, bool whole_processes, struct ew_bits tests)
{
    uint32_t last_process = EW_NONE;
    EW_EACH_BIT (e, entries) {
        const struct ew_entry_owners *owners = &roster->owners[e];
        add_owner(owners->outer, runs, tests);
        add_owner(owners->inner, runs, tests);
        if (owners->process == last_process || roster->processes.at[owners->process].count == 0 ||
            !(whole_processes || label_at(roster->store, e)->inner == 0))
            continue;
        last_process = owners->process;
        EW_EACH (owner, roster->processes.at[last_process])
            add_owner(*owner, runs, tests);
    }
}

void ew_add_owners(const struct ew_test_roster *roster, struct ew_bits entries, enum ew_runs runs,
                   struct ew_bits tests)
{
    add_owners(roster, entries, runs, false, tests);
}

void ew_add_process_owners(const struct ew_test_roster *roster, struct ew_bits entries,
                           struct ew_bits tests)
{
    add_owners(roster, entries, EW_EARLIER_RUNS_TOO, true, tests);
}

static bool is_among(struct ew_test_owner owner, struct ew_bits tests)
{
    return owner.test != EW_NONE && owner.is_latest && ew_bits_have(tests, owner.test);
}

struct ew_bits ew_entries_of(struct ew_arena *arena, const struct ew_test_roster *roster,
                             struct ew_bits tests)
{
    struct ew_bits processes = ew_bits_new(arena, roster->processes.count),
                   entries = ew_bits_new(arena, roster->store->entries.count);
    for (size_t p = 0; p < roster->processes.count; p++)
        EW_EACH (owner, roster->processes.at[p])
            if (is_among(*owner, tests))
                ew_bits_add(processes, p);
    for (size_t e = 0; e < roster->store->entries.count; e++) {
        const struct ew_entry_owners *owners = &roster->owners[e];
        if (is_among(owners->outer, tests) || is_among(owners->inner, tests) ||
            (label_at(roster->store, e)->inner == 0 && ew_bits_have(processes, owners->process)))
            ew_bits_add(entries, e);
    }
    return entries;
}

/* Equal for entries that tell the same about the same tests. */
static uint64_t content_key(const struct ew_test_store *store, size_t index)
{
    const struct ew_test_entry *entry = store->entries.at[index].entry;
    const struct ew_test_label *label = &entry->tag.label;
    const uint64_t parts[] = {label->outer, label->inner, label->program, label->runner,
                              binary_id_at(store, index)};
    return ew_hash(entry + 1, ew_entry_bytes(entry) - sizeof *entry,
                   ew_hash(parts, sizeof parts, 0));
}

/* An earlier run that counted just what a later one did adds nothing, so a loop takes no room. */
void ew_test_store_prune(struct ew_test_store *store)
{
    ew_test_store_settle(store);
    struct ew_test_roster roster = ew_test_roster_of(store);
    struct ew_bits all = ew_bits_new(&store->arena, roster.names.count);
    ew_bits_fill(all, roster.names.count);
    struct ew_bits latest = ew_entries_of(&store->arena, &roster, all);
    struct ew_map seen = {0};
    for (size_t e = store->entries.count; e-- > 0;) {
        struct ew_entry_owners *owners = &roster.owners[e];
        if (owners->is_needed && !ew_map_mark(&store->arena, &seen, content_key(store, e)))
            owners->is_needed =
                ew_bits_have(latest, e) || owners->outer.is_latest || owners->inner.is_latest;
    }
    EW_REMOVE(stored, store->entries, !roster.owners[stored - store->entries.at].is_needed);
}
