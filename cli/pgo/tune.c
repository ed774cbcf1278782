#include "cli/pgo/tune.h"

#include "base/os/clock.h"
#include "base/os/file.h"
#include "cli/pgo/candidates.h"
#include "cli/pgo/heap_use.h"
#include "cli/pgo/race.h"
#include "cli/pgo/relink.h"

#include <unistd.h>

/* Without --max-memory. Any other allocator, and a huge page or two, take a few megabytes more. */
enum { USUAL_MEMORY_PERCENT = 150, USUAL_MEMORY_ALLOWANCE = 32 << 20 };

/* A race needs about this many runs of each candidate and in the final, and at least the last. */
enum { RUNS_FOR_EACH = 12, RUNS_FOR_FINAL = 80, LEAST_RUNS = 30 };

/* A candidate that takes this much longer than the untuned build is taken to hang. */
enum { HANG_FACTOR = 10, HANG_SECONDS = 5 };

struct entry {
    struct ew_candidate candidate;
    ew_snapshot snapshot;
    uint64_t peak_bytes;
};

struct tuner {
    struct ew_stage *stage;
    const struct ew_pgo_options *options;
    struct ew_build_plan *plan;
    struct ew_shelf shelf;
    struct ew_relinker relinker;
    bool relinks;
    EW_VECTOR(struct entry) entries; /* the first is the best build so far */
    double deadline, build_seconds, run_seconds;
    uint64_t limit_bytes;
    ew_strings untried;
    size_t tried;
    bool has_failed, lacked_time;
};

static double seconds_left(void *context)
{
    const struct tuner *t = context;
    return t->deadline - ew_now_seconds();
}

static void show_round(void *context, const char *part, size_t round, size_t entrants)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\033[K  %s, round %zu: %zu left, and %.0f s\r", part, round, entrants,
                seconds_left(context));
    else if (round == 1)
        fprintf(stderr, "  %s of %zu, with %.0f s left\n", part, entrants + 1,
                seconds_left(context));
}

static void tell(const char *flag, const char *news)
{
    fprintf(stderr, "%s  %s: %s\n", isatty(STDERR_FILENO) ? "\033[K" : "", flag, news);
}

/* After a command of a candidate has failed: that ends the candidate, and a signal ends all. */
static void drop(struct tuner *t, const char *flag)
{
    t->has_failed |= ew_children_signal() != 0;
    t->lacked_time |= seconds_left(t) <= 0;
    if (!t->has_failed && seconds_left(t) > 0)
        tell(flag, ew_format(t->stage->arena, "dropped, since %s", t->stage->error->message));
}

static double run_entry(void *context, size_t number)
{
    struct tuner *t = context;
    struct entry *entry = &t->entries.at[number];
    double limit = t->run_seconds && number ? HANG_FACTOR * t->run_seconds + HANG_SECONDS : 1e9;
    struct ew_step_request request = {.name = "tune",
                                      .command = t->options->measure ? t->options->measure
                                                                     : t->options->train,
                                      .may_fail = number > 0,
                                      .limit_seconds = EW_MIN(limit, seconds_left(t))};
    struct ew_ending ending;
    t->lacked_time |= request.limit_seconds <= 0;
    if (t->has_failed || request.limit_seconds <= 0 ||
        (t->has_failed = ew_snapshot_put_in_tree(&t->shelf, entry->snapshot) != 0))
        return 0;
    if (ew_stage_run(t->stage, request, &ending) != 0) {
        t->has_failed = number == 0 && !ending.is_overdue;
        drop(t, entry->candidate.flag);
        return 0;
    }
    entry->peak_bytes = EW_MAX(entry->peak_bytes, ending.peak_bytes);
    if (number == 0 || entry->peak_bytes <= t->limit_bytes)
        return ending.seconds;
    tell(entry->candidate.flag,
         ew_format(t->stage->arena, "dropped, since its peak of %s is over the limit of %s",
                   ew_size_text(t->stage->arena, entry->peak_bytes),
                   ew_size_text(t->stage->arena, t->limit_bytes)));
    return 0;
}

static int build_entry(struct tuner *t, struct entry *entry)
{
    ew_strings flags = ew_plan_flags(t->stage->arena, t->plan, entry->candidate.flag);
    if (t->relinks)
        return ew_relink(&t->relinker, flags, &entry->snapshot);
    struct ew_step_request request = {.name = "build-candidate",
                                      .command = t->options->build,
                                      .may_fail = true,
                                      .limit_seconds = EW_MAX(seconds_left(t), 1e-3)};
    struct ew_build_run run;
    t->shelf.in_tree = (ew_snapshot){0};
    return ew_stage_build(t->stage, request, flags, &run) != 0
               ? -1
               : ew_snapshot_take(&t->shelf, &run, &entry->snapshot);
}

static bool is_new(const struct tuner *t, const struct entry *entry)
{
    EW_EACH (other, t->entries)
        if (ew_snapshots_equal(other->snapshot, entry->snapshot))
            return false;
    return true;
}

/* Builds the candidates on top of what has been kept, as far as there is time to race them too.
 * Where time is short, building and racing share it. */
static void enter(struct tuner *t, ew_candidates candidates)
{
    double half = seconds_left(t) / 2;
    t->entries.count = 1;
    EW_EACH (candidate, candidates) {
        double runs = (double)(RUNS_FOR_EACH * (t->entries.count + 1) + RUNS_FOR_FINAL);
        double racing = EW_MAX(EW_MIN(runs * t->run_seconds, half), LEAST_RUNS * t->run_seconds);
        struct entry entry = {.candidate = *candidate};
        if (t->has_failed || seconds_left(t) < racing + (t->relinks ? 0 : t->build_seconds)) {
            EW_PUSH(t->stage->arena, t->untried, candidate->flag);
            continue;
        }
        tell(candidate->flag, t->relinks ? "linking" : "building");
        t->tried++;
        if (build_entry(t, &entry) != 0)
            drop(t, candidate->flag);
        else if (is_new(t, &entry))
            EW_PUSH(t->stage->arena, t->entries, entry);
        else
            tell(candidate->flag, "dropped, since it changes nothing");
    }
}

static void keep(struct tuner *t, const struct ew_race_result *result)
{
    struct ew_arena *arena = t->stage->arena;
    struct entry *old = &t->entries.at[0], *new = &t->entries.at[result->winner];
    const char *needs = new->candidate.needs;
    printf("kept %s: %.1f%% less time, within %.1f over %zu pairs of runs; peak memory %s to %s; "
           "files %s to %s%s%s\n",
           new->candidate.flag, 100 * (1 - result->ratio), 100 * result->error, result->pairs,
           ew_size_text(arena, old->peak_bytes), ew_size_text(arena, new->peak_bytes),
           ew_size_text(arena, ew_snapshot_size(old->snapshot)),
           ew_size_text(arena, ew_snapshot_size(new->snapshot)), needs ? "; needs " : "",
           needs ? needs : "");
    fflush(stdout);
    EW_PUSH(arena, t->plan->choices, new->candidate.flag);
    *old = *new;
}

/* Keeps the best candidate if it wins. Those that also looked better, and go with it, then get
 * another try on top of it. */
static void choose_among(struct tuner *t, ew_candidates candidates)
{
    while (candidates.count > 0) {
        enter(t, candidates);
        struct ew_race race = {t->entries.count, run_entry, seconds_left, show_round, t};
        struct ew_race_result result = ew_race_run(t->stage->arena, &race);
        t->lacked_time |= result.lacked_time;
        candidates = (ew_candidates){0};
        for (size_t i = 1; i < t->entries.count && !t->has_failed; i++) {
            const struct ew_candidate *candidate = &t->entries.at[i].candidate;
            double ratio = result.in_heat[i];
            if (ratio > 0)
                tell(candidate->flag,
                     ew_format(t->stage->arena, "%+.1f%% time", 100 * (ratio - 1)));
            if (result.winner && ratio > 0 && ratio <= 1 - EW_LEAST_GAIN &&
                strcmp(candidate->group, t->entries.at[result.winner].candidate.group) != 0)
                EW_PUSH(t->stage->arena, candidates, *candidate);
        }
        if (result.winner)
            keep(t, &result);
    }
}

/* The first run also warms the caches. */
static bool time_untuned(struct tuner *t)
{
    struct ew_memory_limit limit = t->options->memory;
    t->run_seconds = run_entry(t, 0);
    uint64_t peak = t->entries.at[0].peak_bytes;
    t->limit_bytes = limit.bytes ? limit.bytes
                     : limit.percent
                         ? ew_multiply_saturating(peak / 100, limit.percent)
                         : EW_MAX(peak / 100 * USUAL_MEMORY_PERCENT, peak + USUAL_MEMORY_ALLOWANCE);
    if (peak > t->limit_bytes)
        ew_warn("the untuned build's peak of %s is already over --max-memory",
                ew_size_text(t->stage->arena, peak));
    return t->run_seconds > 0;
}

static void search(struct tuner *t, const struct ew_build_run *run)
{
    ew_snapshot built = t->entries.at[0].snapshot;
    ew_candidates by_link = ew_link_candidates(t->stage, t->plan->profile, built);
    ew_candidates by_compile = ew_compile_candidates(t->stage, t->options, run);
    t->relinker = (struct ew_relinker){t->stage, &t->shelf, built, NULL, t->deadline};
    if (!time_untuned(t))
        return;
    t->relinks =
        by_link.count > 0 &&
        ew_relinker_prepare(&t->relinker, run, ew_plan_flags(t->stage->arena, t->plan, NULL));
    choose_among(t, by_link);
    t->relinks = false;
    choose_among(t, by_compile);
}

static void print_summary(const struct tuner *t)
{
    if (t->plan->choices.count == 0)
        printf("kept nothing: of %zu candidates, none was shown to be faster beyond noise\n",
               t->tried);
    if (t->untried.count > 0 || t->lacked_time)
        ew_warn("tuning ran out of time%s%s; --budget gives it more",
                t->untried.count ? " before " : "",
                ew_words_for_shell(t->stage->arena, t->untried));
}

int ew_tune(struct ew_stage *stage, const struct ew_pgo_options *options,
            const struct ew_build_run *run, struct ew_build_plan *plan)
{
    const char *shelf = ew_stage_path(stage, EW_SHELF_DIRECTORY);
    struct tuner t = {.stage = stage,
                      .options = options,
                      .plan = plan,
                      .shelf.stage = stage,
                      .deadline = ew_now_seconds() + (double)options->budget_seconds,
                      .build_seconds = run->seconds};
    struct entry untuned = {.candidate.flag = "the untuned build"};
    ew_stage_announce(stage, "tuning");
    t.has_failed = ew_make_directories(stage->arena, shelf, stage->error) != 0 ||
                   ew_snapshot_take(&t.shelf, run, &untuned.snapshot) != 0;
    if (!t.has_failed && untuned.snapshot.count == 0)
        t.has_failed = ew_fail(stage->error,
                               "'%s' left no program or shared library to time; have it link what "
                               "the timed command runs",
                               options->build);
    EW_PUSH(stage->arena, t.entries, untuned);
    if (!t.has_failed)
        search(&t, run);
    if (!t.has_failed)
        print_summary(&t);
    ew_remove_tree(shelf, &(struct ew_error){0});
    return t.has_failed ? -1 : 0;
}
