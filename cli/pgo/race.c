#include "cli/pgo/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The field is halved after a few rounds, or after more where runs are short or noisy. */
enum { LEAST_ROUNDS_TO_CUT = 3, MOST_ROUNDS_TO_CUT = 8, MOST_ROUNDS = 4 * MOST_ROUNDS_TO_CUT };
static const double CALM_NOISE = 0.02, LEAST_SECONDS_TO_CUT = 0.5;

enum { MOST_PAIRS = 160 };

/* Student's t at 0.1%, with the degrees of freedom that trimming a fifth from each end leaves. */
static const struct {
    size_t pairs;
    double t;
} LOOKS[] = {{5, 22.33}, {10, 5.89}, {20, 4.03}, {40, 3.49}, {80, 3.28}, {MOST_PAIRS, 3.18}};

/* Two copies of one program can differ by this much for as long as they last. */
static const double BIAS = 0.003;

/* Noise only ever slows a run. One that is this much slower at its best, beyond the noise, has
 * lost. */
static const double HOPELESS = 1.05;

struct entrant {
    size_t number, runs;
    double log_times[MOST_ROUNDS];
    double ratio;
};

struct heat {
    const struct ew_race *race;
    struct entrant first;
    EW_VECTOR(struct entrant) field;
    double run_seconds;
    double noise; /* the mean distance of a log time from the least of its entrant */
    unsigned short random[3];
};

static int by_ratio(const void *left, const void *right)
{
    const struct entrant *a = left, *b = right;
    return a->ratio != b->ratio ? EW_COMPARE(a->ratio, b->ratio) : EW_COMPARE(a->number, b->number);
}

static double mean_of_faster_half(struct entrant *entrant)
{
    size_t half = (entrant->runs + 1) / 2;
    double sum = 0;
    ew_sort(entrant->log_times, entrant->runs, sizeof(double), ew_compare_doubles);
    for (size_t i = 0; i < half; i++)
        sum += entrant->log_times[i];
    return sum / (double)half;
}

/* The times must be sorted. The slowest may have been disturbed, and is left out if it can be. */
static double noise_of(const struct entrant *entrant)
{
    size_t count = entrant->runs - (entrant->runs > 2);
    double sum = 0;
    for (size_t i = 1; i < count; i++)
        sum += entrant->log_times[i] - entrant->log_times[0];
    return count > 1 ? sum / (double)(count - 1) : 0;
}

static bool run_once(const struct heat *heat, struct entrant *entrant)
{
    double seconds = heat->race->run(heat->race->context, entrant->number);
    if (seconds > 0)
        entrant->log_times[entrant->runs++] = log(seconds);
    return seconds > 0;
}

/* Returns false if the first entrant is out. */
static bool run_round(struct heat *heat, double *ratios)
{
    size_t count = heat->field.count, first_at = (size_t)nrand48(heat->random) % count;
    for (size_t i = 0; i < count; i++) {
        struct entrant *next = &heat->field.at[i + (size_t)nrand48(heat->random) % (count - i)];
        struct entrant drawn = *next;
        *next = heat->field.at[i];
        if (i == first_at && !run_once(heat, &heat->first))
            return false;
        if (!run_once(heat, &drawn))
            drawn.runs = 0;
        heat->field.at[i] = drawn;
    }
    double usual = mean_of_faster_half(&heat->first);
    heat->run_seconds = exp(usual);
    EW_EACH (entrant, heat->field) {
        entrant->ratio = entrant->runs ? exp(mean_of_faster_half(entrant) - usual) : 0;
        ratios[entrant->number] = entrant->ratio;
    }
    EW_REMOVE(entrant, heat->field, entrant->runs == 0);
    EW_SORT(heat->field, by_ratio);
    heat->noise = noise_of(&heat->first);
    EW_EACH (entrant, heat->field)
        heat->noise += noise_of(entrant);
    heat->noise /= (double)(heat->field.count + 1);
    return true;
}

/* It leaves time for a final of ten pairs. */
static bool has_time_for_round(const struct heat *heat)
{
    double runs = (double)(heat->field.count + 1 + 2 * LOOKS[1].pairs);
    return heat->race->seconds_left(heat->race->context) > runs * heat->run_seconds;
}

static bool is_time_to_cut(const struct heat *heat, size_t rounds)
{
    return rounds >= MOST_ROUNDS_TO_CUT ||
           (rounds >= LEAST_ROUNDS_TO_CUT &&
            (double)rounds * heat->run_seconds >= LEAST_SECONDS_TO_CUT &&
            (double)rounds * CALM_NOISE >= LEAST_ROUNDS_TO_CUT * heat->noise);
}

/* Returns the entrant for the final, or 0. */
static size_t run_heat(struct heat *heat, double *ratios)
{
    const struct ew_race *race = heat->race;
    for (size_t round = 1, last_cut = 0; round <= MOST_ROUNDS && heat->field.count > 0; round++) {
        if (race->show)
            race->show(race->context, "heat", round, heat->field.count);
        if (!run_round(heat, ratios))
            return 0;
        if (round > 1 && heat->field.count > 0) {
            double limit = HOPELESS * exp(2 * heat->noise) * EW_MIN(heat->field.at[0].ratio, 1);
            EW_REMOVE(entrant, heat->field, entrant->ratio > limit);
        }
        if (is_time_to_cut(heat, round - last_cut)) {
            heat->field.count = (heat->field.count + 1) / 2;
            last_cut = round;
        }
        if ((round >= LEAST_ROUNDS_TO_CUT && heat->field.count == 1) || !has_time_for_round(heat))
            break;
    }
    return heat->field.count > 0 ? heat->field.at[0].number : 0;
}

struct estimate {
    double mean, error;
};

static struct estimate trimmed_mean(double *values, size_t count)
{
    size_t cut = count / 5, kept = count - 2 * cut;
    ew_sort(values, count, sizeof *values, ew_compare_doubles);
    double sum = 0, squares = 0;
    for (size_t i = cut; i < count - cut; i++)
        sum += values[i];
    double low = values[cut], high = values[count - cut - 1];
    double winsorized = (sum + (double)cut * (low + high)) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(EW_MIN(EW_MAX(values[i], low), high) - winsorized, 2);
    return (struct estimate){sum / (double)kept, sqrt(squares / (double)(kept * (kept - 1)))};
}

/* The log of the entrant's time over the first's, or NAN. Which of them starts is left to chance.
 */
static double run_pair(struct heat *heat, size_t entrant)
{
    const struct ew_race *race = heat->race;
    bool leads = nrand48(heat->random) & 1 << 20;
    double one = race->run(race->context, leads ? entrant : 0);
    double other = one > 0 ? race->run(race->context, leads ? 0 : entrant) : 0;
    return other > 0 ? log(leads ? one / other : other / one) : NAN;
}

static void run_final(struct heat *heat, size_t entrant, struct ew_race_result *result)
{
    const struct ew_race *race = heat->race;
    double log_ratios[MOST_PAIRS], needed = log(1 - EW_LEAST_GAIN);
    for (size_t look = 0; look < EW_LENGTH(LOOKS); look++) {
        for (; result->pairs < LOOKS[look].pairs; result->pairs++) {
            if (race->show)
                race->show(race->context, "final", result->pairs + 1, 1);
            result->lacked_time = race->seconds_left(race->context) < 2 * heat->run_seconds;
            if (result->lacked_time || isnan(log_ratios[result->pairs] = run_pair(heat, entrant)))
                return;
        }
        struct estimate found = trimmed_mean(log_ratios, result->pairs);
        result->in_heat[entrant] = result->ratio = exp(found.mean);
        result->error = 2 * found.error * result->ratio;
        if (found.mean <= needed && found.mean + LOOKS[look].t * found.error < -BIAS)
            result->winner = entrant;
        /* The longer it has gone on, the less doubt goes to the entrant's benefit. */
        if (result->winner || found.mean - (look < 2 ? found.error : 0) > needed)
            return;
    }
}

struct ew_race_result ew_race_run(struct ew_arena *arena, const struct ew_race *race)
{
    struct heat heat = {.race = race, .random = {1, 2, 3}};
    struct ew_race_result result = {.in_heat = EW_NEW(arena, double, race->count)};
    for (size_t number = 1; number < race->count; number++)
        EW_PUSH(arena, heat.field, (struct entrant){.number = number});
    size_t finalist = run_heat(&heat, result.in_heat);
    if (finalist)
        run_final(&heat, finalist, &result);
    return result;
}
