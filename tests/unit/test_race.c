/* The race of `edgewise pgo --tune`, on simulated times. */
#include "cli/pgo/race.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ENTRANTS = 8, RACES = 1000 };

struct machine {
    double seconds[ENTRANTS], noise, budget, clock;
    size_t runs[ENTRANTS];
    unsigned short random[3];
};

/* It drifts, and one run in ten is disturbed. */
static double run(void *context, size_t entrant)
{
    struct machine *m = context;
    double jitter = 1 + m->noise * (erand48(m->random) + erand48(m->random));
    double disturbance = erand48(m->random) < 0.1 ? 1 + erand48(m->random) : 1;
    double seconds =
        m->seconds[entrant] * jitter * disturbance * (1 + m->noise * sin(m->clock / 20));
    m->runs[entrant]++;
    m->clock += seconds;
    return seconds;
}

static double seconds_left(void *context)
{
    const struct machine *m = context;
    return m->budget - m->clock;
}

static struct machine all_alike(unsigned short seed, double noise)
{
    struct machine m = {.noise = noise, .budget = 1e6, .random = {7, seed, seed}};
    for (int i = 0; i < ENTRANTS; i++)
        m.seconds[i] = 1;
    return m;
}

static struct ew_race_result race_on(struct machine *m)
{
    struct ew_arena arena = {0};
    struct ew_race_result result =
        ew_race_run(&arena, &(struct ew_race){ENTRANTS, run, seconds_left, NULL, m});
    ew_arena_free(&arena);
    return result;
}

static void test_equal_builds_seldom_have_a_winner(void **state)
{
    (void)state;
    for (int percent = 1; percent < 100; percent *= 4) {
        int winners = 0;
        for (int seed = 0; seed < RACES; seed++) {
            struct machine m = all_alike((unsigned short)seed, percent / 100.0);
            winners += race_on(&m).winner != 0;
        }
        assert_in_range(winners, 0, 6);
    }
}

static void test_a_gain_as_small_as_the_noise_is_found(void **state)
{
    (void)state;
    int found = 0;
    for (int seed = 0; seed < RACES; seed++) {
        struct machine m = all_alike((unsigned short)seed, 0.04);
        m.seconds[5] = 0.96;
        struct ew_race_result result = race_on(&m);
        found += result.winner == 5 && fabs(result.ratio - 0.96) < 0.03;
    }
    assert_in_range(found, RACES * 8 / 10, RACES);
}

static void test_losers_go_early_and_failures_at_once(void **state)
{
    (void)state;
    struct machine m = all_alike(1, 0.01);
    m.seconds[1] = 1.5;
    m.seconds[2] = 0;
    m.seconds[3] = 0.8;
    assert_int_equal(race_on(&m).winner, 3);
    assert_in_range(m.runs[1], 2, 3);
    assert_int_equal(m.runs[2], 1);
}

static void test_a_gain_under_one_percent_is_not_kept(void **state)
{
    (void)state;
    struct machine m = all_alike(1, 0);
    m.seconds[4] = 0.995;
    assert_int_equal(race_on(&m).winner, 0);
}

static void test_without_time_for_a_final_nothing_wins(void **state)
{
    (void)state;
    struct machine m = all_alike(1, 0.01);
    m.seconds[3] = 0.5;
    m.budget = 12;
    struct ew_race_result result = race_on(&m);
    assert_int_equal(result.winner, 0);
    assert_true(result.lacked_time && m.clock < m.budget + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_equal_builds_seldom_have_a_winner),
        cmocka_unit_test(test_a_gain_as_small_as_the_noise_is_found),
        cmocka_unit_test(test_losers_go_early_and_failures_at_once),
        cmocka_unit_test(test_a_gain_under_one_percent_is_not_kept),
        cmocka_unit_test(test_without_time_for_a_final_nothing_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
