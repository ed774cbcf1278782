/* Counts from samples: observing blocks, fitting a graph, and completing a record. */
#include "base/text/text.h"
#include "cfg/probability.h"
#include "profdata/perf/complete.h"
#include "profdata/perf/observe.h"
#include "profdata/text/text_profile.h"
#include "tests/unit/graphs.h"

#include <math.h>

static struct ew_fit new_fit(struct ew_arena *arena, const struct ew_test_graph *graph)
{
    return (struct ew_fit){.cfg = &graph->cfg,
                           .cycles = &graph->cycles,
                           .probability = ew_probability_find(arena, &graph->cfg, &graph->cycles,
                                                              (struct ew_branch_facts){0}),
                           .seen = EW_NEW(arena, struct ew_observation, graph->cfg.block_count)};
}

/* One event stands for 1,000 runs. A block whose events are negative is not observed. */
static const double *fit_events(struct ew_arena *arena, const char *edges, const double *events)
{
    struct ew_test_graph graph = ew_test_graph(arena, edges);
    struct ew_fit fit = new_fit(arena, &graph);
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        if (events[b] >= 0)
            fit.seen[b] = (struct ew_observation){events[b], 0.001, 3};
    ew_fit_counts(arena, &fit);
    return fit.counts.block;
}

static void test_consistent_events_are_believed(void **state)
{
    const double *count =
        fit_events(*state, "0>1 1>2 1>3 2>4 3>4 4>1 4>5", (double[]){10, 500, 100, -1, 500, 10});
    assert_in_range(count[0], 9000, 11000);
    assert_in_range(count[2], 90000, 110000);
    assert_in_range(count[3], 360000, 440000);
}

static void test_an_exit_without_events_takes_no_surplus(void **state)
{
    const double *count = fit_events(*state, "0>1 0>2", (double[]){900, 0, 300});
    assert_true(count[1] > 0 && count[1] < 0.001 * count[0]);
}

static void test_one_event_does_not_make_a_branch_certain(void **state)
{
    const double *count = fit_events(*state, "0>1 0>2 1>3 2>3", (double[]){0, 1, 0, 0});
    assert_true(count[2] > 0.005 * count[0] && count[2] < 0.3 * count[0]);
}

static void test_any_events_give_conserved_counts(void **state)
{
    for (uint64_t round = 0, seed = 1; round < 600; round++) {
        bool ends = round % 2;
        struct ew_test_graph graph =
            (ends ? ew_test_random_function : ew_test_random_graph)(*state, &seed, 20);
        struct ew_fit fit = new_fit(*state, &graph);
        for (uint32_t b = 0; b < graph.cfg.block_count; b++)
            fit.seen[b] =
                (struct ew_observation){ew_test_random(&seed, 1U << ew_test_random(&seed, 20)),
                                        0.001 * ew_test_random(&seed, 4), 2};
        ew_fit_counts(*state, &fit);
        for (uint32_t b = 0; b < graph.cfg.block_count; b++) {
            double count = fit.counts.block[b], in = 0, out = 0;
            assert_true(isfinite(count) && count >= 0);
            EW_EACH_IN (e, &graph.cfg, b)
                in += fit.counts.edge[e];
            EW_EACH_OUT (e, &graph.cfg, b)
                out += fit.counts.edge[e];
            double slack = 1e-3 + 1e-6 * count;
            assert_true(!ends || b == 0 || fabs(in - count) < slack);
            assert_true(!ends || ew_out_degree(&graph.cfg, b) == 0 || fabs(out - count) < slack);
        }
    }
}

/* Range i has 16 bytes of the block whose digit is `blocks[i]`. */
static struct ew_sampled_binary binary_of(struct ew_arena *arena, const char *blocks)
{
    struct ew_sampled_binary binary = {0};
    EW_PUSH(arena, binary.segments, (struct ew_segment){.size_bytes = 4096});
    for (uint64_t i = 0; blocks[i]; i++)
        EW_PUSH(arena, binary.ranges,
                (struct ew_range){16 * i, 16 * i + 16, .index = (uint64_t)(blocks[i] - '0')});
    return binary;
}

static void sample(struct ew_arena *arena, struct ew_sampled_binary *binary, uint64_t address,
                   int times)
{
    while (times-- > 0)
        assert_true(ew_binary_add_sample(arena, binary, 0, address, 1000));
}

static void test_a_stall_counts_for_less_than_spread_samples(void **state)
{
    struct ew_sampled_binary binary = binary_of(*state, "0123");
    sample(*state, &binary, 16, 400);
    for (uint64_t address = 32; address < 48; address += 2)
        sample(*state, &binary, address, 50);
    struct ew_observer observer = ew_observer_new(*state, &binary);
    struct ew_test_graph graph = ew_test_graph(*state, "0>1 0>2 1>3 2>3");
    struct ew_fit fit = new_fit(*state, &graph);
    assert_true(ew_observe(&observer, 0, &fit));
    assert_float_equal(fit.seen[1].events, fit.seen[2].events, 1e-3);
    ew_fit_counts(*state, &fit);
    ew_observe(&observer, 0, &fit);
    assert_true(fit.seen[1].events < 0.7 * fit.seen[2].events);
}

static void test_only_a_copied_tail_tells_of_the_block_before_it(void **state)
{
    for (int is_copied = 0; is_copied < 2; is_copied++) {
        struct ew_sampled_binary binary = binary_of(*state, is_copied ? "01323" : "0132");
        sample(*state, &binary, 40, 10);
        struct ew_observer observer = ew_observer_new(*state, &binary);
        struct ew_test_graph graph = ew_test_graph(*state, "0>1 0>2 1>3 2>3");
        struct ew_fit fit = new_fit(*state, &graph);
        ew_observe(&observer, 0, &fit);
        assert_float_equal(fit.seen[1].events, 10 * is_copied, 1e-3);
        assert_float_equal(fit.seen[2].events, 0, 0);
    }
}

/* Completes the one function of a text profile. A count of 0 stands for a lost probe. */
static const struct ew_record *complete(struct ew_arena *arena, struct ew_profile *profile,
                                        const char *blocks)
{
    const char *text = ew_format(arena, "edgewise-profile 3\nfunction f sampling\n%send\n", blocks);
    struct ew_error error;
    assert_int_equal(ew_text_profile_add(profile, ew_bytes_of(text), 1, "text", &error), 0);
    const struct ew_record *record = &profile->records.at[0];
    struct ew_map copies = {0};
    for (uint32_t p = 0; p < record->key.probe_count; p++) {
        if (record->counts[p] > 0)
            ew_map_mark(arena, &copies, ew_key_of(&record->counts[p]));
        EW_EACH (context, record->details->contexts)
            if (context->counts[p] > 0 &&
                ew_map_mark(arena, &copies, ew_key_of(&context->counts[p])))
                ++*ew_map_slot(arena, &copies, ew_key_of(&record->counts[p]));
    }
    assert_true(ew_complete_record(arena, record, &copies, 100));
    return record;
}

static void test_each_copy_is_completed_by_itself(void **state)
{
    struct ew_profile profile = {0};
    const struct ew_record *record = complete(*state, &profile,
                                              "block count 200000\nedge 1 count 0\nedge 2 count 0\n"
                                              "block count 10000\nedge 3 count 0\n"
                                              "block count 110000\nedge 3 count 0\n"
                                              "block count 200000\n"
                                              "context 1 counts 100000 0 0 0 0 20000 0 100000\n");
    assert_in_range(record->details->contexts.at[0].counts[3], 78000, 82000);
    assert_in_range(record->counts[3], 88000, 92000);
    ew_profile_free(&profile);
}

static void test_a_lost_test_runs_little_more_than_it_must(void **state)
{
    struct ew_profile profile = {0};
    const struct ew_record *record = complete(*state, &profile,
                                              "block count 100000\nedge 1 count 0\nedge 3 count 0\n"
                                              "block count 0\nedge 2 count 0\nedge 3 count 0\n"
                                              "block count 1000\nedge 3 count 0\n"
                                              "block count 100000\n");
    assert_in_range(record->counts[3], 1000, 10000);
    ew_profile_free(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_consistent_events_are_believed),
        EW_TEST(test_an_exit_without_events_takes_no_surplus),
        EW_TEST(test_one_event_does_not_make_a_branch_certain),
        EW_TEST(test_any_events_give_conserved_counts),
        EW_TEST(test_a_stall_counts_for_less_than_spread_samples),
        EW_TEST(test_only_a_copied_tail_tells_of_the_block_before_it),
        EW_TEST(test_each_copy_is_completed_by_itself),
        EW_TEST(test_a_lost_test_runs_little_more_than_it_must)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
