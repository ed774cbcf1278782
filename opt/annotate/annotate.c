#include "opt/annotate/annotate.h"

#include "ir/identity.h"
#include "opt/annotate/binding.h"
#include "opt/annotate/contexts.h"
#include "opt/annotate/entries.h"
#include "opt/annotate/likely_targets.h"
#include "opt/annotate/renaming.h"
#include "opt/annotate/renumbering.h"
#include "opt/annotate/values.h"
#include "opt/annotate/weights.h"
#include "opt/journal.h"
#include "opt/match/transfer.h"
#include "opt/summary.h"
#include "profdata/model/loss.h"

struct annotator {
    struct ew_job *job;
    struct ew_lookup lookup;
    struct ew_thresholds thresholds;
    struct ew_targets targets;
    struct ew_guesser guesser;
    ew_profiled_functions functions;
};

static bool has_function(void *module, const char *name)
{
    return LLVMGetNamedFunction(module, name);
}

static void match_functions(struct annotator *a)
{
    struct ew_arena *arena = &a->job->arena;
    ew_matches matches = {0};
    EW_EACH_FUNCTION (function, a->job->module) {
        if (!ew_is_profiled(function))
            continue;
        struct ew_profiled_function *profiled = EW_NEW(arena, struct ew_profiled_function, 1);
        profiled->graph = ew_ir_graph_read(arena, function);
        profiled->fingerprint = ew_fingerprint_read(arena, &profiled->graph);
        profiled->match = (struct ew_match){.function = &profiled->fingerprint.function,
                                            .cycles = &profiled->graph.cycles,
                                            .is_sole_definition =
                                                LLVMGetLinkage(function) == LLVMExternalLinkage};
        EW_PUSH(arena, a->functions, profiled);
        EW_PUSH(arena, matches, &profiled->match);
    }
    struct ew_match_scope scope = {.source_file = ew_source_file_of(arena, a->job->module),
                                   .recovers = !a->job->settings.disabled[EW_STEP_RECOVERY],
                                   .has_function = has_function,
                                   .module = a->job->module};
    if (scope.recovers)
        ew_undo_renumbering(arena, &a->lookup, scope.source_file, a->functions);
    ew_match_functions(arena, &a->lookup, &scope, matches);
    if (scope.recovers && ew_undo_renaming(arena, &a->lookup, a->job->module, a->functions))
        ew_match_functions(arena, &a->lookup, &scope, matches);
    struct ew_writer journal = {.arena = arena};
    EW_EACH (each, a->functions) {
        struct ew_profiled_function *profiled = *each;
        if (profiled->match.result == EW_RECOVERED)
            ew_guess(&a->guesser, profiled);
        ew_transfer(arena, &profiled->match);
        EW_EACH (version, profiled->match.versions)
            if (ew_record_weight(&version->record) > 0)
                ew_journal_put_match(&journal,
                                     &(struct ew_match_entry){
                                         profiled->fingerprint.function.key.name,
                                         version->record.key.name, version->record.key.unit,
                                         profiled->match.result, (uint32_t)(1000 * version->kept)});
    }
    ew_journal_commit(a->job, &journal);
}

static void annotate_instance(struct annotator *a, const struct ew_instance *instance)
{
    const struct ew_profiled_function *profiled = instance->profiled;
    const bool *disabled = a->job->settings.disabled;
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = instance->function == profiled->graph.function
                                   ? profiled->graph
                                   : ew_ir_graph_read(&arena, instance->function);

    if (!disabled[EW_STEP_PREDICTABILITY])
        ew_write_predictability(a->job, &graph, &profiled->match, instance->counts);
    ew_write_weights(a->job, &arena, &graph, instance->counts, a->thresholds);
    if (!disabled[EW_STEP_VALUES]) /* last: replaces an invoke's branch weights */
        ew_annotate_values(a->job, &arena, &a->targets, instance);
    ew_arena_free(&arena);
}

static bool is_known(const struct annotator *a, const struct ew_instance *instance)
{
    if (instance->profiled->match.result == EW_UNMATCHED)
        return instance->profiled->is_guessed;
    uint64_t any = 0;
    for (uint32_t b = 0; b < instance->profiled->graph.cfg.block_count; b++)
        any |= instance->counts.block[b];
    return any || !a->job->settings.is_partly_trained;
}

static void annotate_module(struct annotator *a)
{
    struct ew_job *job = a->job;
    ew_module_set_summary(job, &a->lookup.summary);
    a->thresholds = (struct ew_thresholds){ew_module_threshold(job, EW_HOT_CUTOFF),
                                           ew_module_threshold(job, EW_COLD_CUTOFF)};
    a->guesser = (struct ew_guesser){.job = job, .lookup = &a->lookup};
    match_functions(a);
    ew_settle_entries(&a->guesser, a->functions, a->thresholds.hot);
    if (!job->settings.disabled[EW_STEP_VALUES])
        ew_guess_targets(job, a->functions);
    a->targets = ew_targets_find(job, &a->lookup, a->functions);
    ew_instances instances = {0};
    EW_EACH (each, a->functions) {
        const struct ew_profiled_function *profiled = *each;
        if (!job->settings.disabled[EW_STEP_BINDING])
            ew_bind_hot_calls(job, profiled, a->thresholds.hot);
        EW_PUSH(&job->arena, instances,
                (struct ew_instance){.profiled = profiled,
                                     .function = profiled->graph.function,
                                     .counts = profiled->match.counts});
    }
    if (!job->settings.disabled[EW_STEP_CONTEXT])
        ew_split_contexts(job, a->functions, a->thresholds.hot, &instances);
    EW_EACH (instance, instances)
        if (is_known(a, instance))
            annotate_instance(a, instance);
}

/* Checks that inferred counts conserve flow. Recorded counts need not, since a program can be
 * killed anywhere. */
static int check_flow(const struct annotator *a)
{
    EW_EACH (each, a->functions) {
        const struct ew_match *match = &(*each)->match;
        if (match->result == EW_RECOVERED &&
            !ew_counts_obey_flow(&match->function->cfg, match->counts))
            return ew_fail(
                &a->job->error,
                "check failed after edgewise-annotate: %s: the recovered counts do not obey flow",
                match->function->key.name);
    }
    return 0;
}

enum ew_outcome ew_annotate(struct ew_job *job)
{
    if (ew_module_has_summary(job->module))
        return EW_UNCHANGED;
    if (!job->settings.profile)
        return ew_fail(&job->error, "no profile to read; name one with -edgewise=profile=PATH");
    struct annotator a = {.job = job};
    int status = ew_lookup_open(&a.lookup, job->settings.profile, &job->error);
    if (status == 0 && a.lookup.losses && !job->settings.allows_lost_counts)
        status = ew_fail(&job->error,
                         "%s: %s; code that ran would be optimized as cold, so train again, or "
                         "pass -fedgewise-allow-lost-counts",
                         job->settings.profile, ew_loss_sentence(&job->arena, a.lookup.losses));
    if (status == 0)
        annotate_module(&a);
    if (status == 0 && job->checks)
        status = check_flow(&a);
    ew_lookup_close(&a.lookup);
    return a.lookup.failed || status != 0 ? EW_FAILED : EW_CHANGED;
}
