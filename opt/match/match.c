#include "opt/match/match.h"

#include "base/os/path.h"

/* Bounds the cost of alignment. A lookup key shared by more functions than this is weak
 * evidence. */
enum { MOST_CANDIDATES = 16 };

struct matcher {
    const struct ew_match_scope *scope;
    struct ew_arena *arena;
    struct ew_lookup *lookup;
    ew_strings files;     /* the module's, and then those that its functions used to be in */
    struct ew_map taken;  /* records already matched, by the address of their counts */
    struct ew_map former; /* by callee id: the callee that the old code had there */
    struct ew_map tried;  /* pairs of a callee id and a lookup key */
};

static const char *file_of(const struct ew_function *function)
{
    return function->start.number ? function->files.at[function->start.file].name
                                  : function->key.unit;
}

/* Scores how well `file` matches the module's current or former paths: 0 if the base name differs,
 * and higher the more trailing components agree. */
static unsigned closeness(const struct matcher *m, const char *file)
{
    unsigned closest = 0;
    EW_EACH (ours, m->files)
        closest =
            EW_MAX(closest, 2 * ew_path_shared_tail(file, *ours) + (strcmp(file, *ours) == 0));
    return closest;
}

static void take(struct matcher *m, struct ew_match *match, const struct ew_version *version)
{
    match->result = version->alignment.old_of ? EW_RECOVERED : EW_EXACT;
    EW_PUSH(m->arena, match->versions, *version);
    ew_map_mark(m->arena, &m->taken, ew_key_of(version->record.counts));
}

/* Takes all records of the same code. If there are none, takes the most similar record that reaches
 * `least_likeness`. */
static void choose(struct matcher *m, struct ew_match *match, ew_records records,
                   double least_likeness)
{
    const struct ew_function *function = match->function;
    EW_VECTOR(struct ew_version) others = {0};
    EW_EACH (record, records) {
        struct ew_version version = {.record = *record};
        if (!ew_function_decode(m->arena, record->description, &version.function))
            continue;
        if (ew_is_same_code(&version.function, function) &&
            (least_likeness == 0 || record->key.body_hash == function->key.body_hash))
            take(m, match, &version);
        else if (others.count < MOST_CANDIDATES)
            EW_PUSH(m->arena, others, version);
    }
    if (match->versions.count > 0 || !m->scope->recovers)
        return;
    const struct ew_version *best = NULL;
    EW_EACH (version, others) {
        version->alignment = ew_align(m->arena, &version->function, function);
        if (version->alignment.likeness >= least_likeness &&
            (!best || version->alignment.likeness > best->alignment.likeness))
            best = version;
    }
    if (best)
        take(m, match, best);
}

/* Scores a record of the same name by its file; 0 rejects it. A function that has become static, or
 * ceased to be, is matched by the file that defined it. */
static unsigned rank(const struct matcher *m, const struct ew_record *record, bool is_static)
{
    enum { ANY_FILE = 1 << 20 };
    struct ew_function function;
    if (*record->key.unit)
        return closeness(m, record->key.unit);
    if (!is_static)
        return ANY_FILE;
    return ew_function_decode(m->arena, record->description, &function) &&
           closeness(m, file_of(&function)) > 0;
}

static void match_by_name(struct matcher *m, struct ew_match *match)
{
    const struct ew_function_key *key = &match->function->key;
    ew_records records = ew_lookup_name(m->arena, m->lookup, ew_sought_name(match)), closest = {0};
    unsigned highest = 1;
    EW_EACH (record, records) {
        unsigned its = rank(m, record, *key->unit);
        if (its > highest)
            closest.count = 0;
        if (its >= highest)
            EW_PUSH(m->arena, closest, *record);
        highest = EW_MAX(highest, its);
    }
    /* If only the base names agree, it may be a function from another directory. */
    bool is_doubtful =
        highest == 2 && strchr(key->unit, '/') && strchr(closest.at[0].key.unit, '/');
    choose(m, match, closest, is_doubtful ? EW_LEAST_LIKENESS : 0);
}

/* Learns the module's former path from the record of a function that only one file can define. */
static void note_former_file(struct matcher *m, const struct ew_match *match)
{
    if (match->versions.count == 0 || !match->is_sole_definition)
        return;
    const char *file = ew_path_join(m->arena, "", file_of(&match->versions.at[0].function));
    EW_EACH (known, m->files)
        if (strcmp(*known, file) == 0)
            return;
    if (strcmp(match->function->key.name, "main") != 0)
        EW_PUSH(m->arena, m->files, file);
}

static void note_changed_callees(struct matcher *m, const struct ew_match *match)
{
    if (match->result != EW_RECOVERED)
        return;
    const struct ew_version *version = &match->versions.at[0];
    const struct ew_function *new = match->function, *old = &version->function;
    for (uint32_t b = 0; b < new->cfg.block_count; b++) {
        uint32_t partner = version->alignment.old_of[b];
        if (partner == EW_NONE ||
            old->anchors[partner].callee_count != new->anchors[b].callee_count)
            continue;
        for (uint32_t i = 0; i < new->anchors[b].callee_count; i++) {
            uint32_t was = old->callees.at[old->anchors[partner].first_callee + i];
            uint32_t is = new->callees.at[new->anchors[b].first_callee + i];
            if (was != is)
                *ew_map_slot(m->arena, &m->former, is) = was;
        }
    }
}

static bool has_gone(struct matcher *m, const struct ew_record *record, bool needs_our_file)
{
    struct ew_function function;
    if (ew_map_has(&m->taken, ew_key_of(record->counts)) ||
        m->scope->has_function(m->scope->module, record->key.name))
        return false;
    if (*record->key.unit)
        return closeness(m, record->key.unit) > 0;
    return !needs_our_file || (ew_function_decode(m->arena, record->description, &function) &&
                               closeness(m, file_of(&function)) > 0);
}

static void match_renamed(struct matcher *m, struct ew_match *match)
{
    const struct ew_function_key *key = &match->function->key;
    uint32_t id = ew_callee_id(ew_sought_name(match));
    const uint32_t lookup_keys[] = {ew_map_get(&m->former, id), key->body_hash, key->callees_hash};
    for (size_t i = 0; i < EW_LENGTH(lookup_keys) && match->versions.count == 0; i++) {
        if (lookup_keys[i] == 0 || lookup_keys[i] == EW_NONE ||
            !ew_map_mark(m->arena, &m->tried, ew_pair_key(id, lookup_keys[i])))
            continue;
        ew_records records = ew_lookup_by_key(m->arena, m->lookup, lookup_keys[i]), gone = {0};
        for (size_t r = 0; r < records.count && r < MOST_CANDIDATES; r++)
            if (has_gone(m, &records.at[r], i > 0) &&
                (gone.count == 0 || strcmp(gone.at[0].key.name, records.at[r].key.name) == 0))
                EW_PUSH(m->arena, gone, records.at[r]);
        choose(m, match, gone, EW_LEAST_LIKENESS);
    }
    note_changed_callees(m, match);
}

/* Matches a static function that moved to another file, if its name is unique and its body is
 * unchanged. */
static void match_moved(struct matcher *m, struct ew_match *match)
{
    const struct ew_function_key *key = &match->function->key;
    ew_records records = ew_lookup_name(m->arena, m->lookup, ew_sought_name(match));
    if (key->body_hash != 0 && records.count == 1 && ew_record_weight(&records.at[0]) > 0 &&
        records.at[0].key.body_hash == key->body_hash)
        choose(m, match, records, EW_LEAST_LIKENESS);
}

static size_t match_unmatched(struct matcher *m, ew_matches matches,
                              void (*attempt)(struct matcher *, struct ew_match *))
{
    size_t found = 0;
    EW_EACH (match, matches) {
        if ((*match)->versions.count > 0)
            continue;
        attempt(m, *match);
        found += (*match)->versions.count > 0;
    }
    return found;
}

void ew_match_functions(struct ew_arena *arena, struct ew_lookup *lookup,
                        const struct ew_match_scope *scope, ew_matches matches)
{
    enum { MOST_RENAMING_ROUNDS = 64 };
    struct matcher m = {.scope = scope, .arena = arena, .lookup = lookup};
    EW_PUSH(m.arena, m.files, scope->source_file);
    EW_EACH (match, matches) {
        (*match)->result = EW_UNMATCHED;
        (*match)->versions.count = 0;
        if (!*(*match)->function->key.unit) {
            match_by_name(&m, *match);
            note_former_file(&m, *match);
        }
    }
    match_unmatched(&m, matches, match_by_name);
    if (!scope->recovers)
        return;
    match_unmatched(&m, matches, match_moved);
    EW_EACH (match, matches)
        note_changed_callees(&m, *match);
    for (int round = 0;
         round < MOST_RENAMING_ROUNDS && match_unmatched(&m, matches, match_renamed) > 0; round++)
        continue;
}
