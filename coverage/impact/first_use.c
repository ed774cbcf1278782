#include "coverage/impact/first_use.h"

#include "coverage/impact/callers.h"
#include "coverage/impact/statements.h"

static const char LASTING_WORDS[] =
    "static thread_local _Thread_local __thread call_once pthread_once ";

/* A place in a function, with the answers for who ran each. */
struct suspect {
    uint32_t function, place;
    enum rule {
        IF_FIRST_ALONE, /* only the first test to run the function came to the place */
        IF_FIRST,       /* the first test at the place ran the change */
        IF_ANY,         /* any test there did; each instance of a template has a first of its own */
    } rule;
};

/* Notes the names that a text declares outside all functions and classes, unless they are constant.
 */
static void note_variables(struct ew_verdict *v, struct ew_text_version *text)
{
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
                             all[i - 1].token.kind == '}';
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

/* The end of the statement that a word such as `static` is in, if that may run code; or else 0. */
static uint32_t end_of_setup(const struct ew_lexeme *all, uint32_t word, uint32_t body_end,
                             const struct ew_map *reached)
{
    uint32_t end = word;
    bool may_run = false;
    while (end + 1 < body_end && all[end].token.kind != ';')
        end = ew_lexeme_after(all, end);
    for (uint32_t i = word; i < end && i < body_end; i++)
        may_run |= all[i].token.kind == '(' || ew_map_has(reached, all[i].key) ||
                   (all[i].token.kind == '{' && all[i - 1].token.kind == EW_TOKEN_WORD);
    return may_run ? end : 0;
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
                       struct ew_bits function, enum rule rule)
{
    const struct ew_test_roster *roster = &v->index->roster;
    struct ew_arena scratch = {0};
    struct ew_bits judged = ew_bits_new(&scratch, roster->processes.count),
                   taken = ew_bits_copy(&scratch, judged),
                   users = ew_bits_new(&scratch, roster->store->entries.count);
    EW_EACH_BIT (e, place) {
        uint32_t process = roster->owners[e].process, test = roster->owners[e].inner.test;
        if (ew_bits_have(judged, process))
            continue;
        if (rule != IF_ANY)
            ew_bits_add(judged, process);
        if (test != EW_NONE && ew_bits_have(hits, test) &&
            (rule != IF_FIRST_ALONE || is_first_use(roster, e, place, function)))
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

struct inquiry {
    struct ew_verdict *verdict;
    EW_VECTOR(struct suspect) suspects;
    uint32_t answer_count;
};

static uint32_t ask(struct inquiry *q, struct ew_changed_function function, struct ew_extent extent)
{
    ew_ask_for(q->verdict, function, extent, q->answer_count);
    return q->answer_count++;
}

static void suspect_caller(struct inquiry *q, struct ew_changed_function caller,
                           const struct ew_map *reached)
{
    struct ew_verdict *v = q->verdict;
    const struct ew_lexeme *all = caller.text->lexemes.at;
    uint32_t end = caller.item->extent.end;
    if (!has_memory(v, caller))
        return;
    uint32_t whole = ask(q, caller, caller.item->extent);
    for (uint32_t i = caller.item->body + 1; i + 1 < end; i++) {
        struct ew_body_change here = {caller.text, caller.item->body, {i, i + 1}};
        size_t first = v->questions.count;
        if (ew_may_expand_to(v->project, all + i, LASTING_WORDS) &&
            end_of_setup(all, i, end, reached)) {
            uint32_t place = ask(q, caller, here.changed);
            bool has_instances =
                v->questions.count > first &&
                v->questions.at[first].record != v->questions.at[v->questions.count - 1].record;
            EW_PUSH(v->arena, q->suspects,
                    (struct suspect){whole, place, has_instances ? IF_ANY : IF_FIRST});
        } else if (ew_map_has(reached, all[i].key)) {
            uint32_t place = ask(q, caller, ew_reach_of_change(v->project, here, here));
            EW_PUSH(v->arena, q->suspects, (struct suspect){whole, place, IF_FIRST_ALONE});
        }
    }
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
    ew_project_parse(v->project);
    struct inquiry q = {.verdict = v, .answer_count = (uint32_t)v->asked.count};
    for (uint32_t a = 0; a < v->asked.count; a++) {
        if (!has_memory(v, v->asked.at[a]))
            continue;
        uint32_t whole = ask(&q, v->asked.at[a], v->asked.at[a].item->extent);
        EW_PUSH(v->arena, q.suspects, (struct suspect){whole, a, IF_FIRST_ALONE});
    }
    struct ew_callers callers = ew_callers_find(v);
    EW_EACH (caller, callers.functions)
        suspect_caller(&q, *caller, &callers.names);
    const struct ew_bits *answers =
        ew_tests_answer(v->arena, &v->index->notes, v->questions, q.answer_count, true);
    /* A test that uses one changed static may be the one that builds the next from it. */
    for (size_t before = SIZE_MAX; before != ew_bits_count(hits); ew_bits_join(hits, v->tests)) {
        before = ew_bits_count(hits);
        EW_EACH (suspect, q.suspects)
            take_users(v, hits, answers[suspect->place], answers[suspect->function], suspect->rule);
    }
}
