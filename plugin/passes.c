/* The one table of passes. It gives their order in the compiler, and their names for opt. */
#include "instrument/expand.h"
#include "instrument/lower.h"
#include "instrument/probes.h"
#include "ir/estimate.h"
#include "opt/annotate.h"
#include "opt/layout.h"
#include "opt/values.h"

static bool counts(const struct ew_settings *settings)
{
    return settings->mode == EW_MODE_TRAIN || settings->mode == EW_MODE_COVER;
}

static bool annotates(const struct ew_settings *settings)
{
    return settings->mode == EW_MODE_USE && !settings->disabled[EW_STEP_ANNOTATION];
}

static bool uses_values(const struct ew_settings *settings)
{
    return annotates(settings) && !settings->disabled[EW_STEP_VALUES];
}

static bool lays_out(const struct ew_settings *settings)
{
    const bool *off = settings->disabled;
    return annotates(settings) &&
           !(off[EW_STEP_PLACEMENT] && off[EW_STEP_LOOP_BOTTOMS] && off[EW_STEP_SPLITTING]);
}

static const struct pass {
    const char *name;
    enum ew_point point;
    bool (*is_wanted)(const struct ew_settings *settings);
    int (*run)(struct ew_job *job);
} passes[] = {
    {"edgewise-probes", EW_PIPELINE_START, counts, ew_insert_probes},
    /* After inlining, so that one counter serves the probes of several functions. */
    {"edgewise-counters", EW_OPTIMIZER_EARLY, counts, ew_lower_probes},
    /* Last, so that no other pass has to work around the counters' loads and stores. */
    {"edgewise-increments", EW_OPTIMIZER_LAST, counts, ew_expand_increments},
    /* Where the probes went in, so that the graphs are the same. */
    {"edgewise-annotate", EW_PIPELINE_START, annotates, ew_annotate},
    {"edgewise-promote-calls", EW_EARLY_SIMPLIFICATION, uses_values, ew_promote_calls},
    {"edgewise-specialize-sizes", EW_OPTIMIZER_EARLY, uses_values, ew_specialize_sizes},
    {"edgewise-layout", EW_OPTIMIZER_LAST, lays_out, ew_lay_out},
    {"edgewise-print-frequencies", EW_BY_NAME_ONLY, NULL, ew_print_frequencies},
};

const char *ew_pass_name(size_t index)
{
    return index < EW_LENGTH(passes) ? passes[index].name : NULL;
}

enum ew_point ew_pass_point(size_t index)
{
    return passes[index].point;
}

bool ew_pass_run(size_t index, struct ew_host *host, LLVMModuleRef module,
                 const char *const *options, size_t option_count, bool by_name)
{
    struct ew_job job = {.host = host, .module = module, .context = LLVMGetModuleContext(module)};
    int status = 0;
    for (size_t i = 0; i < option_count && status == 0; i++)
        status = ew_settings_parse(&job.settings, options[i], &job.error);
    if (status == 0 && !by_name && !passes[index].is_wanted(&job.settings))
        return false;
    if (status == 0) {
        job.builder = LLVMCreateBuilderInContext(job.context);
        status = passes[index].run(&job);
        LLVMDisposeBuilder(job.builder);
    }
    if (status != 0)
        ew_host_error(module, ew_format(&job.arena, "edgewise: %s", job.error.message));
    ew_arena_free(&job.arena);
    return true;
}
