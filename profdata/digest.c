#include "profdata/digest.h"

#include "base/demangle.h"
#include "profdata/sum.h"

#include <pthread.h>

struct digester {
    struct ew_digest *digest;
    struct ew_census censuses[EW_MOST_WORKERS];
    pthread_mutex_t lock; /* for the digest */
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

static ew_ranking choose(struct ew_arena *arena, const struct ew_digest *digest, ew_ranking all)
{
    ew_ranking chosen = {0};
    EW_EACH (each, all)
        if (digest->pattern ? ew_name_matches(each->record->key.name, digest->pattern)
                            : each->weight > 0)
            EW_PUSH(arena, chosen, *each);
    EW_SORT(chosen, hottest_first);
    if (!digest->pattern)
        chosen.count = EW_MIN(chosen.count, digest->top);
    return chosen;
}

/* Of two functions with one id, the same one stays in whichever order the slices come. */
static void note_target(struct ew_digest *digest, const struct ew_function_key *key)
{
    struct ew_arena *arena = &digest->profile.arena;
    uint32_t *index = ew_map_slot(arena, &digest->target_of_id, ew_target_id(key->name, key->unit));
    if (*index < digest->targets.count && strcmp(digest->targets.at[*index], key->name) <= 0)
        return;
    *index = (uint32_t)digest->targets.count;
    EW_PUSH(arena, digest->targets, ew_copy(arena, key->name, strlen(key->name)));
}

static int digest_slice(void *context, const struct ew_slice *slice, struct ew_task task)
{
    struct digester *d = context;
    struct ew_digest *digest = d->digest;
    ew_census_add_records(&d->censuses[task.worker], slice->records);
    ew_ranking all = weigh(task.scratch, slice->records);
    ew_ranking chosen = choose(task.scratch, digest, all);

    pthread_mutex_lock(&d->lock);
    EW_EACH (each, chosen)
        ew_profile_add_records(&digest->profile,
                               (ew_records){.at = (struct ew_record *)each->record, .count = 1});
    EW_EACH (each, all) {
        if (each->weight == 0)
            continue;
        digest->functions_run++;
        if (digest->pattern)
            note_target(digest, &each->record->key);
    }
    pthread_mutex_unlock(&d->lock);
    return 0;
}

int ew_digest_make(struct ew_digest *digest, const struct ew_inputs *inputs, struct ew_error *error)
{
    struct digester d = {.digest = digest, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct ew_sum sum = {0};
    int status = ew_sum_load(&sum, inputs, error);
    if (status == 0)
        status = ew_sum_sweep(&sum, "reading", digest_slice, &d, error);
    digest->runs = sum.held.runs;
    digest->losses = sum.held.losses;
    digest->summary = ew_census_summarize(d.censuses, EW_MOST_WORKERS);
    ew_sum_free(&sum);
    ew_profile_sort(&digest->profile);
    struct ew_arena *arena = &digest->profile.arena;
    digest->chosen = choose(arena, digest, weigh(arena, digest->profile.records));
    return status;
}

const char *ew_digest_target(const struct ew_digest *digest, uint64_t id)
{
    uint32_t index = ew_map_get(&digest->target_of_id, id);
    return index < digest->targets.count ? digest->targets.at[index] : NULL;
}
