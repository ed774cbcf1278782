#include "profdata/format/counter_evaluation.h"

#include "profdata/abi/pool.h"

/* How often to reread a function's counters in search of two identical readings. */
enum { MOST_READINGS = 16 };

static void add_values(uint64_t *sums, const uint64_t *values, size_t count, uint64_t weight)
{
    if (weight == 1) {
        ew_add_counts(sums, values, count);
        return;
    }
    for (size_t v = 0; v < count; v++)
        sums[v] = ew_add_saturating(sums[v], ew_multiply_saturating(values[v], weight));
}

/* `index` counts from the first counter of the module's first group. */
static void add_slot(struct ew_profile *profile, const struct ew_module_notes *module, size_t index,
                     uint64_t slot, uint64_t weight)
{
    const struct ew_bound_group *group = &module->groups.at[index / EW_GROUP_COUNTERS];
    if (ew_is_slot(index, slot))
        ew_histogram_add(
            &profile->arena, group->histogram,
            (struct ew_value_count){group->base + ew_slot_value(slot), ew_slot_samples(slot)},
            weight);
}

static size_t first_group_counter(const struct ew_module_notes *module)
{
    return module->counter_count - EW_GROUP_COUNTERS * module->groups.count;
}

/* Copies counters, in order, and returns whether any is above 0. */
static bool take_reading(uint64_t *reading, const volatile uint64_t *counters,
                         const volatile uint64_t *floor, size_t count)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= reading[i] = counters[i];
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    for (size_t i = 0; floor && any && i < count; i++)
        reading[i] = ew_above_floor(reading[i], floor[i]);
    return any != 0;
}

/* Each pair of readings gives lower bounds, so the best of several pairs is one too. */
static bool solve_moving(const struct ew_expressions *expressions,
                         const volatile uint64_t *counters, const volatile uint64_t *floor,
                         uint64_t *best, uint64_t *values, uint64_t *later)
{
    size_t count = expressions->counter_count;
    for (int reading = 0; reading < MOST_READINGS; reading++) {
        if (!take_reading(values, counters, floor, count))
            return reading > 0;
        take_reading(later, counters, floor, count);
        ew_expressions_evaluate(expressions, values, later);
        for (size_t v = 0; v < ew_expression_values(expressions); v++)
            best[v] = reading == 0 ? values[v] : EW_MAX(best[v], values[v]);
        if (memcmp(values, later, count * sizeof *values) == 0)
            break;
    }
    return true;
}

void ew_evaluate_slab(struct ew_profile *profile, const struct ew_notes *notes,
                      const volatile uint64_t *counters, const volatile uint64_t *floor,
                      uint64_t weight)
{
    struct ew_arena scratch = {0};
    const volatile uint64_t *first = counters;
    EW_EACH (each, notes->modules) {
        const struct ew_module_notes *module = *each;
        size_t room = module->most_values + 1, first_group = first_group_counter(module);
        uint64_t *best = EW_NEW(&scratch, uint64_t, 3 * room), *sums = module->sums;
        const volatile uint64_t *next = counters;
        EW_EACH (expressions, module->expression_lists) {
            if (solve_moving(expressions, next, floor ? floor + (next - first) : NULL, best,
                             best + room, best + 2 * room))
                add_values(sums, best, ew_expression_values(expressions), weight);
            next += expressions->counter_count;
            sums += ew_expression_values(expressions);
        }
        for (size_t i = first_group; i < module->counter_count; i++)
            add_slot(profile, module, i - first_group, counters[i], weight);
        counters += module->counter_count;
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
}

struct ew_dumped_counter *ew_list_dumped(struct ew_arena *arena, const struct ew_dump *dump)
{
    size_t most = (size_t)(dump->end - dump->counters) / 2;
    struct ew_dumped_counter *list = EW_NEW(arena, struct ew_dumped_counter, most + 1),
                             *counter = list;
    uint64_t least_index = 0;
    for (const uint8_t *at = dump->counters; at != dump->end; least_index = counter++->index + 1)
        if (!ew_dump_next(dump, &at, least_index, counter))
            return NULL;
    counter->index = UINT64_MAX;
    return list;
}

/* Adds up each value's lanes, into the start of `values`. */
static void add_lanes(uint64_t *values, size_t count)
{
    for (size_t v = 0; v < count; v++) {
        const uint64_t *lanes = values + v * EW_LANES;
        uint64_t sum = 0, bits = 0;
#pragma GCC unroll 8
        for (size_t lane = 0; lane < EW_LANES; lane++) {
            sum += lanes[lane];
            bits |= lanes[lane];
        }
        if (bits > UINT64_MAX / EW_LANES) {
            sum = 0;
            for (size_t lane = 0; lane < EW_LANES; lane++)
                sum = ew_add_saturating(sum, lanes[lane]);
        }
        values[v] = sum;
    }
}

/* One dump, or EW_LANES of them, read side by side. */
struct dumps {
    const struct ew_dumped_counter *next[EW_LANES];
    size_t lanes;
    uint64_t weight;
};

static uint64_t next_index(const struct dumps *dumps)
{
    uint64_t index = UINT64_MAX;
    for (size_t lane = 0; lane < dumps->lanes; lane++)
        index = EW_MIN(index, dumps->next[lane]->index);
    return index;
}

/* `first` is the index of the function's first counter. */
static void evaluate_function(struct dumps *dumps, const struct ew_expressions *expressions,
                              size_t first, uint64_t *values, uint64_t *sums)
{
    size_t lanes = dumps->lanes, end = first + expressions->counter_count;
    memset(values, 0, expressions->counter_count * lanes * sizeof *values);
    for (size_t lane = 0; lane < lanes; lane++) {
        const struct ew_dumped_counter *counter = dumps->next[lane];
        for (; counter->index < end; counter++)
            values[(counter->index - first) * lanes + lane] = counter->value;
        dumps->next[lane] = counter;
    }
    if (lanes == 1) {
        ew_expressions_evaluate(expressions, values, values);
    } else {
        ew_expressions_evaluate_lanes(expressions, values);
        add_lanes(values, ew_expression_values(expressions));
    }
    add_values(sums, values, ew_expression_values(expressions), dumps->weight);
}

static void evaluate_dumps(struct ew_profile *profile, const struct ew_notes *notes,
                           struct dumps dumps)
{
    struct ew_arena scratch = {0};
    size_t most_values = 0, start = 0;
    EW_EACH (module, notes->modules)
        most_values = EW_MAX(most_values, (*module)->most_values);
    uint64_t *values = EW_NEW(&scratch, uint64_t, (most_values + 1) * dumps.lanes);
    EW_EACH (each, notes->modules) {
        const struct ew_module_notes *module = *each;
        size_t first = start, first_group = start + first_group_counter(module);
        uint64_t *sums = module->sums, index = next_index(&dumps);
        EW_EACH (expressions, module->expression_lists) {
            if (index < first + expressions->counter_count) {
                evaluate_function(&dumps, expressions, first, values, sums);
                index = next_index(&dumps);
            }
            first += expressions->counter_count;
            sums += ew_expression_values(expressions);
        }
        start += module->counter_count;
        for (size_t lane = 0; lane < dumps.lanes; lane++) {
            const struct ew_dumped_counter *counter = dumps.next[lane];
            for (; counter->index < start; counter++)
                if (counter->index >= first_group)
                    add_slot(profile, module, counter->index - first_group, counter->value,
                             dumps.weight);
            dumps.next[lane] = counter;
        }
    }
    ew_arena_free(&scratch);
}

void ew_evaluate_dump(struct ew_profile *profile, const struct ew_notes *notes,
                      const struct ew_dumped_counter *counters, uint64_t weight)
{
    evaluate_dumps(profile, notes, (struct dumps){{counters}, 1, weight});
}

static void empty_queue(const struct ew_notes *notes)
{
    struct ew_dump_queue *queue = notes->queue;
    struct dumps dumps = {.lanes = EW_LANES, .weight = queue->weight};
    for (size_t lane = 0; lane < queue->count; lane++)
        dumps.next[lane] = (const void *)queue->lists[lane].at;
    if (queue->count == EW_LANES)
        evaluate_dumps(queue->profile, notes, dumps);
    else
        for (size_t lane = 0; lane < queue->count; lane++)
            ew_evaluate_dump(queue->profile, notes, dumps.next[lane], queue->weight);
    queue->count = 0;
}

void ew_queue_dump(struct ew_profile *profile, const struct ew_notes *notes,
                   const struct ew_dumped_counter *counters, uint64_t weight)
{
    struct ew_dump_queue *queue = notes->queue;
    if (queue->seen++ < EW_LANES) {
        ew_evaluate_dump(profile, notes, counters, weight);
        return;
    }
    if (weight != queue->weight)
        empty_queue(notes);
    queue->profile = profile;
    queue->weight = weight;
    size_t length = 1;
    while (counters[length - 1].index != UINT64_MAX)
        length++;
    struct ew_writer *list = &queue->lists[queue->count++];
    list->arena = &profile->arena;
    list->count = 0;
    ew_put_raw(list, counters, length * sizeof *counters);
    if (queue->count == EW_LANES)
        empty_queue(notes);
}

void ew_credit_probes(const struct ew_notes_cache *cache)
{
    EW_EACH (notes, cache->binaries)
        empty_queue(notes);
    EW_EACH (module, cache->modules) {
        const uint64_t *sums = (*module)->sums;
        EW_EACH (expressions, (*module)->expression_lists) {
            EW_EACH (credit, expressions->credits)
                if (sums[credit->value] > 0)
                    ew_add_counts((*module)->probes[credit->probe], &sums[credit->value], 1);
            sums += ew_expression_values(expressions);
        }
    }
}
