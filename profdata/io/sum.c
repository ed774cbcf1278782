#include "profdata/io/sum.h"

#include "base/os/file.h"
#include "profdata/text/text_profile.h"

#include <pthread.h>
#include <sys/stat.h>

/* The average number of names in a slice, which then takes about a megabyte. */
enum { NAMES_PER_SLICE = 1024 };

/* Well below the kernel's limit on mappings. Further large inputs are read whole. */
enum { MOST_LARGE_INPUTS = 16384 };

/* With fewer inputs, little would be gained by queueing their counts. */
enum { LEAST_INPUTS_TO_QUEUE = 16, MOST_QUEUED_BYTES = 2 << 20 };

/* Each worker sums into a profile of its own. */
struct adder {
    struct ew_sum *sum;
    const struct ew_inputs *inputs;
    struct ew_profile parts[EW_MOST_WORKERS];
    struct ew_loader loaders[EW_MOST_WORKERS];
    struct ew_chunk_queue queues[EW_MOST_WORKERS];
    _Atomic size_t large_count;
    pthread_mutex_t lock; /* guards `sum` */
};

static bool is_large(const struct ew_input *input)
{
    struct stat status;
    return input->raw_file_count == 0 && !input->piped.data && stat(input->path, &status) == 0 &&
           status.st_size >= EW_LARGE_PROFILE_BYTES;
}

static int open_large(struct adder *a, const struct ew_input *input, struct ew_task task)
{
    struct ew_sum *sum = a->sum;
    struct ew_error *error = task.error;
    struct ew_large_input large = {.weight = input->weight};
    if (ew_file_map(input->path, &large.mapping, error) != 0)
        return -1;
    if (ew_is_text_profile(large.mapping) ||
        ew_refuse_foreign(large.mapping, input->path, error) != 0) {
        ew_file_unmap(large.mapping);
        return ew_loader_add(&a->loaders[task.worker], input, error);
    }
    pthread_mutex_lock(&a->lock);
    int status = ew_merged_open(&sum->arena, large.mapping, input->path, &large.merged, error);
    pthread_mutex_unlock(&a->lock);
    if (status != 0 || ew_merged_verify(&large.merged, error) != 0) {
        ew_file_unmap(large.mapping);
        return -1;
    }
    pthread_mutex_lock(&a->lock);
    EW_PUSH(&sum->arena, sum->large, large);
    pthread_mutex_unlock(&a->lock);
    ew_profile_add_runs(&a->parts[task.worker], large.merged.runs, large.weight);
    a->parts[task.worker].losses |= large.merged.losses;
    a->parts[task.worker].has_tests |= large.merged.tests.count > 0;
    return 0;
}

static int add_input(void *context, struct ew_task task)
{
    struct adder *a = context;
    const struct ew_input *input = &a->inputs->list.at[task.index];
    struct ew_loader *loader = &a->loaders[task.worker];
    struct ew_chunk_queue *queue = &a->queues[task.worker];
    loader->profile = &a->parts[task.worker];
    loader->chunks.queue = a->inputs->list.count >= LEAST_INPUTS_TO_QUEUE ? queue : NULL;
    if (queue->frames.count > MOST_QUEUED_BYTES &&
        ew_chunks_add_queued(loader->profile, &loader->chunks, task.error) != 0)
        return -1;
    int status = is_large(input) && a->large_count++ < MOST_LARGE_INPUTS
                     ? open_large(a, input, task)
                     : ew_loader_add(loader, input, task.error);
    return a->sum->account ? a->sum->account(a->sum->context, status, task.error) : status;
}

static int finish_part(void *context, struct ew_task task)
{
    const struct ew_loader *loader = &((struct adder *)context)->loaders[task.index];
    ew_loader_finish(loader);
    return loader->chunks.queue ? ew_chunks_add_queued(loader->profile, &loader->chunks, task.error)
                                : 0;
}

int ew_sum_load(struct ew_sum *sum, const struct ew_inputs *inputs, struct ew_error *error)
{
    struct adder a = {.sum = sum, .inputs = inputs, .lock = PTHREAD_MUTEX_INITIALIZER};
    int status = ew_parallel("reading", inputs->list.count, add_input, &a, error);
    size_t workers = EW_MOST_WORKERS;
    while (workers > 0 && !a.loaders[workers - 1].profile)
        workers--;
    if (status == 0)
        status = ew_parallel("adding", workers, finish_part, &a, error);
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++) {
        ew_arena_free(&a.queues[worker].arena);
        if (worker > 0) {
            ew_profile_absorb(&a.parts[0], &a.parts[worker]);
            ew_profile_free(&a.parts[worker]);
        }
    }
    sum->held = a.parts[0];
    ew_sum_cut(sum);
    return status;
}

static void note_name(struct ew_sum *sum, struct ew_map *seen, const char *name)
{
    uint64_t key = ew_string_key(name);
    if (key % NAMES_PER_SLICE == 0 && ew_map_mark(&sum->arena, seen, key))
        EW_PUSH(&sum->arena, sum->boundaries, name);
}

void ew_sum_cut(struct ew_sum *sum)
{
    struct ew_map seen = {0};
    ew_profile_sort(&sum->held);
    EW_EACH (record, sum->held.records)
        note_name(sum, &seen, record->key.name);
    EW_EACH (input, sum->large)
        EW_EACH (chunk, input->merged.chunks)
            note_name(sum, &seen, chunk->last_name);
    EW_SORT(sum->boundaries, ew_compare_strings);
}

/* The names greater than `after`, up to and including `last`. NULL means unbounded. */
struct bounds {
    const char *after, *last;
};

static bool is_before(struct bounds bounds, const char *name)
{
    return bounds.after && strcmp(name, bounds.after) <= 0;
}

static bool is_past(struct bounds bounds, const char *name)
{
    return bounds.last && strcmp(name, bounds.last) > 0;
}

static ew_records within(struct bounds bounds, ew_records sorted)
{
    size_t first, end;
    EW_FIRST_WHERE(first, sorted.count, !is_before(bounds, sorted.at[first].key.name));
    EW_FIRST_WHERE(end, sorted.count, is_past(bounds, sorted.at[end].key.name));
    return first < end ? (ew_records){.at = sorted.at + first, .count = end - first}
                       : (ew_records){0};
}

static int add_chunks(const struct ew_large_input *input, struct bounds bounds,
                      struct ew_profile *profile, struct ew_chunk_cache *cache,
                      struct ew_error *error)
{
    const struct ew_merged *merged = &input->merged;
    for (size_t at = ew_merged_seek(merged, bounds.after ? bounds.after : "");
         at < merged->chunks.count && !is_past(bounds, merged->chunks.at[at].first_name); at++)
        if (!is_before(bounds, merged->chunks.at[at].last_name) &&
            ew_chunk_add(profile, cache, &merged->chunks.at[at], input->weight, merged->path,
                         error) != 0)
            return -1;
    return 0;
}

static struct bounds bounds_of(ew_strings boundaries, size_t slice)
{
    return (struct bounds){slice > 0 ? boundaries.at[slice - 1] : NULL,
                           slice < boundaries.count ? boundaries.at[slice] : NULL};
}

/* What the large inputs hold is added to `profile`. The slice's records stay valid until more is
 * added. */
static int load_slice(const struct ew_sum *sum, struct bounds bounds, struct ew_profile *profile,
                      struct ew_slice *slice, struct ew_task task)
{
    slice->records = within(bounds, sum->held.records);
    EW_EACH (input, sum->large)
        if (add_chunks(input, bounds, profile, &slice->cache, task.error) != 0)
            return -1;
    if (profile->records.count == 0 || sum->large.count == 0)
        return 0;
    ew_profile_add_records(profile, slice->records);
    ew_records all = {.count = profile->records.count};
    all.at = (void *)ew_copy(task.scratch, profile->records.at, all.count * sizeof *all.at);
    ew_records_sort(all);
    slice->records = within(bounds, all);
    return 0;
}

struct sweep {
    const struct ew_sum *sum;
    ew_slice_function *visit;
    void *context;
};

static int visit_slice(void *context, struct ew_task task)
{
    const struct sweep *sweep = context;
    struct ew_profile profile = {0};
    struct ew_slice slice = {0};
    int status = load_slice(sweep->sum, bounds_of(sweep->sum->boundaries, task.index), &profile,
                            &slice, task);
    if (status == 0)
        status = sweep->visit(sweep->context, &slice, task);
    ew_profile_free(&profile);
    return status;
}

int ew_sum_sweep(const struct ew_sum *sum, const char *doing, ew_slice_function *visit,
                 void *context, struct ew_error *error)
{
    return ew_parallel(doing, ew_slice_count(sum), visit_slice,
                       &(struct sweep){sum, visit, context}, error);
}

void ew_sums_cut_alike(struct ew_sum sums[2])
{
    struct ew_map seen = {0};
    ew_strings own = sums[0].boundaries;
    sums[0].boundaries = (ew_strings){0};
    EW_EACH (name, own)
        note_name(&sums[0], &seen, *name);
    EW_EACH (name, sums[1].boundaries)
        note_name(&sums[0], &seen, *name);
    EW_SORT(sums[0].boundaries, ew_compare_strings);
    sums[1].boundaries = sums[0].boundaries;
}

/* Copies of the records that ran, with only their descriptions and counts. */
static ew_records copy_counts(struct ew_arena *arena, ew_records records)
{
    ew_records ran = {0};
    EW_RESERVE(arena, ran, records.count);
    EW_EACH (record, records) {
        size_t bytes = record->key.probe_count * sizeof *record->counts;
        if (ew_record_weight(record) > 0)
            EW_PUSH(arena, ran,
                    (struct ew_record){.key = record->key,
                                       .description = record->description,
                                       .counts = (void *)ew_copy(arena, record->counts, bytes)});
    }
    return ran;
}

struct pair_sweep {
    const struct ew_sum *sums;
    ew_pair_function *visit;
    void *context;
};

/* Both go through one profile and one cache, so the chunks that they share are unpacked once. */
static int visit_pair(void *context, struct ew_task task)
{
    const struct pair_sweep *sweep = context;
    struct bounds bounds = bounds_of(sweep->sums->boundaries, task.index);
    struct ew_profile profile = {0};
    struct ew_slice slice = {0};
    ew_records ran[2];
    int status = 0;
    for (int s = 0; status == 0 && s < 2; s++) {
        EW_EACH (record, profile.records)
            memset(record->counts, 0, record->key.probe_count * sizeof *record->counts);
        status = load_slice(&sweep->sums[s], bounds, &profile, &slice, task);
        ran[s] = copy_counts(task.scratch, slice.records);
    }
    if (status == 0)
        status = sweep->visit(sweep->context, ran, task);
    ew_profile_free(&profile);
    return status;
}

int ew_sums_sweep(const struct ew_sum sums[2], const char *doing, ew_pair_function *visit,
                  void *context, struct ew_error *error)
{
    return ew_parallel(doing, ew_slice_count(sums), visit_pair,
                       &(struct pair_sweep){sums, visit, context}, error);
}

void ew_sum_free(struct ew_sum *sum)
{
    EW_EACH (input, sum->large)
        ew_file_unmap(input->mapping);
    ew_profile_free(&sum->held);
    ew_arena_free(&sum->arena);
}
