#include "opt/annotate/renumbering.h"

#include "base/os/path.h"
#include "opt/match/ordinals.h"

#include <ctype.h>
#include <stdlib.h>

/* A value that no real ordinal has. Written in one's place, it shows where that ordinal went in the
 * demangled name. */
enum { MARK = 987650 };
static const char MARK_PREFIX[] = "9876"; /* demanglers count from 0 or from 1 */

/* Bounds the lookups. A member that moved further is left to the search for renamed functions. */
enum { FARTHEST_MOVE = 32 };

/* What `similarity` gives the same code. */
static const double IDENTICAL = 3;

/* A function of a numbered type, or numbered outlined code. */
struct member {
    const struct ew_function *function;
    const char *series; /* its type's name, or its own, with the mark for its value */
    size_t ordinal;     /* which of its name's */
    uint32_t value;
};
typedef EW_VECTOR(struct member) members;

struct series {
    const char *name;
    struct ew_map former; /* by value; the mark for a new member whose value was another's */
};

struct pairing {
    uint32_t now, was;
    double score;
};
typedef EW_VECTOR(struct pairing) pairings;

struct renumberer {
    struct ew_arena *arena;
    struct ew_lookup *lookup;
    const char *source_file;
    EW_VECTOR(struct series) renumbered;
};

static bool is_type(struct ew_ordinal ordinal)
{
    return ordinal.spelling == EW_LOCAL_TYPE || ordinal.spelling == EW_SHARED_TYPE;
}

static const char *marked(struct ew_arena *arena, const char *name, struct ew_ordinal ordinal,
                          bool only_context)
{
    name = ew_ordinal_replace(arena, name, ordinal, MARK);
    if (!is_type(ordinal))
        return name;
    char *text = ew_host_demangle(name, only_context);
    const char *copy = ew_format(arena, "%s", text ? text : "");
    free(text);
    return copy;
}

/* main::$_0 is in std::function<main::$_0>, and not in app::main::$_0 or domain::$_0. */
static bool mentions(const char *text, const char *type)
{
    for (const char *at = text; (at = strstr(at, type)); at++)
        if (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_' || at[-1] == ':'))
            return true;
    return false;
}

static uint32_t former_value(const struct renumberer *r, struct ew_arena *arena, const char *name,
                             struct ew_ordinal ordinal)
{
    const char *text = r->renumbered.count > 0 ? marked(arena, name, ordinal, false) : "";
    EW_EACH (series, r->renumbered)
        if (ew_map_has(&series->former, ordinal.value) && mentions(text, series->name))
            return ew_map_get(&series->former, ordinal.value);
    return ordinal.value;
}

/* By the series that are known so far. */
static const char *former_name(const struct renumberer *r, struct ew_arena *arena, const char *name)
{
    ew_ordinals ordinals = ew_ordinals_find(arena, name);
    const char *former = name;
    for (size_t i = ordinals.count; i-- > 0;)
        former = ew_ordinal_replace(arena, former, ordinals.at[i],
                                    former_value(r, arena, name, ordinals.at[i]));
    return former;
}

/* Small functions are often alike, so equal operations and equal callees each add to the score. */
static double similarity(struct ew_arena *arena, const struct ew_function *old,
                         const struct ew_function *new)
{
    bool same_bodies =
        old->key.graph_hash == new->key.graph_hash && old->cfg.block_count == new->cfg.block_count;
    for (uint32_t b = 0; same_bodies && b < new->cfg.block_count; b++)
        same_bodies = old->anchors[b].body == new->anchors[b].body;
    bool same_callees = old->callees.count == new->callees.count;
    for (size_t i = 0; same_callees && i < new->callees.count; i++)
        same_callees = old->callees.at[i] == new->callees.at[i];
    double likeness = same_bodies ? 1 : ew_align(arena, old, new).likeness;
    return likeness < EW_LEAST_LIKENESS ? 0 : likeness + same_bodies + same_callees;
}

static double best_similarity(const struct renumberer *r, const struct ew_function *function,
                              const char *name)
{
    struct ew_arena arena = {0};
    double best = 0;
    ew_records records = ew_lookup_name(&arena, r->lookup, name);
    EW_EACH (record, records) {
        struct ew_function old;
        if ((*record->key.unit && ew_path_shared_tail(record->key.unit, r->source_file) == 0) ||
            !ew_function_decode(&arena, record->description, &old))
            continue;
        double score = similarity(&arena, &old, function);
        best = EW_MAX(best, score);
    }
    ew_arena_free(&arena);
    return best;
}

/* Adds the function unless it only mentions numbered types, as a template's instance does. */
static void add_member(struct ew_arena *arena, const struct ew_function *function, members *list)
{
    ew_ordinals ordinals = ew_ordinals_find(arena, function->key.name);
    for (size_t i = ordinals.count; i-- > 0;) {
        const char *context = marked(arena, function->key.name, ordinals.at[i], true);
        const char *mark = strstr(context, MARK_PREFIX);
        if (!mark)
            continue;
        /* The context ends in $_N, 'unnamedN' or 'lambdaN'(PARAMETERS). */
        if (mark[strspn(mark, "0123456789")] == '\0' || ew_ends_with(mark, "'") ||
            ew_ends_with(mark, ")"))
            EW_PUSH(arena, *list, (struct member){function, context, i, ordinals.at[i].value});
        return;
    }
}

/* A lambda's former name is part of those of the lambdas inside it. */
static int outermost_first(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->ordinal != b->ordinal ? EW_COMPARE(a->ordinal, b->ordinal)
                                    : strcmp(a->series, b->series);
}

/* Among equals, the order of the source is kept. */
static int best_first(const void *left, const void *right)
{
    const struct pairing *a = left, *b = right;
    return a->score != b->score
               ? EW_COMPARE(b->score, a->score)
               : EW_COMPARE(ew_pair_key(a->now, a->was), ew_pair_key(b->now, b->was));
}

/* A type may have several functions, whose scores add up. */
static pairings score_pairings(const struct renumberer *r, struct ew_arena *arena, members series)
{
    pairings list = {0};
    struct ew_map index_of = {0};
    EW_EACH (member, series) {
        const char *name = former_name(r, arena, member->function->key.name);
        struct ew_ordinal ordinal = ew_ordinals_find(arena, name).at[member->ordinal];
        uint32_t now = member->value;
        for (uint32_t was = now - EW_MIN(now, FARTHEST_MOVE); was <= now + FARTHEST_MOVE; was++) {
            double score =
                best_similarity(r, member->function, ew_ordinal_replace(arena, name, ordinal, was));
            if (score == 0)
                continue;
            uint32_t *index = ew_map_slot(arena, &index_of, ew_pair_key(now, was));
            if (*index >= list.count) {
                *index = (uint32_t)list.count;
                EW_PUSH(arena, list, (struct pairing){now, was, 0});
            }
            list.at[*index].score += score;
        }
    }
    EW_SORT(list, best_first);
    return list;
}

static void pair_members(struct renumberer *r, members group)
{
    struct ew_arena scratch = {0};
    struct series series = {.name = group.at[0].series};
    struct ew_map paired = {0}, taken = {0};
    pairings list = score_pairings(r, &scratch, group);
    EW_EACH (pairing, list) {
        if (ew_map_has(&paired, pairing->now) || !ew_map_mark(&scratch, &taken, pairing->was))
            continue;
        ew_map_mark(&scratch, &paired, pairing->now);
        if (pairing->was != pairing->now)
            *ew_map_slot(r->arena, &series.former, pairing->now) = pairing->was;
    }
    EW_EACH (member, group)
        if (!ew_map_has(&paired, member->value) && ew_map_has(&taken, member->value))
            *ew_map_slot(r->arena, &series.former, member->value) = MARK;
    if (series.former.count > 0)
        EW_PUSH(r->arena, r->renumbered, series);
    ew_arena_free(&scratch);
}

static bool is_any_changed(const struct renumberer *r, ew_profiled_functions numbered)
{
    EW_EACH (each, numbered) {
        const struct ew_function *function = &(*each)->fingerprint.function;
        if (best_similarity(r, function, function->key.name) < IDENTICAL)
            return true;
    }
    return false;
}

static void find_renumbered_series(struct renumberer *r, ew_profiled_functions numbered)
{
    members all = {0};
    EW_EACH (each, numbered)
        add_member(r->arena, &(*each)->fingerprint.function, &all);
    EW_SORT(all, outermost_first);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && outermost_first(&all.at[first], &all.at[end]) == 0)
            end++;
        pair_members(r, (members){.at = all.at + first, .count = end - first});
    }
}

void ew_undo_renumbering(struct ew_arena *arena, struct ew_lookup *lookup, const char *source_file,
                         ew_profiled_functions functions)
{
    struct renumberer r = {.arena = arena, .lookup = lookup, .source_file = source_file};
    ew_profiled_functions numbered = {0};
    EW_EACH (each, functions)
        if (ew_ordinals_find(arena, (*each)->fingerprint.function.key.name).count > 0)
            EW_PUSH(arena, numbered, *each);
    if (!is_any_changed(&r, numbered))
        return;
    find_renumbered_series(&r, numbered);

    struct ew_map former_id = {0};
    EW_EACH (each, numbered) {
        const char *name = (*each)->fingerprint.function.key.name;
        (*each)->match.former_name = former_name(&r, arena, name);
        *ew_map_slot(arena, &former_id, ew_callee_id(name)) =
            ew_callee_id((*each)->match.former_name);
    }
    ew_replace_callees(functions, &former_id);
}
