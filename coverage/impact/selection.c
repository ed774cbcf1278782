#include "coverage/impact/selection.h"

#include "coverage/impact/first_use.h"
#include "coverage/impact/names.h"

static const char LINE_WORDS[] = "__LINE__ __builtin_LINE source_location ";

/* Equal lexemes, from one of each version on. Where one has moved and may give its line's number,
 * it has changed. Outside a function, a macro that pastes only makes a name from that. */
static void compare_lines(struct ew_tracer *t, struct ew_text_version *const texts[2],
                          const uint32_t firsts[2], uint32_t count)
{
    struct ew_project *project = t->verdict->project;
    for (uint32_t i = 0; i < count; i++) {
        const struct ew_lexeme *a = texts[0]->lexemes.at + firsts[0] + i,
                               *b = texts[1]->lexemes.at + firsts[1] + i;
        if (a->line == b->line || a->is_in_directive || !ew_may_expand_to(project, a, LINE_WORDS) ||
            (firsts[0] + i < ew_item_around(texts[0]->items, firsts[0] + i)->body &&
             ew_may_expand_to(project, a, "## ")))
            continue;
        for (int side = 0; side < 2; side++)
            ew_trace_mention(t, texts[side], firsts[side] + i);
    }
}

static void compare_items(struct ew_tracer *t, struct ew_text_version *const texts[2],
                          const struct ew_item *const items[2])
{
    const struct ew_lexeme *a = texts[0]->lexemes.at, *b = texts[1]->lexemes.at;
    uint32_t skipped = items[0]->kind == EW_ITEM_FUNCTION; /* the braces stay out of the change */
    struct ew_extent left = {items[0]->body + skipped, items[0]->extent.end - skipped},
                     right = {items[1]->body + skipped, items[1]->extent.end - skipped};
    while (left.first < left.end && right.first < right.end &&
           ew_is_same_lexeme(a + left.first, b + right.first)) {
        left.first++;
        right.first++;
    }
    while (left.first < left.end && right.first < right.end &&
           ew_is_same_lexeme(a + left.end - 1, b + right.end - 1)) {
        left.end--;
        right.end--;
    }
    compare_lines(t, texts, (const uint32_t[]){items[0]->extent.first, items[1]->extent.first},
                  left.first - items[0]->extent.first);
    compare_lines(t, texts, (const uint32_t[]){left.end, right.end},
                  items[0]->extent.end - left.end);
    if (left.first == left.end && right.first == right.end)
        return;
    const struct ew_body_change changes[] = {{texts[0], items[0]->body, left},
                                             {texts[1], items[1]->body, right}};
    for (int side = 0; side < 2; side++)
        ew_trace_body(t, texts[side], items[side], changes[side], changes[!side]);
}

static void compare_versions(struct ew_tracer *t, struct ew_text_version *const texts[2])
{
    struct ew_verdict *v = t->verdict;
    if (!ew_file_is_recorded(texts[0]) &&
        (texts[0]->kind == EW_TEXT_UNIT || !ew_text_is_included(v->project, texts[0]))) {
        ew_take_all(v, texts[0]->name,
                    "changed, and has no counts; build it with --coverage, or use --ignore if no "
                    "test needs it");
        return;
    }
    ew_text_parse(v->project, texts[0]);
    ew_text_parse(v->project, texts[1]);
    ew_items ours = texts[0]->items, theirs = texts[1]->items;
    const uint32_t *match = ew_items_match(v->arena, ours, theirs);
    bool *is_matched = EW_NEW(v->arena, bool, theirs.count);
    for (size_t i = 0; i < ours.count && !v->takes_all; i++) {
        if (match[i] == EW_NONE || ours.at[i].kind != theirs.at[match[i]].kind) {
            ew_trace_item(t, texts[0], &ours.at[i]);
            continue;
        }
        is_matched[match[i]] = true;
        compare_items(t, texts, (const struct ew_item *const[]){&ours.at[i], &theirs.at[match[i]]});
    }
    for (size_t i = 0; i < theirs.count && !v->takes_all; i++)
        if (!is_matched[i])
            ew_trace_item(t, texts[1], &theirs.at[i]);
}

static void take_answers(struct ew_verdict *v)
{
    const struct ew_bits *entries =
        ew_tests_answer(v->arena, &v->index->notes, v->questions, v->asked.count, true);
    for (size_t a = 0; a < v->asked.count; a++)
        ew_add_owners(&v->index->roster, entries[a], EW_EARLIER_RUNS_TOO, v->tests);
    ew_take_later_users(v, entries);
}

void ew_judge_changes(const struct ew_test_index *index, struct ew_changes *changes,
                      struct ew_bits tests)
{
    struct ew_verdict v = {.arena = changes->project.arena,
                           .index = index,
                           .project = &changes->project,
                           .tests = tests};
    struct ew_tracer tracer = {.verdict = &v};
    if (index->store.losses && changes->list.count > 0)
        ew_take_all(&v, "the records", "counts were lost, so they may be incomplete");
    EW_EACH (change, changes->list)
        if (change->reason)
            ew_take_all(&v, change->name, change->reason);
    EW_EACH (change, changes->list)
        if (!change->reason && !v.takes_all)
            compare_versions(&tracer, change->versions);
    ew_trace_names(&tracer);
    EW_EACH (lost, changes->lost)
        if (lost->was_edited || (tracer.names.count > 0 && !v.takes_all))
            ew_take_loaders(&v, lost->hash, lost->name,
                            lost->was_edited ? "they ran a version of it that is gone"
                                             : "is not here, and may mention a name that changed");
    if (!v.takes_all)
        take_answers(&v);
}

/* Records that fit no version of a tracked file are of no use if every test has them. */
int ew_select_tests(struct ew_arena *arena, const struct ew_test_index *index,
                    const struct ew_change_request *request, struct ew_bits tests,
                    struct ew_error *error)
{
    struct ew_changes changes;
    if (ew_changes_find(arena, index, request, &changes, error) != 0)
        return -1;
    EW_EACH (lost, changes.lost)
        if (lost->is_tracked && ew_bits_count(ew_tests_that_load(arena, index, lost->hash)) ==
                                    index->roster.names.count)
            return ew_fail(
                error,
                "%s: the tests ran a version that is not in %s, in its history or in the "
                "working tree; run them again on one that is",
                lost->name, request->revision);
    ew_judge_changes(index, &changes, tests);
    ew_project_free(&changes.project);
    return 0;
}
