#include "coverage/impact/first_use.h"

/* Each function costs a pass over the records. Set-up code lies few calls below its guard. */
enum { MOST_FUNCTIONS = 48 };

/* In place of a test. */
#define SEVERAL (EW_NONE - 1)

struct step {
    struct ew_changed_function function;
    const uint32_t *lone_tests; /* by process: the test that alone came this way, or no test */
};

/* By process: the one inner test that has any of the entries; or EW_NONE, or SEVERAL. `firsts` gets
 * the test that has the earliest. */
static uint32_t *find_tests(struct ew_verdict *v, struct ew_bits entries, uint32_t *firsts)
{
    const struct ew_test_roster *roster = &v->index->roster;
    uint32_t *tests = ew_new_ids(v->arena, roster->processes.count);
    EW_EACH_BIT (e, entries) {
        const struct ew_entry_owners *owners = &roster->owners[e];
        uint32_t *known = &tests[owners->process],
                 test = owners->inner.test == EW_NONE ? SEVERAL : owners->inner.test;
        if (*known == EW_NONE && firsts)
            firsts[owners->process] = test;
        *known = *known == EW_NONE || *known == test ? test : SEVERAL;
    }
    return tests;
}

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
    if (ew_any_may_expand_to(v->project, function.text, body,
                             "static thread_local _Thread_local __thread "))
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

/* Returns the lone tests that are still alone in this function, or NULL if there are none. */
static const uint32_t *visit(struct ew_verdict *v, struct step step)
{
    const struct ew_test_roster *roster = &v->index->roster;
    struct ew_bits entries = ew_entries_entering(v, step.function),
                   later = ew_bits_new(v->arena, roster->store->entries.count);
    uint32_t *firsts = ew_new_ids(v->arena, roster->processes.count),
             *tests = find_tests(v, entries, firsts);
    bool any = false;
    EW_EACH_BIT (e, entries) {
        uint32_t process = roster->owners[e].process;
        if (step.lone_tests[process] < SEVERAL && firsts[process] == step.lone_tests[process] &&
            roster->owners[e].inner.test != EW_NONE)
            ew_bits_add(later, e);
    }
    if (ew_bits_count(later) > 1 && has_memory(v, step.function))
        ew_add_owners(roster, later, EW_EARLIER_RUNS_TOO, v->tests);
    for (size_t p = 0; p < roster->processes.count; p++) {
        tests[p] = tests[p] == step.lone_tests[p] ? tests[p] : EW_NONE;
        any |= tests[p] < SEVERAL;
    }
    return any ? tests : NULL;
}

void ew_take_later_users(struct ew_verdict *v, struct ew_changed_function function,
                         struct ew_bits entries)
{
    EW_VECTOR(struct step) steps = {0};
    struct ew_map seen = {0};
    const uint32_t *lone_tests = find_tests(v, entries, NULL);
    for (size_t p = 0; p < v->index->roster.processes.count && steps.count == 0; p++)
        if (lone_tests[p] < SEVERAL && v->index->roster.processes.at[p].count > 1)
            EW_PUSH(v->arena, steps, (struct step){function, lone_tests});
    ew_map_mark(v->arena, &seen, ew_key_of(function.item));
    for (size_t s = 0; s < steps.count && s < MOST_FUNCTIONS; s++) {
        struct ew_changed_function callee = steps.at[s].function;
        if (!(lone_tests = visit(v, steps.at[s])) || callee.item->name == EW_NONE)
            continue;
        EW_EACH (text, v->project->texts) {
            ew_ids mentions = (*text)->is_recorded
                                  ? ew_mentions_in(v->project, *text,
                                                   callee.text->lexemes.at[callee.item->name].token)
                                  : (ew_ids){0};
            EW_EACH (mention, mentions) {
                const struct ew_item *item = ew_item_around((*text)->items, *mention);
                if (*mention > item->body && ew_map_mark(v->arena, &seen, ew_key_of(item)))
                    EW_PUSH(v->arena, steps, (struct step){{*text, item}, lone_tests});
            }
        }
    }
}
