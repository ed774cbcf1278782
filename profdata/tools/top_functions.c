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

struct weighed_chunk {
    size_t index;
    uint64_t heaviest, functions_run;
};

struct weigher {
    const struct ew_merged *merged;
    struct weighed_chunk *chunks;
};

static int weigh_chunk(void *context, struct ew_task task)
{
    const struct weigher *w = context;
    ew_weights weights = {0};
    int status = ew_chunk_weigh(task.scratch, &w->merged->chunks.at[task.index], &weights,
                                w->merged->path, task.error);
    struct weighed_chunk chunk = {.index = task.index, .functions_run = weights.count};
    EW_EACH (weight, weights)
        chunk.heaviest = EW_MAX(chunk.heaviest, *weight);
    w->chunks[task.index] = chunk;
    return status;
}

static int heaviest_chunk_first(const void *left, const void *right)
{
    const struct weighed_chunk *a = left, *b = right;
    return a->heaviest != b->heaviest ? EW_COMPARE(b->heaviest, a->heaviest)
                                      : EW_COMPARE(a->index, b->index);
}

/* The N hottest functions lie in the N chunks whose own hottest come first. Drops the others, and
 * counts the functions that ran in them. */
static int keep_hottest_chunks(struct ew_top_functions *top, struct ew_merged *merged,
                               struct ew_error *error)
{
    struct ew_arena *arena = &top->profile.arena;
    size_t count = merged->chunks.count;
    struct weigher w = {merged, EW_NEW(arena, struct weighed_chunk, count)};
    if (ew_parallel("reading", count, weigh_chunk, &w, error) != 0)
        return -1;
    ew_sort(w.chunks, count, sizeof *w.chunks, heaviest_chunk_first);
    bool *is_dropped = EW_NEW(arena, bool, count);
    for (size_t i = top->top; i < count; i++) {
        is_dropped[w.chunks[i].index] = true;
        top->functions_run += w.chunks[i].functions_run;
    }
    EW_REMOVE(chunk, merged->chunks, is_dropped[chunk - merged->chunks.at]);
    return 0;
}

/* The one large profile that the sum consists of, or NULL. */
static struct ew_merged *sole_profile(const struct ew_sum *sum)
{
    return sum->held.records.count == 0 && sum->large.count == 1 && sum->large.at->weight == 1
               ? &sum->large.at->merged
               : NULL;
}

int ew_top_functions_find(struct ew_top_functions *top, const struct ew_inputs *inputs,
                          struct ew_error *error)
{
    struct ranker ranker = {.top = top, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct ew_sum sum = {0};
    int status = ew_sum_load(&sum, inputs, error);
    struct ew_merged *sole = status == 0 && !top->pattern ? sole_profile(&sum) : NULL;
    if (sole)
        status = keep_hottest_chunks(top, sole, error);
    if (status == 0)
        status = ew_sum_sweep(&sum, "reading", rank_slice, &ranker, error);
    top->runs = sum.held.runs;
    top->losses = sum.held.losses;
    top->summary = ew_distribution_summarize(ranker.distributions, EW_MOST_WORKERS);
    if (sole)
        top->summary = sole->summary;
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
