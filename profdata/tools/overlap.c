#include "profdata/tools/overlap.h"

#include "base/hash.h"
#include "base/os/path.h"
#include "base/text/demangle.h"
#include "profdata/io/sum.h"
#include "profdata/model/counts.h"
#include "profdata/model/loss.h"

#include <math.h>

/* A function in one profile. It has no blocks if it did not run there. */
struct counted {
    double *blocks, sum;
    uint32_t block_count;
};

/* The records of one name, unit and graph, which count as one function. */
struct pair {
    const char *name;
    struct counted sides[2];
};

/* Rounding depends on the order of additions, so what a slice finds is added up later, in order. */
struct counted_slice {
    EW_VECTOR(struct pair) pairs;
    struct {
        EW_VECTOR(double) sums; /* by record */
        ew_ids pairs;           /* those that ran here, as first seen */
    } sides[2];
};

struct comparison {
    struct ew_overlap *overlap;
    struct counted_slice *slices;
    size_t slice_count;
    double totals[2];
    double least_cost; /* of a function that may still be among the top */
};

struct counter {
    struct ew_arena *arena, *scratch, function_arena;
    struct counted_slice *slice;
    struct ew_map by_identity;
};

static uint32_t find_pair(struct counter *c, const struct ew_function *function)
{
    const struct ew_function_key *key = &function->key;
    size_t length = strlen(key->name);
    uint64_t seed =
        ew_string_key(ew_path_base(key->unit)) ^ key->graph_hash ^ function->cfg.block_count;
    uint32_t *index = ew_map_slot(c->scratch, &c->by_identity, ew_hash(key->name, length, seed));
    if (*index >= c->slice->pairs.count) {
        *index = (uint32_t)c->slice->pairs.count;
        EW_PUSH(c->arena, c->slice->pairs,
                (struct pair){.name = ew_copy(c->arena, key->name, length)});
    }
    return *index;
}

static void count_blocks(struct counter *c, int side, uint32_t pair,
                         const struct ew_count_solver *solver, const uint64_t *probe_counts)
{
    const struct ew_function *function = solver->function;
    struct ew_counts counts = ew_solve_counts(&c->function_arena, solver, probe_counts);
    struct counted *counted = &c->slice->pairs.at[pair].sides[side];
    if (!counted->blocks) {
        counted->block_count = function->cfg.block_count;
        counted->blocks = EW_NEW(c->arena, double, counted->block_count);
        EW_PUSH(c->arena, c->slice->sides[side].pairs, pair);
    }
    double sum = 0;
    for (uint32_t b = 0; b < function->cfg.block_count && b < counted->block_count; b++) {
        double count = (double)ew_block_count(function, counts, b);
        counted->blocks[b] += count;
        sum += count;
    }
    counted->sum += sum;
    EW_PUSH(c->arena, c->slice->sides[side].sums, sum);
}

/* Walks both lists together, so that a description that both have is decoded once. */
static int count_records(struct counter *c, const ew_records ran[2], struct ew_error *error)
{
    for (size_t at[2] = {0, 0}; at[0] < ran[0].count || at[1] < ran[1].count;) {
        int order = at[0] == ran[0].count ? 1
                    : at[1] == ran[1].count
                        ? -1
                        : ew_compare_records(&ran[0].at[at[0]], &ran[1].at[at[1]]);
        int first = order > 0, last = order >= 0;
        struct ew_function function;
        if (ew_record_decode(&c->function_arena, &ran[first].at[at[first]], &function, error) != 0)
            return -1;
        uint32_t pair = find_pair(c, &function);
        struct ew_count_solver solver = ew_count_solver_for(&c->function_arena, &function);
        for (int side = first; side <= last; side++)
            count_blocks(c, side, pair, &solver, ran[side].at[at[side]++].counts);
        ew_arena_clear(&c->function_arena);
    }
    return 0;
}

static int count_slice(void *context, const ew_records ran[2], struct ew_task task)
{
    struct comparison *comparison = context;
    struct counter c = {.arena = &comparison->overlap->arenas[task.worker],
                        .scratch = task.scratch,
                        .slice = &comparison->slices[task.index]};
    EW_RESERVE(c.arena, c.slice->pairs, EW_MAX(ran[0].count, ran[1].count));
    for (int s = 0; s < 2; s++) {
        EW_RESERVE(c.arena, c.slice->sides[s].sums, ran[s].count);
        EW_RESERVE(c.arena, c.slice->sides[s].pairs, ran[s].count);
    }
    int status = count_records(&c, ran, task.error);
    ew_arena_free(&c.function_arena);
    return status;
}

static int count_slices(struct comparison *c, const struct ew_inputs inputs[2],
                        struct ew_error *error)
{
    struct ew_sum sums[2] = {0};
    int status = 0;
    for (int s = 0; status == 0 && s < 2; s++) {
        status = ew_sum_load(&sums[s], &inputs[s], error);
        ew_warn_of_losses(sums[s].held.losses);
    }
    if (status == 0) {
        ew_sums_cut_alike(sums);
        c->slice_count = ew_slice_count(sums);
        c->slices = EW_NEW(c->overlap->arenas, struct counted_slice, c->slice_count);
        status = ew_sums_sweep(sums, "comparing", count_slice, c, error);
    }
    for (int s = 0; s < 2; s++)
        ew_sum_free(&sums[s]);
    return status;
}

static double common_share(const struct counted sides[2], double first_total, double second_total)
{
    double common = 0;
    for (uint32_t b = 0; b < sides[0].block_count && b < sides[1].block_count && first_total > 0 &&
                         second_total > 0;
         b++)
        common += EW_MIN(sides[0].blocks[b] / first_total, sides[1].blocks[b] / second_total);
    return common;
}

static double cost_of(const struct ew_function_overlap *function)
{
    return function->share[0] + function->share[1] - 2 * function->common;
}

static int costliest_first(const void *left, const void *right)
{
    const struct ew_function_overlap *a = left, *b = right;
    return cost_of(a) != cost_of(b) ? EW_COMPARE(cost_of(b), cost_of(a)) : strcmp(a->name, b->name);
}

static void keep_costliest(struct comparison *c)
{
    struct ew_overlap *overlap = c->overlap;
    EW_SORT(overlap->functions, costliest_first);
    if (overlap->functions.count > overlap->top) {
        c->least_cost = cost_of(&overlap->functions.at[overlap->top]);
        overlap->functions.count = overlap->top;
    }
}

static void compare(struct comparison *c, const struct pair *pair)
{
    struct ew_overlap *overlap = c->overlap;
    const struct counted *sides = pair->sides;
    struct ew_function_overlap result = {.name = pair->name,
                                         .common = common_share(sides, c->totals[0], c->totals[1])};
    for (int s = 0; s < 2; s++)
        result.share[s] = sides[s].sum > 0 ? sides[s].sum / c->totals[s] : 0;
    overlap->whole += result.common;
    if (cost_of(&result) < c->least_cost)
        return;
    result.alike = common_share(sides, sides[0].sum, sides[1].sum);
    EW_PUSH(overlap->arenas, overlap->functions, result);
    if (overlap->functions.count / 2 > overlap->top)
        keep_costliest(c);
}

int ew_overlap_find(struct ew_overlap *overlap, const struct ew_inputs inputs[2],
                    struct ew_error *error)
{
    struct comparison c = {.overlap = overlap, .least_cost = -HUGE_VAL};
    if (count_slices(&c, inputs, error) != 0)
        return -1;
    for (int s = 0; s < 2; s++)
        for (size_t i = 0; i < c.slice_count; i++)
            EW_EACH (sum, c.slices[i].sides[s].sums)
                c.totals[s] += *sum;
    for (int s = 0; s < 2; s++)
        for (size_t i = 0; i < c.slice_count; i++)
            EW_EACH (index, c.slices[i].sides[s].pairs)
                if (s == 0 || !c.slices[i].pairs.at[*index].sides[0].blocks)
                    compare(&c, &c.slices[i].pairs.at[*index]);
    keep_costliest(&c);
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
