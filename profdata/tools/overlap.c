#include "profdata/tools/overlap.h"

#include "base/hash.h"
#include "base/os/path.h"
#include "base/text/demangle.h"
#include "profdata/io/sum.h"
#include "profdata/model/counts.h"
#include "profdata/model/loss.h"

/* A function that ran, in one profile. */
struct counted {
    uint64_t identity;
    const char *name;
    double *blocks, sum;
    uint32_t block_count;
};

typedef EW_VECTOR(struct counted) counted_list;

struct side {
    counted_list *slices;
    size_t slice_count;
    struct ew_arena *arenas;               /* by worker */
    EW_VECTOR(struct counted *) functions; /* one for each identity */
    struct ew_map by_identity;
    double total;
};

static struct counted count_blocks(struct ew_arena *arena, const struct ew_function *function,
                                   struct ew_counts counts)
{
    const struct ew_function_key *key = &function->key;
    uint32_t blocks = function->cfg.block_count;
    struct counted counted = {
        .identity = ew_hash(key->name, strlen(key->name),
                            ew_string_key(ew_path_base(key->unit)) ^ key->graph_hash ^ blocks),
        .name = ew_copy(arena, key->name, strlen(key->name)),
        .blocks = EW_NEW(arena, double, blocks),
        .block_count = blocks};
    for (uint32_t b = 0; b < blocks; b++)
        counted.sum += counted.blocks[b] = (double)ew_block_count(function, counts, b);
    return counted;
}

static int count_slice(void *context, const struct ew_slice *slice, struct ew_task task)
{
    struct side *side = context;
    struct ew_arena *arena = &side->arenas[task.worker];
    size_t ran = 0;
    EW_EACH (record, slice->records)
        ran += ew_record_weight(record) > 0;
    EW_RESERVE(arena, side->slices[task.index], ran);
    EW_EACH (record, slice->records) {
        struct ew_function function;
        if (ew_record_weight(record) == 0)
            continue;
        if (ew_record_decode(task.scratch, record, &function, task.error) != 0)
            return -1;
        EW_PUSH(arena, side->slices[task.index],
                count_blocks(arena, &function,
                             ew_function_counts(task.scratch, &function, record->counts)));
        ew_arena_clear(task.scratch);
    }
    return 0;
}

static void add_function(struct ew_arena *arena, struct side *side, struct counted *function)
{
    side->total += function->sum;
    uint32_t *index = ew_map_slot(arena, &side->by_identity, function->identity);
    if (*index >= side->functions.count) {
        *index = (uint32_t)side->functions.count;
        EW_PUSH(arena, side->functions, function);
        return;
    }
    struct counted *known = side->functions.at[*index];
    for (uint32_t b = 0; b < function->block_count && b < known->block_count; b++)
        known->blocks[b] += function->blocks[b];
    known->sum += function->sum;
}

static int read_side(struct ew_overlap *overlap, struct side *side, const struct ew_inputs *inputs,
                     struct ew_error *error)
{
    struct ew_sum sum = {0};
    int status = ew_sum_load(&sum, inputs, error);
    *side = (struct side){.slices = EW_NEW(overlap->arenas, counted_list, ew_slice_count(&sum)),
                          .slice_count = ew_slice_count(&sum),
                          .arenas = overlap->arenas};
    if (status == 0)
        status = ew_sum_sweep(&sum, "comparing", count_slice, side, error);
    ew_warn_of_losses(sum.held.losses);
    ew_sum_free(&sum);
    for (size_t s = 0; s < side->slice_count; s++)
        EW_EACH (function, side->slices[s])
            add_function(overlap->arenas, side, function);
    return status;
}

static double common_share(const struct counted *const pair[2], double first_total,
                           double second_total)
{
    double common = 0;
    for (uint32_t b = 0; b < pair[0]->block_count && b < pair[1]->block_count && first_total > 0 &&
                         second_total > 0;
         b++)
        common += EW_MIN(pair[0]->blocks[b] / first_total, pair[1]->blocks[b] / second_total);
    return common;
}

static int costliest_first(const void *left, const void *right)
{
    const struct ew_function_overlap *a = left, *b = right;
    double cost_a = a->share[0] + a->share[1] - 2 * a->common,
           cost_b = b->share[0] + b->share[1] - 2 * b->common;
    return cost_a != cost_b ? EW_COMPARE(cost_b, cost_a) : strcmp(a->name, b->name);
}

static void keep_costliest(struct ew_overlap *overlap)
{
    EW_SORT(overlap->functions, costliest_first);
    overlap->functions.count = EW_MIN(overlap->functions.count, overlap->top);
}

/* Either `first` or `second` may be NULL. */
static void compare(struct ew_overlap *overlap, const struct side sides[2],
                    const struct counted *first, const struct counted *second)
{
    static const struct counted absent;
    const struct counted *pair[2] = {first ? first : &absent, second ? second : &absent};
    struct ew_function_overlap result = {.name = pair[!first]->name,
                                         .common =
                                             common_share(pair, sides[0].total, sides[1].total),
                                         .alike = common_share(pair, pair[0]->sum, pair[1]->sum)};
    for (int s = 0; s < 2; s++)
        result.share[s] = pair[s]->sum > 0 ? pair[s]->sum / sides[s].total : 0;
    overlap->whole += result.common;
    EW_PUSH(overlap->arenas, overlap->functions, result);
    if (overlap->functions.count / 2 > overlap->top)
        keep_costliest(overlap);
}

static const struct counted *find(const struct side *side, uint64_t identity)
{
    uint32_t index = ew_map_get(&side->by_identity, identity);
    return index < side->functions.count ? side->functions.at[index] : NULL;
}

int ew_overlap_find(struct ew_overlap *overlap, const struct ew_inputs inputs[2],
                    struct ew_error *error)
{
    struct side sides[2];
    for (int s = 0; s < 2; s++)
        if (read_side(overlap, &sides[s], &inputs[s], error) != 0)
            return -1;
    EW_EACH (function, sides[0].functions)
        compare(overlap, sides, *function, find(&sides[1], (*function)->identity));
    EW_EACH (function, sides[1].functions)
        if (!find(&sides[0], (*function)->identity))
            compare(overlap, sides, NULL, *function);
    keep_costliest(overlap);
    return 0;
}

void ew_overlap_as_text(struct ew_writer *out, const struct ew_overlap *overlap)
{
    ew_text_format(out, "overlap %.2f%%\n\n  first   second    alike  function\n",
                   100 * overlap->whole);
    EW_EACH (function, overlap->functions)
        ew_text_format(out, "%6.2f%% %7.2f%% %7.2f%%  %s\n", 100 * function->share[0],
                       100 * function->share[1], 100 * function->alike,
                       ew_demangle(out->arena, function->name));
}

void ew_overlap_as_json(struct ew_writer *out, const struct ew_overlap *overlap)
{
    enum { DECIMALS = 9 };
    struct ew_json json = {.out = out};
    ew_json_open(&json, NULL, "{");
    ew_json_real(&json, "overlap", overlap->whole, DECIMALS);
    ew_json_open(&json, "functions", "[");
    EW_EACH (function, overlap->functions) {
        ew_json_new_line(&json);
        ew_json_open(&json, NULL, "{");
        ew_json_string(&json, "name", ew_demangle(out->arena, function->name));
        ew_json_real(&json, "first", function->share[0], DECIMALS);
        ew_json_real(&json, "second", function->share[1], DECIMALS);
        ew_json_real(&json, "alike", function->alike, DECIMALS);
        ew_json_close(&json, "}");
    }
    ew_json_close(&json, "]");
    ew_json_close(&json, "}");
    ew_text(out, "\n");
}
