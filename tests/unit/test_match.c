/* Aligning an edited function with its old graph, and carrying the counts over. */
#include "base/os/file.h"
#include "base/text/text.h"
#include "cfg/probability.h"
#include "opt/match/transfer.h"
#include "opt/match/words.h"
#include "profdata/text/text_profile.h"
#include "tests/unit/graphs.h"

#include <unistd.h>

static struct ew_bytes profile_of(struct ew_arena *arena, const char *functions)
{
    return ew_bytes_of(ew_format(arena, "edgewise-profile 2\n%s\nend\n", functions));
}

/* From the lines of one function of a text profile. */
static struct ew_function *parse(struct ew_arena *arena, const char *text)
{
    struct ew_profile profile = {0};
    struct ew_error error;
    if (ew_text_profile_add(&profile, profile_of(arena, text), 1, "text", &error) != 0)
        fail_msg("%s", error.message);
    struct ew_bytes description = profile.records.at[0].description;
    description.data = (const uint8_t *)ew_copy(arena, description.data, description.size);
    struct ew_function *function = EW_NEW(arena, struct ew_function, 1);
    assert_true(ew_function_decode(arena, description, function));
    ew_profile_free(&profile);
    return function;
}

/* For each new block, the old one or "-". */
static const char *align(struct ew_arena *arena, const char *old, const char *new)
{
    const struct ew_function *edited = parse(arena, new);
    struct ew_alignment alignment = ew_align(arena, parse(arena, old), edited);
    const char *found = "";
    for (uint32_t b = 0; b < edited->cfg.block_count; b++)
        found = alignment.old_of[b] == EW_NONE
                    ? ew_format(arena, "%s-", found)
                    : ew_format(arena, "%s%u", found, alignment.old_of[b]);
    return found;
}

#define DIAMOND(name, first, second)                                                               \
    "function " name "\n block body 1\n edge 1 count 10\n edge 2 count 90\n"                       \
    "block " first "\n edge 3\n block " second "\n edge 3\n block body 4"

static const char OLD[] = DIAMOND("f", "body 2 calls rare", "body 3 calls usual");
static const char SWAPPED[] = DIAMOND("f", "body 3 calls usual", "body 2 calls rare");
static const char GUARDED[] = "function f\n block body 1\n edge 1\n edge 2\n"
                              "block body 2 calls rare\n edge 5\n"
                              "block body 8\n edge 3\n edge 4\n"
                              "block body 9 calls complain\n edge 4\n"
                              "block body 3 calls usual\n edge 5\n block body 4";

static void test_blocks_are_known_by_their_contents_not_their_places(void **state)
{
    assert_string_equal(align(*state, OLD, SWAPPED), "0213");
    assert_false(ew_is_same_code(parse(*state, OLD), parse(*state, SWAPPED)));
}

static void test_new_blocks_have_no_partner(void **state)
{
    assert_string_equal(align(*state, OLD, GUARDED), "01--23");
    assert_string_equal(align(*state, GUARDED, OLD), "0145");
}

static void test_an_edited_block_is_known_by_its_calls(void **state)
{
    assert_string_equal(align(*state, OLD, DIAMOND("f", "body 7 calls usual", "body 8 calls rare")),
                        "0213");
}

static void test_a_rewritten_block_is_known_by_its_neighbours(void **state)
{
    assert_string_equal(
        align(*state, OLD, DIAMOND("f", "body 7 calls other", "body 3 calls usual")), "0123");
}

static void test_a_changed_constant_leaves_the_code_the_same(void **state)
{
    assert_true(ew_is_same_code(parse(*state, OLD), parse(*state, DIAMOND("f", "body 7 calls rare",
                                                                          "body 3 calls usual"))));
}

static const char *describe(struct ew_arena *arena, const struct ew_cfg *cfg, const uint32_t *body)
{
    struct ew_writer text = {.arena = arena};
    ew_text(&text, "function f\n");
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        ew_text_format(&text, "block body %u\n", body[b]);
        struct ew_map seen = {0};
        EW_EACH_OUT (e, cfg, b)
            if (ew_map_mark(arena, &seen, cfg->edge[e].dst))
                ew_text_format(&text, "edge %u\n", cfg->edge[e].dst);
    }
    return ew_copy(arena, text.at, text.count);
}

static const struct ew_function *random_function(struct ew_arena *arena, uint64_t *seed)
{
    struct ew_cfg cfg = ew_test_random_function(arena, seed, 30).cfg;
    uint32_t *body = EW_NEW(arena, uint32_t, cfg.block_count);
    for (uint32_t b = 0; b < cfg.block_count; b++)
        body[b] = 1 + ew_test_random(seed, 8);
    return parse(arena, describe(arena, &cfg, body));
}

static void test_any_alignment_is_one_to_one_and_a_function_aligns_with_itself(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        const struct ew_function *old = random_function(*state, &seed),
                                 *new = random_function(*state, &seed);
        struct ew_alignment other = ew_align(*state, old, new), same = ew_align(*state, new, new);
        assert_true(other.likeness >= 0 && other.likeness <= 1 && same.likeness == 1);
        for (uint32_t b = 0; b < new->cfg.block_count; b++) {
            assert_int_equal(same.old_of[b], b);
            assert_true(other.old_of[b] == EW_NONE || other.new_of[other.old_of[b]] == b);
        }
    }
}

/* Nothing is known of the callees. */
static struct ew_guess guess(struct ew_arena *arena, const struct ew_match *match)
{
    const struct ew_cfg *cfg = &match->function->cfg;
    uint64_t *most_runs = EW_NEW(arena, uint64_t, cfg->block_count);
    return (struct ew_guess){
        ew_probability_find(arena, cfg, match->cycles, (struct ew_branch_facts){0}),
        memset(most_runs, 0xff, cfg->block_count * sizeof *most_runs)};
}

static bool has_no_function(void *module, const char *name)
{
    (void)module, (void)name;
    return false;
}

/* What a profile gives a function of the file src/a.c: each block's count, or "unmatched". */
static const char *transfer(struct ew_arena *arena, const char *profile, const char *new,
                            bool recovers)
{
    char path[] = "profile-XXXXXX";
    struct ew_error error;
    struct ew_lookup lookup = {0};
    close(mkstemp(path));
    assert_int_equal(ew_file_write(path, profile_of(arena, profile), &error), 0);
    assert_int_equal(ew_lookup_open(&lookup, path, &error), 0);
    unlink(path);

    struct ew_match match = {.function = parse(arena, new)}, *only = &match;
    const struct ew_cfg *cfg = &match.function->cfg;
    struct ew_dfs dfs = ew_dfs_run(arena, cfg);
    struct ew_cycles cycles = ew_cycles_find(arena, cfg, &dfs);
    match.cycles = &cycles;
    match.guess = guess(arena, &match);
    ew_match_functions(arena, &lookup,
                       &(struct ew_match_scope){"src/a.c", recovers, has_no_function, NULL},
                       (ew_matches){.at = &only, .count = 1});
    ew_transfer(arena, &match);
    assert_true(ew_counts_obey_flow(cfg, match.counts));
    const char *found = "";
    for (uint32_t b = 0; b < cfg->block_count; b++)
        found = ew_format(arena, "%s%s%u", found, b ? " " : "", (unsigned)match.counts.block[b]);
    ew_lookup_close(&lookup);
    return match.result == EW_UNMATCHED ? "unmatched" : found;
}

static void test_counts_follow_their_blocks(void **state)
{
    assert_string_equal(transfer(*state, OLD, OLD, false), "100 10 90 100");
    assert_string_equal(transfer(*state, OLD, SWAPPED, true), "100 90 10 100");
    assert_string_equal(transfer(*state, OLD, SWAPPED, false), "unmatched");
}

static void test_a_new_guard_is_taken_to_be_rare(void **state)
{
    assert_string_equal(transfer(*state, OLD, GUARDED, true), "100 10 90 4 90 100");
}

static void test_a_static_function_takes_no_counts_from_another_files(void **state)
{
    const char *ours = DIAMOND("f unit src/a.c", "body 2", "body 3");
    assert_string_equal(
        transfer(*state, DIAMOND("f unit /old/src/a.c", "body 2", "body 3"), ours, true),
        "100 10 90 100");
    assert_string_equal(transfer(*state, DIAMOND("f unit src/b.c", "body 2", "body 3"), ours, true),
                        "unmatched");
}

static void test_a_rewritten_loop_runs_as_often_as_before(void **state)
{
    const char *old = "function f\n block body 1\n edge 1 count 10\n"
                      "block body 2\n edge 1 count 4990\n edge 2\n block body 3";
    const char *new = "function f\n block body 1\n edge 1\n block body 7\n edge 2\n edge 3\n"
                      "block body 8\n edge 1\n block body 9\n edge 4\n block body 3";
    assert_string_equal(transfer(*state, old, new, true), "10 5000 4990 10 10");
}

/* What becomes of `related` if `name` becomes `other`. */
static const char *follow(struct ew_arena *arena, const char *name, const char *other,
                          const char *related)
{
    ew_replacements list = ew_find_replacements(arena, name, other);
    EW_EACH (replacement, list)
        related = ew_replace_in_name(arena, related, *replacement);
    return related;
}

static void test_a_rename_carries_over_to_related_names(void **state)
{
    assert_string_equal(follow(*state, "new_get", "old_get", "new_renew"), "old_renew");
    assert_string_equal(follow(*state, "open_73", "open_72", "close_730_73"), "close_730_72");
    assert_string_equal(follow(*state, "_ZN3v101fEv", "_ZN2v91fEv", "_Z1gN3v101TE"), "_Z1gN2v91TE");
    assert_string_equal(
        follow(*state, "_ZN2v25tableIivE3getEv", "_ZN2v15tableIiE3getEv", "_ZNK2v25tableIivE1nEv"),
        "_ZNK2v15tableIiE1nEv");
    assert_string_equal(follow(*state, "a_b_c_d", "e_f_g_h", "a_b"), "a_b");
    assert_string_equal(follow(*state, "f", "f_2", "f"), "f");
    assert_string_equal(follow(*state, "_Z99999999999999999999f", "_Z", "_Z9"), "_Z9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EW_TEST(test_blocks_are_known_by_their_contents_not_their_places),
        EW_TEST(test_new_blocks_have_no_partner),
        EW_TEST(test_an_edited_block_is_known_by_its_calls),
        EW_TEST(test_a_rewritten_block_is_known_by_its_neighbours),
        EW_TEST(test_a_changed_constant_leaves_the_code_the_same),
        EW_TEST(test_any_alignment_is_one_to_one_and_a_function_aligns_with_itself),
        EW_TEST(test_counts_follow_their_blocks),
        EW_TEST(test_a_new_guard_is_taken_to_be_rare),
        EW_TEST(test_a_rewritten_loop_runs_as_often_as_before),
        EW_TEST(test_a_rename_carries_over_to_related_names),
        EW_TEST(test_a_static_function_takes_no_counts_from_another_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
