#include "profdata/tests/answers.h"

#include "base/os/parallel.h"
#include "profdata/format/counter_evaluation.h"
#include "profdata/model/counts.h"

/* One word of each answer, which no other thread writes. */
enum { ENTRIES_PER_TASK = 64 };

int ew_test_notes_bind(struct ew_test_notes *notes, const struct ew_test_store *store,
                       struct ew_profile *profile, struct ew_error *error)
{
    *notes = (struct ew_test_notes){
        .store = store,
        .profile = profile,
        .binaries = EW_NEW(&profile->arena, struct ew_notes, store->binaries.count)};
    for (size_t b = 0; b < store->binaries.count; b++) {
        const struct ew_tested_binary *binary = &store->binaries.at[b];
        if (profile->origins)
            profile->origins->link_directory = binary->link_directory;
        EW_EACH (frame, binary->modules) {
            const struct ew_module_notes *module =
                ew_notes_bind(profile, &notes->cache, frame, binary->path, error);
            if (!module)
                return -1;
            EW_PUSH(&profile->arena, notes->binaries[b].modules, module);
            notes->binaries[b].counter_count += module->counter_count;
        }
    }
    return 0;
}

void ew_test_notes_credit(struct ew_test_notes *notes, struct ew_bits entries)
{
    struct ew_arena scratch = {0};
    EW_VECTOR(struct ew_dumped_counter) counters = {0};
    EW_EACH_BIT (e, entries) {
        const struct ew_stored_entry *stored = &notes->store->entries.at[e];
        counters.count = 0;
        for (struct ew_entry_cursor at = ew_cursor_of(stored->entry); at.index != UINT64_MAX;
             ew_cursor_advance(&at))
            EW_PUSH(&scratch, counters, (struct ew_dumped_counter){at.index, at.value});
        EW_PUSH(&scratch, counters, (struct ew_dumped_counter){.index = UINT64_MAX});
        ew_evaluate_dump(notes->profile, &notes->binaries[stored->binary], counters.at, 1);
    }
    ew_credit_probes(&notes->cache);
    ew_arena_free(&scratch);
}

/* ---- The plan: what to evaluate, and where the results go */

/* A term that is asked about. Many answers may draw on it. */
struct question {
    uint32_t term, number;
    uint32_t probe; /* that has the term's count, or EW_NONE */
};

struct contribution {
    uint32_t question, answer;
};

struct subject {
    struct ew_function function;
    EW_VECTOR(struct question) questions;
    size_t first_probe; /* among those of all subjects */
    bool needs_flow;    /* a term that is asked about is no sum of probes */
};

struct credit {
    uint32_t value, subject, probe;
};

/* An optimized function that holds copies of subjects. */
struct holder {
    const struct ew_expressions *expressions;
    size_t first_counter;
    EW_VECTOR(struct credit) credits;
};
typedef EW_VECTOR(struct holder) holders;

struct plan {
    struct ew_arena *arena;
    const struct ew_test_store *store;
    EW_VECTOR(struct subject) subjects;
    struct ew_map subject_of_record;
    holders *by_binary;
    size_t probe_count, most_values;
    uint32_t question_count;
    EW_VECTOR(struct contribution) contributions;
    struct ew_bits *answers;
};

/* The probe that has a term's count, if one has. */
static uint32_t probe_of(const struct ew_function *function, struct ew_mapped_count term)
{
    return term.kind == EW_COUNT_STRETCH ? function->stretches.at[term.left].probe
           : term.kind == EW_COUNT_EDGE  ? function->edges[term.left].probe
           : term.kind == EW_COUNT_PROBE ? term.left
                                         : EW_NONE;
}

static bool needs_flow(struct ew_arena *arena, const struct subject *subject)
{
    const struct ew_mapping *mapping = &subject->function.mapping;
    bool *is_known = EW_NEW(arena, bool, mapping->counts.count), *next = is_known, needs = false;
    EW_EACH (term, mapping->counts)
        *next++ =
            term->kind == EW_COUNT_SUM || term->kind == EW_COUNT_DIFFERENCE
                ? is_known[term->left] && is_known[term->right]
                : term->kind == EW_COUNT_NEVER || probe_of(&subject->function, *term) != EW_NONE;
    EW_EACH (question, subject->questions)
        needs |= question->term != EW_NONE && !is_known[question->term];
    return needs;
}

static void find_subjects(struct plan *plan, const struct ew_profile *profile,
                          ew_test_questions questions)
{
    struct ew_map numbers = {0};
    EW_EACH (question, questions) {
        uint32_t *number =
            ew_map_slot(plan->arena, &numbers, (uint64_t)question->record << 32 | question->term);
        bool is_new = *number == EW_NONE;
        if (is_new)
            *number = plan->question_count++;
        EW_PUSH(plan->arena, plan->contributions, (struct contribution){*number, question->answer});
        if (!is_new)
            continue;
        uint32_t *index = ew_map_slot(plan->arena, &plan->subject_of_record, question->record);
        if (*index >= plan->subjects.count) {
            const struct ew_record *record = &profile->records.at[question->record];
            struct subject subject = {.first_probe = plan->probe_count};
            ew_function_decode(plan->arena, record->description, &subject.function);
            plan->probe_count += record->key.probe_count;
            *index = (uint32_t)plan->subjects.count;
            EW_PUSH(plan->arena, plan->subjects, subject);
        }
        struct subject *subject = &plan->subjects.at[*index];
        const struct ew_function *function = &subject->function;
        uint32_t probe = question->term == EW_NONE
                             ? EW_NONE
                             : probe_of(function, function->mapping.counts.at[question->term]);
        EW_PUSH(plan->arena, subject->questions, (struct question){question->term, *number, probe});
    }
    EW_EACH (subject, plan->subjects)
        subject->needs_flow = needs_flow(plan->arena, subject);
}

/* Their counters are numbered within the module. */
static holders find_holders(struct plan *plan, const struct ew_profile *profile,
                            const struct ew_module_notes *module)
{
    holders found = {0};
    struct ew_map wanted = {0}; /* from the module's probe to its place in `places` */
    EW_VECTOR(struct credit) places = {0};
    uint32_t first = 0;
    EW_EACH (record, module->records) {
        uint32_t subject = ew_map_get(&plan->subject_of_record, *record),
                 count = profile->records.at[*record].key.probe_count;
        for (uint32_t p = 0; subject != EW_NONE && p < count; p++) {
            *ew_map_slot(plan->arena, &wanted, first + p) = (uint32_t)places.count;
            EW_PUSH(plan->arena, places, (struct credit){0, subject, p});
        }
        first += count;
    }
    size_t counter = 0;
    for (size_t i = 0; places.count > 0 && i < module->expression_lists.count; i++) {
        struct holder holder = {&module->expression_lists.at[i], counter, {0}};
        EW_EACH (credit, holder.expressions->credits) {
            uint32_t place = ew_map_get(&wanted, credit->probe);
            if (place != EW_NONE)
                EW_PUSH(plan->arena, holder.credits,
                        (struct credit){credit->value, places.at[place].subject,
                                        places.at[place].probe});
        }
        if (holder.credits.count > 0)
            EW_PUSH(plan->arena, found, holder);
        counter += holder.expressions->counter_count;
    }
    plan->most_values = EW_MAX(plan->most_values, found.count ? module->most_values : 0);
    return found;
}

static void place_holders(struct plan *plan, const struct ew_test_notes *notes)
{
    struct ew_map known = {0};
    holders *by_module = EW_NEW(plan->arena, holders, notes->cache.modules.count);
    uint32_t known_count = 0;
    plan->by_binary = EW_NEW(plan->arena, holders, plan->store->binaries.count);
    for (size_t b = 0; b < plan->store->binaries.count; b++) {
        size_t start = 0;
        EW_EACH (module, notes->binaries[b].modules) {
            uint32_t *index = ew_map_slot(plan->arena, &known, ew_key_of(*module));
            if (*index == EW_NONE)
                by_module[ *index = known_count++] = find_holders(plan, notes->profile, *module);
            EW_EACH (holder, by_module[*index])
                EW_PUSH(plan->arena, plan->by_binary[b],
                        (struct holder){holder->expressions,
                                        start + holder->first_counter,
                                        {holder->credits.at, holder->credits.count, 0}});
            start += (*module)->counter_count;
        }
    }
}

/* ---- One entry */

struct reading {
    const struct plan *plan;
    struct ew_arena scratch;
    uint64_t *values, *probes;
    uint64_t *words; /* by question: a bit for each of this task's entries */
    bool *has_run;   /* by subject */
    uint32_t *run, run_count;
};

static void count_probes(struct reading *r, const struct ew_stored_entry *stored)
{
    struct ew_entry_cursor at = ew_cursor_of(stored->entry);
    EW_EACH (holder, r->plan->by_binary[stored->binary]) {
        size_t count = holder->expressions->counter_count;
        ew_cursor_seek(&at, holder->first_counter);
        if (at.index - holder->first_counter >= count)
            continue;
        memset(r->values, 0, count * sizeof *r->values);
        for (; at.index - holder->first_counter < count; ew_cursor_advance(&at))
            r->values[at.index - holder->first_counter] = at.value;
        ew_expressions_evaluate(holder->expressions, r->values, r->values);
        EW_EACH (credit, holder->credits) {
            if (r->values[credit->value] == 0)
                continue;
            uint64_t *probe =
                &r->probes[r->plan->subjects.at[credit->subject].first_probe + credit->probe];
            *probe = ew_add_saturating(*probe, r->values[credit->value]);
            if (!r->has_run[credit->subject])
                r->has_run[r->run[r->run_count++] = credit->subject] = true;
        }
    }
}

/* Solving the flow takes far longer, and is needed for a thread that may have been interrupted. */
static const uint64_t *count_terms(struct reading *r, const struct subject *subject,
                                   bool was_interrupted)
{
    const struct ew_function *function = &subject->function;
    const uint64_t *probes = r->probes + subject->first_probe;
    if (subject->needs_flow || was_interrupted)
        return ew_mapping_counts(&r->scratch, function,
                                 ew_function_counts(&r->scratch, function, probes), probes);
    struct ew_counts counts = {EW_NEW(&r->scratch, uint64_t, function->stretches.count),
                               EW_NEW(&r->scratch, uint64_t, function->cfg.edge_count)};
    EW_EACH (term, function->mapping.counts)
        if (term->kind != EW_COUNT_PROBE && probe_of(function, *term) != EW_NONE)
            (term->kind == EW_COUNT_EDGE ? counts.edge : counts.stretch)[term->left] =
                probes[probe_of(function, *term)];
    return ew_mapping_counts(&r->scratch, function, counts, probes);
}

static void answer_for(struct reading *r, const struct subject *subject, size_t entry)
{
    const struct ew_function *function = &subject->function;
    uint64_t *probes = r->probes + subject->first_probe;
    const uint64_t *terms = NULL;
    bool was_interrupted = r->plan->store->entries.at[entry].entry->is_left_over;
    uint64_t bit = (uint64_t)1 << entry % ENTRIES_PER_TASK;
    EW_EACH (question, subject->questions) {
        bool has_run = question->term == EW_NONE ||
                       (question->probe != EW_NONE && probes[question->probe] > 0);
        if (!has_run && (question->probe == EW_NONE || was_interrupted)) {
            terms = terms ? terms : count_terms(r, subject, was_interrupted);
            has_run = terms[question->term] > 0;
        }
        r->words[question->number] |= has_run ? bit : 0;
    }
    memset(probes, 0, function->key.probe_count * sizeof *probes);
    ew_arena_clear(&r->scratch);
}

static int answer_some(void *context, struct ew_task task)
{
    const struct plan *plan = context;
    struct reading r = {.plan = plan,
                        .values = EW_NEW(task.scratch, uint64_t, plan->most_values + 1),
                        .probes = EW_NEW(task.scratch, uint64_t, plan->probe_count),
                        .words = EW_NEW(task.scratch, uint64_t, plan->question_count),
                        .has_run = EW_NEW(task.scratch, bool, plan->subjects.count),
                        .run = EW_NEW(task.scratch, uint32_t, plan->subjects.count)};
    size_t first = task.index * ENTRIES_PER_TASK;
    for (size_t e = first; e < first + ENTRIES_PER_TASK && e < plan->store->entries.count; e++) {
        count_probes(&r, &plan->store->entries.at[e]);
        while (r.run_count > 0) {
            r.has_run[r.run[--r.run_count]] = false;
            answer_for(&r, &plan->subjects.at[r.run[r.run_count]], e);
        }
    }
    EW_EACH (each, plan->contributions)
        if (r.words[each->question] != 0)
            plan->answers[each->answer].words[task.index] |= r.words[each->question];
    ew_arena_free(&r.scratch);
    return 0;
}

struct ew_bits *ew_tests_answer(struct ew_arena *arena, const struct ew_test_notes *notes,
                                ew_test_questions questions, size_t answer_count, bool in_parallel)
{
    struct ew_arena own = {0}, scratch = {0};
    struct plan plan = {.arena = &own,
                        .store = notes->store,
                        .answers = EW_NEW(arena, struct ew_bits, answer_count)};
    for (size_t a = 0; a < answer_count; a++)
        plan.answers[a] = ew_bits_new(arena, notes->store->entries.count);
    EW_RESERVE(&own, plan.subjects, 1);
    find_subjects(&plan, notes->profile, questions);
    place_holders(&plan, notes);
    size_t tasks = questions.count > 0 ? ew_words_for(notes->store->entries.count) : 0;
    if (in_parallel)
        ew_parallel("reading tests", tasks, answer_some, &plan, &(struct ew_error){0});
    for (size_t i = 0; !in_parallel && i < tasks; i++) {
        answer_some(&plan, (struct ew_task){.index = i, .scratch = &scratch});
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
    ew_arena_free(&own);
    return plan.answers;
}
