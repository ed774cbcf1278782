#include "cli/pgo/loop.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/text.h"
#include "cli/pgo/checkpoint.h"
#include "cli/pgo/compilers.h"
#include "cli/pgo/heap_use.h"
#include "cli/pgo/preflight.h"
#include "cli/pgo/shipping.h"
#include "cli/pgo/training.h"
#include "cli/pgo/tune.h"
#include "pipeline/settings.h"
#include "profdata/io/inputs.h"

#include <unistd.h>

struct loop {
    const struct ew_pgo_options *options;
    struct ew_stage stage;
    struct ew_checkpoint done;
    struct ew_build_plan plan;
    struct ew_build_run run; /* the last */
};

/* Counts a step that an earlier run has done, if it has. */
static bool skip(struct loop *loop, bool is_done, const char *doing)
{
    if (is_done)
        ew_stage_announce(&loop->stage,
                          ew_format(loop->stage.arena, "%s: done by the last run", doing));
    return is_done;
}

static int build(struct loop *loop, const char *doing, const char *name, ew_strings flags)
{
    struct ew_step_request request = {
        .name = name, .command = loop->options->build, .doing = doing};
    loop->done.has[EW_TREE_IS_PLAIN] = loop->done.has[EW_TREE_IS_FOR_TRAINING] = false;
    if (ew_stage_build(&loop->stage, request, flags, &loop->run) != 0)
        return -1;
    ew_checkpoint_note_build(loop->stage.arena, &loop->done, &loop->run);
    return 0;
}

static int measure(struct loop *loop, struct ew_spread *spread)
{
    size_t runs = loop->options->runs;
    double *seconds = EW_NEW(loop->stage.arena, double, runs);
    struct ew_step_request request = {.name = "measure", .command = loop->options->measure};
    ew_stage_announce(&loop->stage, ew_format(loop->stage.arena, "timing %zu runs", runs));
    for (size_t run = 0; run < runs; run++) {
        struct ew_ending ending;
        if (ew_stage_run(&loop->stage, request, &ending) != 0)
            return -1;
        seconds[run] = ending.seconds;
    }
    ew_sort(seconds, runs, sizeof *seconds, ew_compare_doubles);
    *spread = (struct ew_spread){seconds[0], (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2,
                                 seconds[runs - 1]};
    return 0;
}

static int time_plain_build(struct loop *loop)
{
    static const char doing[] = "building without a profile";
    bool *has = loop->done.has;
    ew_strings flags = {.at = (const char *[]){"-O2"}, .count = 1};
    ew_stage_set_flags(&loop->stage, flags, "discarded");
    if (!skip(loop, has[EW_TREE_IS_PLAIN] || has[EW_HAS_TIMED_PLAIN], doing) &&
        !(has[EW_TREE_IS_PLAIN] = build(loop, doing, "build-plain", flags) == 0))
        return -1;
    if (!skip(loop, has[EW_HAS_TIMED_PLAIN], "timing"))
        has[EW_HAS_TIMED_PLAIN] = measure(loop, &loop->done.before) == 0;
    return has[EW_HAS_TIMED_PLAIN] ? 0 : -1;
}

static int train(struct loop *loop)
{
    static const char doing[] = "building for training";
    bool *has = loop->done.has;
    if (!skip(loop, has[EW_TREE_IS_FOR_TRAINING] || has[EW_HAS_TRAINED], doing) &&
        !(has[EW_TREE_IS_FOR_TRAINING] =
              build(loop, doing, "build-training", ew_training_flags(&loop->stage)) == 0))
        return -1;
    if (!skip(loop, has[EW_HAS_TRAINED], "training"))
        has[EW_HAS_TRAINED] = ew_train(&loop->stage, loop->options, loop->done.products) == 0;
    return has[EW_HAS_TRAINED] ? 0 : -1;
}

static int build_by_plan(struct loop *loop, const char *doing, const char *name)
{
    return build(loop, doing, name, ew_plan_flags(loop->stage.arena, &loop->plan, NULL));
}

static int optimize(struct loop *loop)
{
    if (loop->plan.has_lto) {
        if (build_by_plan(loop, "building with the profile and ThinLTO", "build-lto") == 0)
            return 0;
        if (ew_children_signal())
            return -1;
        ew_warn("%s; trying without ThinLTO and lld", loop->stage.error->message);
        loop->stage.step--;
        loop->plan.has_lto = false;
    }
    return build_by_plan(loop, "building with the profile", "build-optimized");
}

/* A profile that is only used may be shared or read-only, so a file that is there stays as it is.
 */
static const char *store_flags(const struct loop *loop)
{
    struct ew_arena *arena = loop->stage.arena;
    const char *path = ew_format(arena, "%s" EW_FLAGS_SUFFIX, loop->plan.profile);
    const char *text = ew_flags_for_driver(arena, ew_plan_flags(arena, &loop->plan, NULL));
    const char *old = (const char *)ew_file_read_if_regular(arena, path).data;
    if (old && strcmp(old, text) == 0)
        return path;
    if (!loop->options->train && !loop->options->tunes &&
        (old || access(ew_path_directory(arena, path), W_OK) != 0))
        path = ew_stage_path(&loop->stage, "last" EW_FLAGS_SUFFIX);
    return ew_file_write(path, ew_bytes_of(text), loop->stage.error) == 0 ? path : NULL;
}

static int optimize_and_tune(struct loop *loop)
{
    bool *has_tuned = &loop->done.has[EW_HAS_TUNED];
    if (!loop->options->tunes) {
        if (loop->plan.choices.count > 0)
            fprintf(stderr, "repeating the choices of an earlier --tune: %s\n",
                    ew_words_for_shell(loop->stage.arena, loop->plan.choices));
        return optimize(loop);
    }
    if (skip(loop, *has_tuned, "building with the profile") && skip(loop, true, "tuning"))
        return optimize(loop);
    loop->plan.choices = (ew_strings){0};
    if (optimize(loop) != 0 || ew_tune(&loop->stage, loop->options, &loop->run, &loop->plan) != 0 ||
        !store_flags(loop))
        return -1;
    *has_tuned = true;
    return build_by_plan(loop, "building with what was kept", "build-tuned");
}

static int compare_with_plain(struct loop *loop)
{
    struct ew_spread before = loop->done.before, after;
    if (measure(loop, &after) != 0)
        return -1;
    printf("before: %.4g s (%.4g to %.4g)\nafter:  %.4g s (%.4g to %.4g)\n%.2f times as fast%s\n",
           before.median, before.least, before.most, after.median, after.least, after.most,
           before.median / after.median,
           after.most < before.least || before.most < after.least ? ""
                                                                  : ", but the ranges overlap");
    return 0;
}

static int hand_over(const struct loop *loop)
{
    struct ew_arena *arena = loop->stage.arena;
    ew_strings flags = ew_plan_flags(arena, &loop->plan, NULL);
    const char *path = store_flags(loop);
    if (!path || ew_prepare_shipping(&loop->stage, &loop->run) != 0 ||
        ew_compilers_settle(&loop->stage, flags) != 0)
        return -1;
    struct ew_heap_record heap =
        ew_heap_record_read(arena, ew_format(arena, "%s" EW_HEAP_SUFFIX, loop->options->profile));
    ew_heap_print(arena, &heap, loop->options->tunes || loop->plan.choices.count > 0);
    const char *reference = ew_format(arena, "@%s", path);
    reference = ew_flags_for_driver(arena, (ew_strings){.at = &reference, .count = 1});
    printf("profile: %s\nflags: %s\nto repeat the build: CC=edgewise-cc CXX=edgewise-c++ "
           "%s=%s\n",
           loop->options->profile, ew_words_for_shell(arena, flags), EW_FLAGS_VARIABLE,
           ew_word_for_shell(arena, ew_copy(arena, reference, strlen(reference) - 1)));
    return 0;
}

/* The journals are searched for below the current directory; a build elsewhere leaves none. */
static int report_matches(const struct loop *loop)
{
    static struct ew_profile profile;
    const struct ew_pgo_options *options = loop->options;
    struct ew_arena *arena = loop->stage.arena;
    struct ew_error *error = loop->stage.error;
    ew_found_journals found = {0};
    if (ew_is_clangs_profile(options->profile, error) > 0)
        return 0;
    if (ew_profile_load(&profile, options->profile, error) != 0)
        return -1;
    if (ew_journals_find(arena, (ew_strings){.at = (const char *[]){"."}, .count = 1},
                         (time_t)(loop->run.start_ns / 1000000000), &found, error) == 0)
        return ew_report_matches(arena, &profile, found, options->report, error);
    ew_error_set(error, "the build left no optimized object or unstripped program below this "
                        "directory, to tell how well the profile matched; name one to 'edgewise "
                        "show --match'");
    if (options->report.fail_under > 0)
        return -1;
    ew_warn("%s", error->message);
    return 0;
}

static int run_stages(struct loop *loop)
{
    const struct ew_pgo_options *options = loop->options;
    loop->done = ew_checkpoint_take(&loop->stage, options);
    if ((!options->measure || time_plain_build(loop) == 0) &&
        (!options->train || train(loop) == 0) && optimize_and_tune(loop) == 0 &&
        (!options->measure || compare_with_plain(loop) == 0) && hand_over(loop) == 0)
        return report_matches(loop);
    if (ew_checkpoint_save(&loop->stage, options, &loop->done))
        fputs("the next run goes on from here, unless the sources or the build command change, or "
              "it has --restart\n",
              stderr);
    return -1;
}

int ew_pgo_run(struct ew_arena *arena, const struct ew_pgo_options *options, struct ew_error *error)
{
    unsigned steps =
        1 + (options->train ? 2 : 0) + (options->measure ? 3 : 0) + (options->tunes ? 2 : 0);
    struct loop loop = {.options = options,
                        .stage = {.arena = arena,
                                  .directory = ew_path_real(arena, EW_STAGE_DIRECTORY),
                                  .verbose = options->verbose,
                                  .steps = steps,
                                  .error = error}};
    if (ew_preflight(&loop.stage, options, &loop.plan) != 0)
        return -1;
    ew_children_watch(arena);
    int status = run_stages(&loop);
    ew_children_obey_signal();
    return status;
}
