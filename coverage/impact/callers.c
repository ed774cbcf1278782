#include "coverage/impact/callers.h"

/* Lists that share one vector. */
struct link {
    struct ew_changed_function place; /* its item is NULL where the text is not the project's */
    uint32_t number;                  /* of a lexeme, or of a record */
    uint32_t next;
};

struct name {
    uint64_t key;
    bool counts_calls, is_method;
};

struct search {
    struct ew_arena *arena;
    struct ew_verdict *verdict;
    EW_VECTOR(struct link) links;
    struct ew_map mentions, calls, instances; /* by a word, by a callee's id, and by an item */
    struct ew_map virtuals, reached, listed;
    EW_VECTOR(struct name) names;
    EW_VECTOR(struct link) records;
    struct ew_callers found;
};

#define EACH_LINK(at, s, map, key)                                                                 \
    for (uint32_t at = ew_map_get(&(s)->map, key); (at) < (s)->links.count;                        \
         (at) = (s)->links.at[at].next)

static void add_link(struct search *s, struct ew_map *map, uint64_t key, struct link link)
{
    uint32_t *first = ew_map_slot(s->arena, map, key);
    link.next = *first;
    *first = (uint32_t)s->links.count;
    EW_PUSH(s->arena, s->links, link);
}

/* ---- The indexes */

static void index_item(struct search *s, struct ew_changed_function place)
{
    const struct ew_item *item = place.item;
    const struct ew_lexeme *all = place.text->lexemes.at;
    bool is_virtual = false;
    for (uint32_t i = item->extent.first; i < item->body && item->is_member; i++)
        is_virtual |= ew_token_is_in(all[i].token, "virtual override final ");
    for (uint32_t i = item->extent.first; i < item->extent.end; i++) {
        if (all[i].token.kind != EW_TOKEN_WORD)
            continue;
        if (is_virtual && i < item->body && all[i + 1].token.kind == '(' &&
            all[i - 1].token.kind != '~')
            ew_map_mark(s->arena, &s->virtuals, all[i].key);
        if (i != item->name)
            add_link(s, &s->mentions, all[i].key, (struct link){place, i, 0});
    }
}

static struct ew_changed_function place_of(const struct ew_project *project,
                                           const struct ew_map *text_of_hash,
                                           const struct ew_function *function)
{
    uint32_t index =
        ew_has_mapping(function)
            ? ew_map_get(text_of_hash, function->files.at[function->mapping.file].content_hash)
            : EW_NONE;
    if (index == EW_NONE)
        return (struct ew_changed_function){0};
    struct ew_text_version *text = project->texts.at[index];
    size_t at;
    EW_FIRST_WHERE(at, text->items.count,
                   text->lexemes.at[text->items.at[at].extent.end - 1].line >=
                       function->mapping.end_line);
    while (at + 1 < text->items.count && text->items.at[at].kind != EW_ITEM_FUNCTION &&
           text->lexemes.at[text->items.at[at + 1].extent.first].line <=
               function->mapping.start.line)
        at++;
    return (struct ew_changed_function){text, at < text->items.count ? &text->items.at[at] : NULL};
}

static void index_records(struct search *s)
{
    const struct ew_project *project = s->verdict->project;
    const ew_records *records = &s->verdict->index->profile.records;
    struct ew_map text_of_hash = {0};
    struct ew_arena scratch = {0};
    for (uint32_t t = 0; t < project->texts.count; t++)
        if (project->texts.at[t]->is_recorded)
            *ew_map_slot(s->arena, &text_of_hash, project->texts.at[t]->hash) = t;
    for (uint32_t r = 0; r < records->count; r++) {
        struct ew_function function;
        ew_arena_clear(&scratch);
        if (!ew_function_decode(&scratch, records->at[r].description, &function))
            continue;
        struct link link = {place_of(project, &text_of_hash, &function), r, 0};
        if (link.place.item)
            add_link(s, &s->instances, ew_key_of(link.place.item), link);
        EW_EACH (callee, function.callees)
            add_link(s, &s->calls, *callee, link);
    }
    ew_arena_free(&scratch);
}

/* ---- The search */

static void reach_name(struct search *s, struct name name)
{
    ew_map_mark(s->arena, &s->found.names, name.key);
    if (ew_map_mark(s->arena, &s->reached, name.key ^ (name.counts_calls + 2U * name.is_method)))
        EW_PUSH(s->arena, s->names, name);
}

static void reach_record(struct search *s, struct link record)
{
    if (ew_map_mark(s->arena, &s->reached, record.number))
        EW_PUSH(s->arena, s->records, record);
}

/* Of what is neither a function nor a macro, only a variable with a value leads on. */
static void reach_item(struct search *s, struct ew_changed_function place)
{
    const struct ew_item *item = place.item;
    const struct ew_lexeme *all = place.text->lexemes.at;
    if (!ew_map_mark(s->arena, &s->reached, ew_key_of(item)))
        return;
    EACH_LINK (at, s, instances, ew_key_of(item))
        reach_record(s, s->links.at[at]);
    bool is_function = item->kind == EW_ITEM_FUNCTION;
    const struct ew_lexeme *first = all + item->extent.first;
    if (first[-1].token.kind == '}' && (first[1].token.kind == '[' || first[1].token.kind == '='))
        reach_name(s, (struct name){first->key, true, false}); /* as in `struct {...} table[]` */
    if (item->name != EW_NONE &&
        (is_function || all[item->name + 1].token.kind != '(' || item->kind == EW_ITEM_MACRO))
        reach_name(
            s, (struct name){all[item->name].key,
                             !is_function || !ew_map_has(&s->instances, ew_key_of(item)) ||
                                 ew_map_has(&s->virtuals, all[item->name].key),
                             is_function && (item->is_member ||
                                             all[item->name - 1].token.kind == EW_TOKEN_SCOPE)});
}

static void reach_caller(struct search *s, struct ew_changed_function place)
{
    if (place.item->kind == EW_ITEM_FUNCTION && place.text->is_recorded &&
        ew_map_mark(s->arena, &s->listed, ew_key_of(place.item)))
        EW_PUSH(s->arena, s->found.functions, place);
    reach_item(s, place);
}

static void follow_calls(struct search *s, const char *symbol)
{
    EACH_LINK (at, s, calls, ew_callee_id(symbol)) {
        reach_record(s, s->links.at[at]);
        if (s->links.at[at].place.item)
            reach_caller(s, s->links.at[at].place);
    }
}

/* A constructor or a destructor may be called by an alias, with C1 or D1 in place of C2 or D2. */
static void follow_record(struct search *s, uint32_t record)
{
    char *symbol =
        ew_format(s->arena, "%s", s->verdict->index->profile.records.at[record].key.name);
    follow_calls(s, symbol);
    for (char *at = symbol; (at = strpbrk(at, "CD")); at++) {
        if (at[1] != '2')
            continue;
        at[1] = '1';
        follow_calls(s, symbol);
        at[1] = '2';
    }
}

/* Many things share a name such as `size`, so of a function's only those that may take its address
 * count, and its calls if the records cannot tell them. */
static bool is_use(struct name name, struct link mention)
{
    const struct ew_lexeme *at = mention.place.text->lexemes.at + mention.number;
    int before = at[-1].token.kind, after = at[1].token.kind;
    if (after == '(' || (name.counts_calls && !name.is_method))
        return name.counts_calls;
    if (after != ',' && after != ')' && after != ';' && after != '}')
        return false;
    return before == EW_TOKEN_SCOPE ||
           (!name.is_method && before != '.' && before != '>' &&
            (before != EW_TOKEN_WORD || ew_token_is_in(at[-1].token, "return ")));
}

struct ew_callers ew_callers_find(struct ew_verdict *v)
{
    struct search s = {.arena = v->arena, .verdict = v};
    EW_EACH (text, v->project->texts)
        for (size_t i = 0; ew_text_may_run(*text) && i < (*text)->items.count; i++)
            index_item(&s, (struct ew_changed_function){*text, &(*text)->items.at[i]});
    index_records(&s);
    EW_EACH (function, v->asked)
        reach_item(&s, *function);
    while (s.records.count + s.names.count > 0) {
        if (s.records.count > 0) {
            follow_record(&s, s.records.at[--s.records.count].number);
            continue;
        }
        struct name name = s.names.at[--s.names.count];
        EACH_LINK (at, &s, mentions, name.key)
            if (is_use(name, s.links.at[at]))
                reach_caller(&s, s.links.at[at].place);
    }
    return s.found;
}
