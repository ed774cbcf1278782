#include "profdata/overlap.h"

#include "base/hash.h"
#include "base/path.h"
#include "profdata/counts.h"
#include "profdata/sum.h"

#include <pthread.h>

struct function {
    struct ew_function_key key;
    uint32_t block_count;
    double *blocks[2], sum[2];
};

struct table {
    struct ew_arena *arena;
    EW_VECTOR(struct function) functions;
    struct ew_map by_key;
    double total[2];

    int side; /* being read */
    bool failed;
    struct ew_error *error;
    pthread_mutex_t lock;
};

static void add_function(struct table *table, const struct ew_function *source,
                         struct ew_counts counts)
{
    int side = table->side;
    uint32_t blocks = source->cfg.block_count;
    uint64_t key =
        ew_hash(source->key.name, strlen(source->key.name),
                ew_string_key(ew_path_base(source->key.unit)) ^ source->key.graph_hash ^ blocks);
    uint32_t *index = ew_map_slot(table->arena, &table->by_key, key);
    if (*index >= table->functions.count) {
        *index = (uint32_t)table->functions.count;
        struct ew_function_key kept = source->key;
        kept.name = ew_copy(table->arena, kept.name, strlen(kept.name));
        kept.unit = ew_copy(table->arena, kept.unit, strlen(kept.unit));
        EW_PUSH(table->arena, table->functions,
                (struct function){
                    kept,
                    blocks,
                    {EW_NEW(table->arena, double, blocks), EW_NEW(table->arena, double, blocks)},
                    {0, 0}});
    }
    struct function *function = &table->functions.at[*index];
    for (uint32_t b = 0; b < blocks && b < function->block_count; b++) {
        double count = (double)ew_block_count(source, counts, b);
        function->blocks[side][b] += count;
        function->sum[side] += count;
        table->total[side] += count;
    }
}

static void add_slice(void *context, const struct ew_slice *slice, struct ew_task task)
{
    struct table *table = context;
    EW_EACH (record, slice->records) {
        if (ew_record_weight(record) == 0)
            continue;
        struct ew_function function;
        bool sound = ew_record_decode(task.scratch, record, &function, task.error) == 0;
        struct ew_counts counts = sound
                                      ? ew_function_counts(task.scratch, &function, record->counts)
                                      : (struct ew_counts){0};
        pthread_mutex_lock(&table->lock);
        if (sound)
            add_function(table, &function, counts);
        else
            *table->error = *task.error;
        table->failed |= !sound;
        pthread_mutex_unlock(&table->lock);
        ew_arena_clear(task.scratch);
    }
}

static int add_side(struct table *table, const struct ew_inputs *inputs)
{
    struct ew_sum sum = {0};
    bool failed = ew_sum_load(&sum, inputs, table->error) != 0 ||
                  ew_sum_sweep(&sum, "comparing", add_slice, table, table->error) != 0;
    ew_sum_free(&sum);
    return failed || table->failed ? -1 : 0;
}

static double common_share(const struct function *function, const double totals[2])
{
    double common = 0;
    for (uint32_t b = 0; totals[0] > 0 && totals[1] > 0 && b < function->block_count; b++)
        common += EW_MIN(function->blocks[0][b] / totals[0], function->blocks[1][b] / totals[1]);
    return common;
}

static int costliest_first(const void *left, const void *right)
{
    const struct ew_function_overlap *a = left, *b = right;
    double cost_a = a->share[0] + a->share[1] - 2 * a->common,
           cost_b = b->share[0] + b->share[1] - 2 * b->common;
    int order = cost_a != cost_b ? EW_COMPARE(cost_b, cost_a) : strcmp(a->key.name, b->key.name);
    order = order ? order : strcmp(a->key.unit, b->key.unit);
    return order ? order : EW_COMPARE(a->key.graph_hash, b->key.graph_hash);
}

int ew_overlap_find(struct ew_arena *arena, const struct ew_inputs inputs[2],
                    struct ew_overlap *overlap, struct ew_error *error)
{
    struct table table = {.arena = arena, .error = error, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (; table.side < 2; table.side++)
        if (add_side(&table, &inputs[table.side]) != 0)
            return -1;
    *overlap = (struct ew_overlap){0};
    EW_RESERVE(arena, overlap->functions, table.functions.count);
    EW_EACH (function, table.functions) {
        struct ew_function_overlap result = {function->key,
                                             {0, 0},
                                             common_share(function, table.total),
                                             common_share(function, function->sum)};
        for (int side = 0; side < 2; side++)
            result.share[side] =
                function->sum[side] > 0 ? function->sum[side] / table.total[side] : 0;

        EW_PUSH(arena, overlap->functions, result);
    }
    EW_SORT(overlap->functions, costliest_first);
    EW_EACH (function, overlap->functions)
        overlap->whole += function->common;
    return 0;
}
