#include "coverage/tests/minimal.h"

#include "coverage/tests/lines.h"

/* Each need is the set of tests that ran some part, of which one must be chosen. */
typedef EW_VECTOR(struct ew_bits) needs;

struct asker {
    struct ew_arena *arena;
    ew_test_questions questions;
    struct ew_map answer_of_part;
};

enum part_kind { FUNCTION, LINE, REGION, OUTCOME, VECTOR };

/* Instances of a template share their parts, as they do in a report. */
static void ask(struct asker *a, enum part_kind kind, struct ew_source_place place, uint64_t which,
                struct ew_test_question question)
{
    const uint64_t parts[] = {kind, ew_position_key(place.start), ew_position_key(place.end),
                              place.key, which};
    uint32_t *answer = ew_map_slot(a->arena, &a->answer_of_part, ew_hash(parts, sizeof parts, 0));
    if (*answer == EW_NONE)
        *answer = (uint32_t)a->answer_of_part.count - 1;
    question.answer = *answer;
    EW_PUSH(a->arena, a->questions, question);
}

static void ask_function(struct asker *a, const struct ew_tested_function *tested, uint64_t hash)
{
    const struct ew_mapping *mapping = &tested->function.mapping;
    const struct ew_source_file *files = tested->function.files.at;
    uint32_t record = tested->record;
    if (files[mapping->file].content_hash == hash)
        ask(a, FUNCTION, (struct ew_source_place){.start = mapping->start},
            ew_string_key(tested->function.key.name),
            (struct ew_test_question){record, EW_NONE, 0});
    EW_EACH (region, mapping->regions)
        if (files[region->place.file].content_hash == hash)
            ask(a, REGION, region->place, region->roles,
                (struct ew_test_question){record, region->count, 0});
    EW_EACH (branch, mapping->branches)
        for (uint32_t i = 0;
             files[branch->place.file].content_hash == hash && i < branch->outcome_count; i++) {
            const struct ew_branch_outcome *outcome =
                &mapping->outcomes.at[branch->first_outcome + i];
            ask(a, OUTCOME, branch->place, ew_string_key(outcome->name) + outcome->label_line,
                (struct ew_test_question){record, outcome->count, 0});
        }
    EW_EACH (decision, mapping->decisions) {
        struct ew_source_place place =
            mapping->branches.at[mapping->conditions.at[decision->first_condition].branch].place;
        for (uint32_t v = 0; files[place.file].content_hash == hash && v < decision->vector_count;
             v++)
            ask(a, VECTOR, place, ew_pair_key(decision->vector_count, v),
                (struct ew_test_question){record, mapping->vectors.at[decision->first_vector + v],
                                          0});
    }
}

static void add_needs(struct ew_arena *arena, const struct ew_test_index *index, uint64_t hash,
                      needs *all, struct ew_map *known)
{
    struct ew_arena scratch = {0};
    struct asker a = {.arena = &scratch};
    ew_tested_functions functions = ew_functions_in(&scratch, index, hash);
    ew_test_questions of_lines =
        ew_line_questions(&scratch, functions, hash, (struct ew_line_range){1, UINT32_MAX});
    EW_EACH (question, of_lines)
        ask(&a, LINE, (struct ew_source_place){0}, question->answer, *question);
    EW_EACH (tested, functions)
        ask_function(&a, tested, hash);
    const struct ew_bits *entries =
        ew_tests_answer(&scratch, &index->notes, a.questions, a.answer_of_part.count, true);
    struct ew_map seen = {0};
    for (size_t i = 0; i < a.answer_of_part.count; i++) {
        if (!ew_map_mark(&scratch, &seen, ew_bits_key(entries[i])))
            continue;
        struct ew_bits tests = ew_tests_with(&scratch, index, entries[i]);
        if (ew_bits_next(tests, 0) != EW_NONE && ew_map_mark(arena, known, ew_bits_key(tests)))
            EW_PUSH(arena, *all, ew_bits_copy(arena, tests));
    }
    ew_arena_free(&scratch);
}

struct cover {
    needs all;
    uint32_t *gains;  /* by test: how many open needs it meets */
    uint32_t *met_by; /* by need: how many chosen tests meet it */
    ew_ids choices;
};

static void choose(struct ew_arena *arena, struct cover *c, uint32_t test)
{
    EW_PUSH(arena, c->choices, test);
    for (size_t n = 0; n < c->all.count; n++)
        if (ew_bits_have(c->all.at[n], test) && c->met_by[n]++ == 0)
            EW_EACH_BIT (other, c->all.at[n])
                c->gains[other]--;
}

static bool drop_if_needless(struct cover *c, uint32_t test)
{
    for (size_t n = 0; n < c->all.count; n++)
        if (c->met_by[n] == 1 && ew_bits_have(c->all.at[n], test))
            return false;
    for (size_t n = 0; n < c->all.count; n++)
        c->met_by[n] -= ew_bits_have(c->all.at[n], test);
    return true;
}

struct ew_bits ew_minimal_tests(struct ew_arena *arena, const struct ew_test_index *index)
{
    size_t test_count = index->roster.names.count;
    struct cover c = {.gains = EW_NEW(arena, uint32_t, test_count + 1)};
    struct ew_map known = {0};
    EW_EACH (source, index->sources)
        if (source->sibling == EW_NONE)
            add_needs(arena, index, source->file.content_hash, &c.all, &known);
    c.met_by = EW_NEW(arena, uint32_t, c.all.count);
    EW_EACH (need, c.all)
        EW_EACH_BIT (test, *need)
            c.gains[test]++;
    for (size_t n = 0; n < c.all.count; n++)
        if (c.met_by[n] == 0 && ew_bits_count(c.all.at[n]) == 1)
            choose(arena, &c, ew_bits_next(c.all.at[n], 0));
    for (;;) {
        uint32_t best = 0;
        for (uint32_t test = 1; test < test_count; test++)
            best = c.gains[test] > c.gains[best] ? test : best;
        if (c.gains[best] == 0)
            break;
        choose(arena, &c, best);
    }
    struct ew_bits chosen = ew_bits_new(arena, test_count);
    for (size_t i = c.choices.count; i-- > 0;)
        if (!drop_if_needless(&c, c.choices.at[i]))
            ew_bits_add(chosen, c.choices.at[i]);
    return chosen;
}
