/* Placement, loop bottoms and the cold split, on machine graphs written out by hand. */
#include "cfg/probability.h"
#include "opt/layout/arrange.h"
#include "opt/layout/exttsp.h"
#include "tests/unit/graphs.h"

enum { BLOCK_BYTES = 64 };

static struct ew_machine_function machine(struct ew_arena *arena, struct ew_test_graph graph,
                                          uint32_t landing_pads)
{
    struct ew_machine_block *blocks = EW_NEW(arena, struct ew_machine_block, graph.cfg.block_count);
    for (uint32_t b = 0; b < graph.cfg.block_count; b++)
        blocks[b] = (struct ew_machine_block){
            .id = b, .size_bytes = BLOCK_BYTES, .is_landing_pad = b < 32 && landing_pads >> b & 1};
    struct ew_machine_function function = {.cfg = graph.cfg, .blocks = blocks};
    double entries = 0;
    EW_EACH_OUT (e, &graph.cfg, 0)
        entries += (double)graph.count[e];
    ew_machine_count(arena, &function,
                     ew_probability_find(arena, &graph.cfg, &graph.cycles,
                                         (struct ew_branch_facts){.count = graph.count}),
                     entries);
    return function;
}

static const char *arrange(struct ew_arena *arena, const char *edges, uint32_t landing_pads,
                           struct ew_layout_steps steps)
{
    struct ew_machine_function function = machine(arena, ew_test_graph(arena, edges), landing_pads);
    ew_ids order = ew_arrange(arena, &function, steps);
    const char *text = "";
    EW_EACH (block, order)
        text = ew_format(arena, "%s%s%u", text, *text ? " " : "", *block);
    return text;
}

static const struct ew_layout_steps PLACE = {.place = true}, SPLIT = {.split = true},
                                    BOTTOMS = {.choose_bottoms = true};

static void test_rare_arm_is_placed_last(void **state)
{
    assert_string_equal(arrange(*state, "0>1:1 0>2:99 1>3:1 2>3:99", 0, PLACE), "0 2 3 1");
}

static void test_a_good_order_is_left_to_the_back_end(void **state)
{
    assert_string_equal(
        arrange(*state, "0>1:99 0>3:1 1>2:99 3>2:1", 0, (struct ew_layout_steps){true, true, true}),
        "");
}

static void test_the_exit_test_of_a_long_loop_goes_to_its_bottom(void **state)
{
    assert_string_equal(arrange(*state, "0>1:1 1>2:100 1>3:1 2>1:100", 0, BOTTOMS), "0 2 1 3");
}

static void test_a_loop_that_hardly_runs_keeps_its_test_on_top(void **state)
{
    assert_string_equal(arrange(*state, "0>1:100 1>2:5 1>3:100 2>1:5", 0, BOTTOMS), "");
}

static void test_blocks_that_never_ran_are_split_off(void **state)
{
    assert_string_equal(arrange(*state, "0>1:0 0>2:9 1>3:0 2>3:9", 0, SPLIT), "0 2 3");
}

static void test_landing_pads_stay_together(void **state)
{
    const uint32_t pads = 1 << 3 | 1 << 4;
    assert_string_equal(arrange(*state, "0>1:9 0>3:0 1>2:9 1>4:0 3>5 4>2", pads, SPLIT), "0 1 2");
    assert_string_equal(arrange(*state, "0>1:9 0>3:0 1>2:8 1>4:1 3>5 4>2", pads, SPLIT),
                        "0 1 2 3 4");
}

static double best_score(const struct ew_machine_function *function, uint32_t *order,
                         uint32_t fixed)
{
    uint32_t count = function->cfg.block_count;
    double best = fixed == count ? ew_exttsp_score(function, order, count) : 0;
    for (uint32_t i = fixed; i < count; i++) {
        uint32_t first = order[fixed];
        order[fixed] = order[i];
        order[i] = first;
        double score = best_score(function, order, fixed + 1);
        best = EW_MAX(best, score);
        order[i] = order[fixed];
        order[fixed] = first;
    }
    return best;
}

static void test_placement_is_a_permutation_close_to_the_best(void **state)
{
    double placed = 0, best = 0;
    for (uint64_t n = 0, seed = 9; n < 600; n++) {
        struct ew_test_graph graph = ew_test_random_function(*state, &seed, n % 2 ? 7 : 200);
        for (int walk = 0; walk < 30; walk++)
            ew_test_walk(&graph.cfg, &seed, UINT32_MAX, graph.count);
        struct ew_machine_function function = machine(*state, graph, 0);
        uint32_t count = graph.cfg.block_count, *order = EW_NEW(*state, uint32_t, count);
        for (uint32_t b = 0; b < count; b++)
            order[b] = b;
        ew_exttsp_place(&function, order, count);
        bool *seen = EW_NEW(*state, bool, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_false(seen[order[i]]);
            seen[order[i]] = true;
        }
        assert_int_equal(order[0], 0);
        if (count <= 7) {
            placed += ew_exttsp_score(&function, order, count);
            best += best_score(&function, order, 1);
        }
    }
    assert_true(placed >= 0.98 * best);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_rare_arm_is_placed_last),
        EW_TEST(test_a_good_order_is_left_to_the_back_end),
        EW_TEST(test_the_exit_test_of_a_long_loop_goes_to_its_bottom),
        EW_TEST(test_a_loop_that_hardly_runs_keeps_its_test_on_top),
        EW_TEST(test_blocks_that_never_ran_are_split_off),
        EW_TEST(test_landing_pads_stay_together),
        EW_TEST(test_placement_is_a_permutation_close_to_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
