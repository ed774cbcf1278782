#include "base/bytes.h"
#include "base/map.h"
#include "base/os/path.h"
#include "tests/unit/graphs.h"

static void test_paths_join_as_text(void **state)
{
    static const char *const cases[][3] = {{"/a/b", "c.c", "/a/b/c.c"},
                                           {"/a/b", "../c.c", "/a/c.c"},
                                           {"/a", "../../c", "/c"},
                                           {"/a", "/x//y/./z/", "/x/y/z"},
                                           {"", "./a/../../b", "../b"},
                                           {"a", "..", "."},
                                           {"/", "", "/"},
                                           {"..", "../a b", "../../a b"}};
    for (size_t i = 0; i < EW_LENGTH(cases); i++)
        assert_string_equal(ew_path_join(*state, cases[i][0], cases[i][1]), cases[i][2]);
}

static void test_only_whole_components_are_shared(void **state)
{
    (void)state;
    assert_int_equal(ew_path_shared_tail("/x/lib/util.c", "lib/util.c"), 2);
    assert_int_equal(ew_path_shared_tail("left/util.c", "cleft/util.c"), 1);
    assert_int_equal(ew_path_shared_tail("util.c", "myutil.c"), 0);
}

static void test_numbers_come_back_and_cuts_are_noticed(void **state)
{
    for (unsigned bits = 0; bits <= 64; bits++) {
        uint64_t value = bits == 0 ? 0 : UINT64_MAX >> (64 - bits);
        struct ew_writer out = {.arena = *state};
        ew_put_number(&out, value);
        struct ew_reader whole = ew_read(ew_written(&out)),
                         cut = ew_read((struct ew_bytes){out.at, out.count - 1});
        assert_int_equal(ew_get_number(&whole), value);
        assert_true(ew_read_whole(&whole));
        assert_int_equal(ew_get_number(&cut), 0);
        assert_true(cut.failed);
    }
}

static void test_a_map_keeps_its_ids_as_it_grows(void **state)
{
    struct ew_map map = {0};
    for (uint32_t i = 0; i < 10000; i++)
        *ew_map_slot(*state, &map, ew_pair_key(i, 0)) = i;
    for (uint32_t i = 0; i < 10000; i++) {
        assert_int_equal(ew_map_get(&map, ew_pair_key(i, 0)), i);
        assert_int_equal(ew_map_get(&map, ew_pair_key(i, 1)), EW_NONE);
    }
}

static int by_both_ends(const void *left, const void *right)
{
    const struct ew_edge *a = left, *b = right;
    return EW_COMPARE(ew_pair_key(a->src, a->dst), ew_pair_key(b->src, b->dst));
}

static void test_sorting_by_the_leading_number_is_sorting(void **state)
{
    uint64_t seed = 1;
    for (uint32_t count = 1; count < 5000; count = count * 3 + 1) {
        for (uint32_t range = 1; range < UINT32_MAX / 9; range *= 9) {
            struct ew_edge *pairs = EW_NEW(*state, struct ew_edge, count);
            for (uint32_t i = 0; i < count; i++) {
                seed = seed * 6364136223846793005U + 1;
                pairs[i] = (struct ew_edge){(uint32_t)(seed >> 32) % range, seed >> 28 & 7};
            }
            char *expected = ew_copy(*state, pairs, count * sizeof *pairs);
            ew_sort(expected, count, sizeof *pairs, by_both_ends);
            ew_sort_by_leading_number(pairs, count, sizeof *pairs, by_both_ends);
            assert_memory_equal(pairs, expected, count * sizeof *pairs);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_paths_join_as_text),
        EW_TEST(test_only_whole_components_are_shared),
        EW_TEST(test_numbers_come_back_and_cuts_are_noticed),
        EW_TEST(test_sorting_by_the_leading_number_is_sorting),
        EW_TEST(test_a_map_keeps_its_ids_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
