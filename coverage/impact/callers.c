#include "coverage/impact/callers.h"

struct mention {
    struct ew_call_place place;
    uint32_t next; /* of the same word */
};

struct search {
    struct ew_arena *arena;
    EW_VECTOR(struct mention) mentions;
    struct ew_map first_mention, reached;
    EW_VECTOR(uint64_t) names;
};

static void index_text(struct search *s, struct ew_text_version *text)
{
    EW_EACH (item, text->items)
        for (uint32_t i = item->extent.first; i < item->extent.end; i++) {
            if (text->lexemes.at[i].token.kind != EW_TOKEN_WORD || i == item->name)
                continue;
            uint32_t *first = ew_map_slot(s->arena, &s->first_mention, text->lexemes.at[i].key);
            EW_PUSH(s->arena, s->mentions, (struct mention){{{text, item}, i}, *first});
            *first = (uint32_t)s->mentions.count - 1;
        }
}

static void reach_word(struct search *s, const struct ew_lexeme *word)
{
    if (word->token.kind == EW_TOKEN_WORD && !ew_token_is_keyword(word->token) &&
        !ew_token_is_in(word->token, "std typedef using namespace friend extern ") &&
        ew_map_mark(s->arena, &s->reached, word->key))
        EW_PUSH(s->arena, s->names, word->key);
}

/* The words that may be what a heading declares or belongs to: not the names of parameters. */
static void reach_heading(struct search *s, const struct ew_text_version *text,
                          const struct ew_item *item)
{
    const struct ew_lexeme *all = text->lexemes.at;
    for (uint32_t i = item->extent.first; i < item->body; i++)
        if (all[i + 1].token.kind != ',' && all[i + 1].token.kind != ')')
            reach_word(s, all + i);
}

static void reach_item(struct search *s, struct ew_changed_function reached)
{
    const struct ew_item *item = reached.item;
    uint32_t brace = reached.text->lexemes.at[item->extent.first].outer;
    if (!ew_map_mark(s->arena, &s->reached, ew_key_of(item)) || item->kind == EW_ITEM_DIRECTIVE)
        return;
    if (item->name != EW_NONE)
        reach_word(s, reached.text->lexemes.at + item->name);
    else if (!item->is_member || item->kind == EW_ITEM_FUNCTION)
        reach_heading(s, reached.text, item);
    if (item->name == EW_NONE && item->is_member && brace != EW_NONE)
        reach_heading(s, reached.text, ew_item_around(reached.text->items, brace));
}

/* It names types and calls nothing, unless it has a default argument. */
static bool is_prototype(struct ew_changed_function declared)
{
    const struct ew_item *item = declared.item;
    bool has_parameters = false, has_value = false;
    for (uint32_t i = item->extent.first; i < item->extent.end; i++) {
        const struct ew_lexeme *at = declared.text->lexemes.at + i;
        has_parameters |= at->token.kind == '(';
        has_value |= at->token.kind == '=' && at[1].token.kind == EW_TOKEN_WORD &&
                     !ew_token_is_keyword(at[1].token);
    }
    return has_parameters && !has_value &&
           (item->kind == EW_ITEM_DECLARATION || item->kind == EW_ITEM_TYPE);
}

ew_call_places ew_places_that_reach(struct ew_verdict *v)
{
    struct search s = {.arena = v->arena};
    ew_call_places places = {0};
    EW_EACH (text, v->project->texts) {
        if (!(*text)->is_recorded && ((*text)->kind != EW_TEXT_HEADER || (*text)->is_ignored))
            continue;
        ew_text_parse(v->project, *text);
        index_text(&s, *text);
    }
    EW_EACH (function, v->asked)
        reach_item(&s, *function);
    for (size_t n = 0; n < s.names.count; n++)
        for (uint32_t m = ew_map_get(&s.first_mention, s.names.at[n]); m < s.mentions.count;
             m = s.mentions.at[m].next) {
            struct ew_call_place place = s.mentions.at[m].place;
            const struct ew_item *item = place.function.item;
            if (!is_prototype(place.function))
                reach_item(&s, place.function);
            if (place.lexeme > item->body && place.function.text->is_recorded)
                EW_PUSH(v->arena, places, place);
        }
    return places;
}
