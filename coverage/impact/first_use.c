#include "coverage/impact/first_use.h"

#include "coverage/impact/callers.h"
#include "coverage/impact/statements.h"

static const char LASTING_WORDS[] =
    "static thread_local _Thread_local __thread call_once pthread_once ";

/* A place in a function, with the answers for who ran each. */
struct suspect {
    uint32_t function, place;
    bool runs_once; /* or else that is to be seen from the counts */
};

/* Notes the names that a text declares outside all functions and classes, unless they are constant.
 */
static void note_variables(struct ew_verdict *v, struct ew_text_version *text)
{
    ew_text_parse(v->project, text);
    const struct ew_lexeme *all = text->lexemes.at;
    EW_EACH (item, text->items) {
        bool is_constant = false;
        for (uint32_t i = item->extent.first; i < item->body && item->kind != EW_ITEM_FUNCTION;
             i = ew_lexeme_after(all, i)) {
            int next = all[i + 1].token.kind;
            is_constant =
                all[i].token.kind != '*' &&
                (is_constant || ew_token_is_in(all[i].token, "const constexpr typedef using "));
            bool is_global = !item->is_member ||
                             ew_token_is_in(all[item->extent.first].token, "static inline ") ||
                             (i > 0 && all[i - 1].token.kind == '}');
            if (is_global && !is_constant && all[i].token.kind == EW_TOKEN_WORD &&
                (next == '=' || next == ';' || next == '[' || next == ',' ||
                 (next == '{' && item->kind == EW_ITEM_DECLARATION)))
                ew_map_mark(v->arena, &v->variables, all[i].key);
        }
    }
}

/* Whether a function can tell that it has run before. */
static bool has_memory(struct ew_verdict *v, struct ew_changed_function function)
{
    struct ew_extent body = {function.item->body, function.item->extent.end};
    if (ew_any_may_expand_to(v->project, function.text, body, LASTING_WORDS))
        return true;
    if (ew_map_mark(v->arena, &v->variables, 0))
        EW_EACH (text, v->project->texts)
            if ((*text)->is_recorded)
                note_variables(v, *text);
    for (uint32_t i = body.first; i < body.end; i++)
        if (ew_map_has(&v->variables, function.text->lexemes.at[i].key))
            return true;
    return false;
}

/* Whether the lexeme's statement, or one around it, is run once by its own words. */
static bool runs_once(struct ew_project *project, struct ew_call_place place)
{
    const struct ew_lexeme *all = place.function.text->lexemes.at;
    uint32_t body = place.function.item->body;
    for (uint32_t at = place.lexeme; at > body && at != EW_NONE;) {
        if (ew_may_expand_to(project, all + at, LASTING_WORDS))
            return true;
        at = all[at].token.kind == ';' ? all[at].outer : EW_MIN(all[at].partner, at - 1);
    }
    return false;
}

/* Whether `place` has just one test of the process, and that is the first that `function` has. The
 * entries of a process lie in the order in which its tests ran. */
static bool is_first_use(const struct ew_test_roster *roster, uint32_t entry, struct ew_bits place,
                         struct ew_bits function)
{
    const struct ew_entry_owners *own = &roster->owners[entry];
    for (uint32_t e = ew_bits_next(function, 0); e < entry; e = ew_bits_next(function, e + 1))
        if (roster->owners[e].process == own->process &&
            roster->owners[e].inner.test != own->inner.test)
            return false;
    EW_EACH_BIT (e, place)
        if (roster->owners[e].process == own->process &&
            roster->owners[e].inner.test != own->inner.test)
            return false;
    return true;
}

/* `hits` are the tests that ran the change. */
static void take_users(struct ew_verdict *v, struct ew_bits hits, struct ew_bits place,
                       struct ew_bits function, bool is_sure)
{
    const struct ew_test_roster *roster = &v->index->roster;
    struct ew_arena scratch = {0};
    struct ew_bits judged = ew_bits_new(&scratch, roster->processes.count),
                   taken = ew_bits_copy(&scratch, judged),
                   users = ew_bits_new(&scratch, roster->store->entries.count);
    EW_EACH_BIT (e, place) {
        uint32_t process = roster->owners[e].process;
        if (roster->owners[e].inner.test == EW_NONE || ew_bits_have(judged, process) ||
            !ew_bits_have(hits, roster->owners[e].inner.test))
            continue;
        ew_bits_add(judged, process);
        if (is_sure || is_first_use(roster, e, place, function))
            ew_bits_add(taken, process);
    }
    EW_EACH_BIT (e, function)
        if (ew_bits_have(taken, roster->owners[e].process) &&
            roster->owners[e].inner.test != EW_NONE)
            ew_bits_add(users, e);
    ew_add_owners(roster, users, EW_EARLIER_RUNS_TOO, v->tests);
    ew_arena_free(&scratch);
}

static bool shares_a_process(const struct ew_test_roster *roster, struct ew_bits entries)
{
    EW_EACH_BIT (e, entries)
        if (roster->owners[e].inner.test != EW_NONE &&
            roster->processes.at[roster->owners[e].process].count > 1)
            return true;
    return false;
}

/* Returns the answer for who ran the whole of a function, which is asked only once. */
static uint32_t ask_whole(struct ew_verdict *v, struct ew_map *known,
                          struct ew_changed_function function, uint32_t *answer_count)
{
    uint32_t *answer = ew_map_slot(v->arena, known, ew_key_of(function.item));
    if (*answer == EW_NONE)
        ew_ask_for(v, function, function.item->extent, *answer = (*answer_count)++);
    return *answer;
}

void ew_take_later_users(struct ew_verdict *v, const struct ew_bits *entries)
{
    const struct ew_test_roster *roster = &v->index->roster;
    struct ew_bits hits = ew_bits_new(v->arena, roster->names.count);
    bool is_needed = false;
    for (size_t a = 0; a < v->asked.count; a++) {
        ew_add_owners(roster, entries[a], EW_EARLIER_RUNS_TOO, hits);
        is_needed |= shares_a_process(roster, entries[a]);
    }
    if (!is_needed || ew_bits_count(v->tests) == roster->names.count)
        return;
    EW_VECTOR(struct suspect) suspects = {0};
    struct ew_map known = {0};
    uint32_t answer_count = (uint32_t)v->asked.count; /* the first are the changes themselves */
    for (uint32_t a = 0; a < v->asked.count; a++)
        if (has_memory(v, v->asked.at[a]))
            EW_PUSH(
                v->arena, suspects,
                (struct suspect){ask_whole(v, &known, v->asked.at[a], &answer_count), a, false});
    ew_call_places places = ew_places_that_reach(v);
    EW_EACH (place, places) {
        struct ew_body_change here = {
            place->function.text, place->function.item->body, {place->lexeme, place->lexeme + 1}};
        bool is_once = runs_once(v->project, *place);
        if (!is_once && !has_memory(v, place->function))
            continue;
        uint32_t whole = ask_whole(v, &known, place->function, &answer_count);
        if (!is_once)
            ew_ask_for(v, place->function, ew_reach_of_change(v->project, here, here),
                       answer_count);
        EW_PUSH(v->arena, suspects,
                (struct suspect){whole, is_once ? whole : answer_count++, is_once});
    }
    const struct ew_bits *answers =
        ew_tests_answer(v->arena, &v->index->notes, v->questions, answer_count, true);
    EW_EACH (suspect, suspects)
        take_users(v, hits, answers[suspect->place], answers[suspect->function],
                   suspect->runs_once);
}
