/* edgewise pgo */
#include "base/os/path.h"
#include "cli/command.h"
#include "cli/gates.h"
#include "cli/pgo/stage.h"
#include "profdata/io/save.h"
#include "profdata/model/loss.h"

#include <sys/stat.h>

struct options {
    const char *build, *train, *measure, *profile;
    uint64_t runs;
    bool no_lto, verbose, allows_losses;
    struct ew_match_report report;
};

enum {
    OPTION_RUNS = 256,
    OPTION_NO_LTO,
    OPTION_FAIL_UNDER,
    OPTION_ALLOW_LOSSES,
    MOST_RUNS = 10000
};

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'b')
        options->build = value;
    else if (key == 't')
        options->train = value;
    else if (key == 'm')
        options->measure = value;
    else if (key == 'p')
        options->profile = value;
    else if (key == 'v')
        options->verbose = true;
    else if (key == OPTION_NO_LTO)
        options->no_lto = true;
    else if (key == OPTION_ALLOW_LOSSES)
        options->allows_losses = true;
    else if (key == OPTION_RUNS)
        options->runs = ew_parse_number(state, value);
    else if (key == OPTION_FAIL_UNDER)
        options->report.fail_under = ew_parse_percentage(state, value);
    else if (key == ARGP_KEY_ARG)
        argp_error(state, "'%s' is no option; put each command in quotes", value);
    else if (key == ARGP_KEY_END && (!options->build || !(options->train || options->profile)))
        argp_error(state, "give --build, and --train or --profile");
    else if (key == ARGP_KEY_END && (options->runs == 0 || options->runs > MOST_RUNS))
        argp_error(state, "--runs must be from 1 to %d", MOST_RUNS);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"build", 'b', "COMMAND", 0, "Builds the project from scratch", 0},
            {"train", 't', "COMMAND", 0, "Runs it on typical input", 0},
            {"measure", 'm', "COMMAND", 0, "Time this before and after", 0},
            {"runs", OPTION_RUNS, "N", 0, "How often to time it (default 7)", 0},
            {"profile", 'p', "FILE", 0,
             "Keep the profile here (default edgewise-pgo/profile.ewprof); without --train, use "
             "this one",
             0},
            {"fail-under", OPTION_FAIL_UNDER, "PERCENT", 0,
             "Exit with 3 if less of the profile's weight matches", 0},
            EW_ALLOW_LOSSES_OPTION(OPTION_ALLOW_LOSSES, 0),
            {"no-lto", OPTION_NO_LTO, NULL, 0, "Do not try ThinLTO and lld", 0},
            {"verbose", 'v', NULL, 0, "Show the commands' output", 0},
            {0}},
    .parser = take_option,
    .doc = "Builds a project for training, trains it, and builds it again with the profile. The "
           "commands are run by "
           "the shell, with Edgewise as the compiler."
           "\vExample: edgewise pgo --build 'make clean all' --train './app typical.txt' --measure "
           "'./app other.txt'"};

struct loop {
    struct options options;
    struct ew_stage stage;
    time_t last_build_start;
};

/* The project's own flags come later, so its -O wins. */
static void set_flags(const struct loop *loop, const char *profile_flag, bool lto,
                      const char *profiles)
{
    ew_strings flags = {0};
    EW_PUSH(loop->stage.arena, flags, "-O2");
    if (profile_flag)
        EW_PUSH(loop->stage.arena, flags, profile_flag);
    if (loop->options.allows_losses)
        EW_PUSH(loop->stage.arena, flags, "-fedgewise-allow-lost-counts");
    if (lto) {
        EW_PUSH(loop->stage.arena, flags, "-flto=thin");
        EW_PUSH(loop->stage.arena, flags, "-fuse-ld=lld");
    }
    ew_stage_set_flags(&loop->stage, flags, profiles);
}

/* Programs that run during a build, such as configure tests, count into a discarded directory. */
static int build(struct loop *loop, const char *doing, const char *name, const char *profile_flag,
                 bool lto)
{
    struct ew_step_result result;
    set_flags(loop, profile_flag, lto, "discarded");
    loop->last_build_start = time(NULL);
    if (ew_stage_step(&loop->stage, doing, name, loop->options.build, &result) != 0)
        return -1;
    if (result.compiles > 0)
        return 0;
    return ew_fail(loop->stage.error,
                   "'%s' compiled nothing with Edgewise; make it start from scratch, as 'make "
                   "clean all' does, "
                   "and take its compiler from $CC or from PATH",
                   loop->options.build);
}

static int check_losses(const struct loop *loop, const struct ew_profile *profile)
{
    if (loop->options.allows_losses || !profile->losses) {
        ew_warn_of_losses(profile->losses);
        return 0;
    }
    return ew_fail(loop->stage.error,
                   "%s: %s; code that ran would be optimized as cold, so train again, or pass "
                   "--allow-lost-counts",
                   loop->options.profile, ew_loss_sentence(loop->stage.arena, profile->losses));
}

static int train(struct loop *loop, struct ew_profile *profile)
{
    struct ew_stage *stage = &loop->stage;
    const char *raw = ew_format(stage->arena, "%s/raw", stage->directory);
    const char *flag = ew_format(stage->arena, "-fprofile-generate=%s", raw);
    if (build(loop, "building for training", "build-training", flag, false) != 0 ||
        ew_stage_remove(stage, "raw") != 0)
        return -1;
    set_flags(loop, flag, false, "raw");
    struct stat status;
    if (ew_stage_step(stage, "training", "train", loop->options.train,
                      &(struct ew_step_result){0}) != 0 ||
        (stat(raw, &status) == 0 && ew_profile_load(profile, raw, stage->error) != 0))
        return -1;
    /* A program that could open no pool can report that only on standard error. */
    const char *warning = ew_stage_find_in_log(stage, "train", EW_LOSS_WARNING);
    if (warning)
        fprintf(stderr, "%s\n", warning);
    if (warning && !profile->losses)
        profile->losses = EW_LOST_NO_POOL;
    if (ew_summarize(profile).total == 0)
        return ew_fail(
            stage->error,
            "training recorded nothing; check that '%s' runs the program that was just built, "
            "and not an installed one",
            loop->options.train);
    return ew_profile_save(profile, loop->options.profile, stage->error) != 0
               ? -1
               : check_losses(loop, profile);
}

static int optimize(struct loop *loop)
{
    struct ew_stage *stage = &loop->stage;
    const char *flag = ew_format(stage->arena, "-fprofile-use=%s",
                                 ew_path_real(stage->arena, loop->options.profile));
    if (!loop->options.no_lto) {
        if (build(loop, "building with the profile and ThinLTO", "build-lto", flag, true) == 0)
            return 0;
        ew_warn("%s; trying without ThinLTO and lld", stage->error->message);
        stage->step--;
    }
    return build(loop, "building with the profile", "build-optimized", flag, false);
}

struct spread {
    double least, median, most;
};

static int by_value(const void *a, const void *b)
{
    return EW_COMPARE(*(const double *)a, *(const double *)b);
}

static int measure(struct loop *loop, struct spread *spread)
{
    size_t runs = loop->options.runs;
    double *seconds = EW_NEW(loop->stage.arena, double, runs);
    if (ew_stage_time(&loop->stage, loop->options.measure, seconds, runs) != 0)
        return -1;
    ew_sort(seconds, runs, sizeof *seconds, by_value);
    *spread = (struct spread){seconds[0], (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2,
                              seconds[runs - 1]};
    return 0;
}

static void print_comparison(struct spread before, struct spread after)
{
    printf("before: %.4g s (%.4g to %.4g)\nafter:  %.4g s (%.4g to %.4g)\n%.2f times as fast%s\n",
           before.median, before.least, before.most, after.median, after.least, after.most,
           before.median / after.median,
           after.most < before.least || before.most < after.least ? ""
                                                                  : ", but the ranges overlap");
}

/* The journals are searched for below the current directory; a build elsewhere leaves none. */
static int report_matches(const struct loop *loop, const struct ew_profile *profile)
{
    struct ew_arena *arena = loop->stage.arena;
    ew_found_journals found = {0};
    if (ew_journals_find(arena, (ew_strings){.at = (const char *[]){"."}, .count = 1},
                         loop->last_build_start - 1, &found, loop->stage.error) == 0)
        return ew_report_matches(arena, profile, found, loop->options.report, loop->stage.error);
    if (loop->options.report.fail_under > 0)
        return -1;
    ew_warn("the build left nothing optimized below this directory; 'edgewise show --match=DIR' "
            "says how well the profile matched");
    return 0;
}

int ew_pgo_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct loop loop = {.options = {.runs = 7, .report.top = 10}};
    struct options *options = &loop.options;
    ew_parse_arguments(arena, &parser, argc, argv, options);
    options->profile = options->profile ? options->profile : "edgewise-pgo/profile.ewprof";
    loop.stage =
        (struct ew_stage){.arena = arena,
                          .directory = ew_path_real(arena, "edgewise-pgo"),
                          .verbose = options->verbose,
                          .steps = 1 + (options->train ? 2 : 0) + (options->measure ? 3 : 0),
                          .error = error};
    static struct ew_profile profile;
    struct spread before, after;
    if ((!options->train && (ew_profile_load(&profile, options->profile, error) != 0 ||
                             check_losses(&loop, &profile) != 0)) ||
        ew_stage_prepare(&loop.stage) != 0 ||
        (options->measure &&
         (build(&loop, "building without a profile", "build-plain", NULL, false) != 0 ||
          measure(&loop, &before) != 0)) ||
        (options->train && train(&loop, &profile) != 0) || optimize(&loop) != 0 ||
        (options->measure && measure(&loop, &after) != 0))
        return -1;
    if (options->measure)
        print_comparison(before, after);
    printf("profile: %s\n", options->profile);
    return report_matches(&loop, &profile);
}
