/* Dumps that are evaluated together give what they give one by one. */
#include "base/os/file.h"
#include "profdata/format/counter_evaluation.h"
#include "tests/unit/graphs.h"

#include <glob.h>

/* Unbalanced counters, so results are clamped. Where `shift` is large, their sums saturate. */
static const struct ew_dumped_counter *random_dump(struct ew_arena *arena, uint64_t *seed,
                                                   size_t counter_count, unsigned shift)
{
    EW_VECTOR(struct ew_dumped_counter) list = {0};
    uint32_t rarity = 1 + ew_test_random(seed, 20);
    for (size_t i = 0; i < counter_count; i++) {
        uint64_t value = (uint64_t)(1 + ew_test_random(seed, 255)) << shift;
        if (ew_test_random(seed, rarity) == 0)
            EW_PUSH(arena, list, (struct ew_dumped_counter){i, value});
    }
    EW_PUSH(arena, list, (struct ew_dumped_counter){UINT64_MAX, 0});
    return list.at;
}

static struct ew_profile add_dumps(struct ew_bytes file, uint64_t seed, bool queues)
{
    struct ew_profile profile = {0};
    struct ew_notes_cache cache = {0};
    struct ew_notes notes;
    assert_int_equal(ew_notes_read(&profile, &cache, file, &notes, "", &(struct ew_error){0}), 0);
    EW_PUSH(&profile.arena, cache.binaries, notes);
    unsigned shift = seed % 2 ? 56 : 0;
    uint64_t weight = 1;
    for (int i = 0; i < 8 * EW_LANES + 3; i++) {
        weight += ew_test_random(&seed, 2 * EW_LANES) == 0;
        /* The first dumps do not wait, and must leave the saturating to those that do. */
        (queues ? ew_queue_dump : ew_evaluate_dump)(
            &profile, &notes,
            random_dump(&profile.arena, &seed, notes.counter_count, i < EW_LANES ? 0 : shift),
            weight);
    }
    ew_credit_probes(&cache);
    return profile;
}

static void test_queued_dumps_give_the_same_counts(void **state)
{
    glob_t found;
    assert_int_equal(glob(EW_GOLDEN "/[12]/raw/*.ewnotes", 0, NULL, &found), 0);
    for (uint64_t seed = 1; seed <= 100; seed++) {
        const char *path = found.gl_pathv[seed / 2 % found.gl_pathc];
        struct ew_bytes file = ew_file_read_if_regular(*state, path);
        struct ew_profile alone = add_dumps(file, seed, false),
                          queued = add_dumps(file, seed, true);
        for (size_t r = 0; r < alone.records.count; r++)
            assert_memory_equal(alone.records.at[r].counts, queued.records.at[r].counts,
                                alone.records.at[r].key.probe_count * sizeof(uint64_t));
        ew_profile_free(&alone);
        ew_profile_free(&queued);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {EW_TEST(test_queued_dumps_give_the_same_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
