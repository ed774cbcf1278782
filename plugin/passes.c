/* The one table of passes. It gives their order in the compiler, and their names for opt. */
#include "base/text.h"
#include "instrument/expand.h"
#include "instrument/landmarks.h"
#include "instrument/lower.h"
#include "instrument/probes.h"
#include "ir/embed.h"
#include "ir/estimate.h"
#include "opt/annotate.h"
#include "opt/branchless.h"
#include "opt/layout.h"

#include "opt/rotate.h"
#include "opt/values.h"

static bool counts(const struct ew_settings *settings)
{
    return settings->mode == EW_MODE_TRAIN || settings->mode == EW_MODE_COVER;
}

static bool samples(const struct ew_settings *settings)
{
    return settings->samples && settings->stage != EW_AT_LINK;
}

static bool annotates(const struct ew_settings *settings)
{
    return settings->mode == EW_MODE_USE && settings->stage != EW_AT_LINK &&
           !settings->disabled[EW_STEP_ANNOTATION];
}

static bool uses_values(const struct ew_settings *settings)
{
    return annotates(settings) && !settings->disabled[EW_STEP_VALUES];
}

/* Whether a step is to run now, of those that need the code as the back end will see it. */
static bool is_due(const struct ew_settings *settings, enum ew_step step)
{
    return settings->mode == EW_MODE_USE && settings->stage != EW_BEFORE_LINK &&
           !settings->disabled[EW_STEP_ANNOTATION] && !settings->disabled[step];
}

static bool rotates(const struct ew_settings *settings)
{
    return is_due(settings, EW_STEP_ROTATION) || is_due(settings, EW_STEP_PEELING);
}

static bool removes_branches(const struct ew_settings *settings)
{
    return is_due(settings, EW_STEP_PREDICTABILITY);
}

static bool lays_out(const struct ew_settings *settings)
{
    return is_due(settings, EW_STEP_CLONING) || is_due(settings, EW_STEP_PLACEMENT) ||
           is_due(settings, EW_STEP_LOOP_BOTTOMS) || is_due(settings, EW_STEP_SPLITTING);
}

static bool leaves_work_for_linker(const struct ew_settings *settings)
{
    return annotates(settings) && settings->stage == EW_BEFORE_LINK;
}

/* A linker reads its options before it loads a plugin, so ours travel in the module. That also
 * makes them part of the key of a ThinLTO cache. */
static const char SETTINGS[] = "edgewise.settings";

static int embed_settings(struct ew_job *job)
{
    struct ew_settings later = job->settings;
    later.stage = EW_AT_LINK;
    later.profile = NULL;
    ew_strings options = ew_settings_format(&job->arena, &later);
    EW_EACH (option, options)
        ew_embed_blob(job, SETTINGS, ew_bytes_of(*option));
    return 0;
}

static int read_settings(struct ew_job *job, const char *const *options, size_t option_count)
{
    ew_blobs embedded = option_count == 0 ? ew_embedded_blobs(job, SETTINGS) : (ew_blobs){0};
    int status = 0;
    for (size_t i = 0; i < option_count + embedded.count && status == 0; i++)
        status = ew_settings_parse(
            &job->settings,
            i < embedded.count ? ew_copy(&job->arena, embedded.at[i].data, embedded.at[i].size)
                               : options[i],
            &job->error);
    return status;
}

static const struct pass {
    const char *name;
    unsigned points;
    bool (*is_wanted)(const struct ew_settings *settings);
    int (*run)(struct ew_job *job);
} passes[] = {
    {"edgewise-probes", EW_PIPELINE_START, counts, ew_insert_probes},
    /* After inlining, so that one counter serves the probes of several functions. */
    {"edgewise-counters", EW_OPTIMIZER_EARLY, counts, ew_lower_probes},
    /* Last, so that no other pass has to work around the counters' loads and stores. */
    {"edgewise-increments", EW_OPTIMIZER_LAST, counts, ew_expand_increments},
    /* Before annotation, which may copy functions. */
    {"edgewise-landmarks", EW_PIPELINE_START, samples, ew_insert_landmarks},
    /* Where the probes went in, so that the graphs are the same. */
    {"edgewise-annotate", EW_PIPELINE_START, annotates, ew_annotate},
    {"edgewise-embed-settings", EW_PIPELINE_START, leaves_work_for_linker, embed_settings},
    /* A link promotes the calls to other files by itself. */
    {"edgewise-promote-calls", EW_EARLY_SIMPLIFICATION, uses_values, ew_promote_calls},
    {"edgewise-specialize-sizes", EW_OPTIMIZER_EARLY, uses_values, ew_specialize_sizes},
    {"edgewise-rotate", EW_OPTIMIZER_EARLY | EW_FULL_LTO_LAST, rotates, ew_rotate_loops},
    {"edgewise-branchless", EW_OPTIMIZER_LAST | EW_FULL_LTO_LAST, removes_branches,
     ew_remove_random_branches},
    {"edgewise-settle-landmarks", EW_OPTIMIZER_LAST, samples, ew_settle_landmarks},
    {"edgewise-layout", EW_OPTIMIZER_LAST | EW_FULL_LTO_LAST, lays_out, ew_lay_out},
    {"edgewise-print-frequencies", 0, NULL, ew_print_frequencies},
};

const char *ew_pass_name(size_t index)
{
    return index < EW_LENGTH(passes) ? passes[index].name : NULL;
}

unsigned ew_pass_points(size_t index)
{
    return passes[index].points;
}

bool ew_pass_run(size_t index, struct ew_host *host, LLVMModuleRef module,
                 const char *const *options, size_t option_count, bool by_name)
{
    struct ew_job job = {.host = host, .module = module, .context = LLVMGetModuleContext(module)};
    int status = read_settings(&job, options, option_count);
    bool runs = status == 0 && (by_name || passes[index].is_wanted(&job.settings));
    if (runs) {
        job.builder = LLVMCreateBuilderInContext(job.context);
        status = passes[index].run(&job);
        LLVMDisposeBuilder(job.builder);
    }
    if (status != 0)
        ew_host_error(module, ew_format(&job.arena, "edgewise: %s", job.error.message));
    ew_arena_free(&job.arena);
    return runs;
}
