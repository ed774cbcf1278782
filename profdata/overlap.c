#include "profdata/overlap.h"

#include "base/hash.h"
#include "base/path.h"
#include "profdata/counts.h"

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
};

static void add_function(struct table *table, int side, const struct ew_function *source,
                         struct ew_counts counts)
{
    uint32_t blocks = source->cfg.block_count;
    uint64_t key =
        ew_hash(source->key.name, strlen(source->key.name),
                ew_string_key(ew_path_base(source->key.unit)) ^ source->key.graph_hash ^ blocks);
    uint32_t *index = ew_map_slot(table->arena, &table->by_key, key);
    if (*index >= table->functions.count) {
        *index = (uint32_t)table->functions.count;
        EW_PUSH(table->arena, table->functions,
                (struct function){
                    source->key,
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
    return cost_a != cost_b ? EW_COMPARE(cost_b, cost_a) : strcmp(a->key.name, b->key.name);
}

int ew_overlap_find(struct ew_arena *arena, const struct ew_profile profiles[2],
                    struct ew_overlap *overlap, struct ew_error *error)
{
    struct table table = {.arena = arena};
    for (int side = 0; side < 2; side++) {
        EW_EACH (record, profiles[side].records) {
            if (ew_record_weight(record) == 0)
                continue;
            struct ew_arena scratch = {0};
            struct ew_function function;
            int status = ew_record_decode(&scratch, record, &function, error);
            if (status == 0)
                add_function(&table, side, &function,
                             ew_function_counts(&scratch, &function, record->counts));
            ew_arena_free(&scratch);
            if (status != 0)
                return -1;
        }
    }
    *overlap = (struct ew_overlap){0};
    EW_EACH (function, table.functions) {
        struct ew_function_overlap result = {function->key,
                                             {0, 0},
                                             common_share(function, table.total),
                                             common_share(function, function->sum)};
        for (int side = 0; side < 2; side++)
            result.share[side] =
                function->sum[side] > 0 ? function->sum[side] / table.total[side] : 0;
        overlap->whole += result.common;
        EW_PUSH(arena, overlap->functions, result);
    }
    EW_SORT(overlap->functions, costliest_first);
    return 0;
}
