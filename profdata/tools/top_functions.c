#include "profdata/tools/top_functions.h"

#include "base/text/demangle.h"
#include "profdata/io/sum.h"

#include <pthread.h>

struct ranker {
    struct ew_top_functions *top;
    struct ew_distribution distributions[EW_MOST_WORKERS];
    pthread_mutex_t lock; /* guards `top` */
};

static int hottest_first(const void *left, const void *right)
{
    const struct ew_ranked *a = left, *b = right;
    return a->weight != b->weight ? EW_COMPARE(b->weight, a->weight)
                                  : EW_COMPARE(a->record, b->record);
}

static ew_ranking weigh(struct ew_arena *arena, ew_records sorted)
{
    ew_ranking all = {0};
    EW_RESERVE(arena, all, sorted.count);
    EW_EACH (record, sorted)
        EW_PUSH(arena, all, (struct ew_ranked){record, ew_record_weight(record)});
    return all;
}

static ew_ranking choose(struct ew_arena *arena, const struct ew_top_functions *top, ew_ranking all)
{
    ew_ranking chosen = {0};
    EW_EACH (each, all)
        if (top->pattern ? ew_name_matches(each->record->key.name, top->pattern) : each->weight > 0)
            EW_PUSH(arena, chosen, *each);
    EW_SORT(chosen, hottest_first);
    if (!top->pattern)
        chosen.count = EW_MIN(chosen.count, top->top);
    return chosen;
}

/* If two functions share an id, the lesser name wins, so the order of slices does not matter. */
static void note_target(struct ew_top_functions *top, const struct ew_function_key *key)
{
    struct ew_arena *arena = &top->profile.arena;
    uint32_t *index = ew_map_slot(arena, &top->target_of_id, ew_target_id(key->name, key->unit));
    if (*index < top->targets.count && strcmp(top->targets.at[*index], key->name) <= 0)
        return;
    *index = (uint32_t)top->targets.count;
    EW_PUSH(arena, top->targets, ew_copy(arena, key->name, strlen(key->name)));
}

static int rank_slice(void *context, const struct ew_slice *slice, struct ew_task task)
{
    struct ranker *ranker = context;
    struct ew_top_functions *top = ranker->top;
    ew_distribution_add_records(&ranker->distributions[task.worker], slice->records);
    ew_ranking all = weigh(task.scratch, slice->records);
    ew_ranking chosen = choose(task.scratch, top, all);

    pthread_mutex_lock(&ranker->lock);
    EW_EACH (each, chosen)
        ew_profile_add_records(&top->profile,
                               (ew_records){.at = (struct ew_record *)each->record, .count = 1});
    EW_EACH (each, all) {
        if (each->weight == 0)
            continue;
        top->functions_run++;
        if (top->pattern)
            note_target(top, &each->record->key);
    }
    pthread_mutex_unlock(&ranker->lock);
    return 0;
}

int ew_top_functions_find(struct ew_top_functions *top, const struct ew_inputs *inputs,
                          struct ew_error *error)
{
    struct ranker ranker = {.top = top, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct ew_sum sum = {0};
    int status = ew_sum_load(&sum, inputs, error);
    if (status == 0)
        status = ew_sum_sweep(&sum, "reading", rank_slice, &ranker, error);
    top->runs = sum.held.runs;
    top->losses = sum.held.losses;
    top->summary = ew_distribution_summarize(ranker.distributions, EW_MOST_WORKERS);
    ew_sum_free(&sum);
    ew_profile_sort(&top->profile);
    struct ew_arena *arena = &top->profile.arena;
    top->chosen = choose(arena, top, weigh(arena, top->profile.records));
    return status;
}

const char *ew_top_functions_target(const struct ew_top_functions *top, uint64_t id)
{
    uint32_t index = ew_map_get(&top->target_of_id, id);
    return index < top->targets.count ? top->targets.at[index] : NULL;
}
