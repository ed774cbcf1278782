#include "opt/annotate.h"

#include "ir/identity.h"
#include "opt/binding.h"
#include "opt/contexts.h"
#include "opt/journal.h"
#include "opt/summary.h"
#include "opt/transfer.h"
#include "opt/values.h"
#include "opt/weights.h"
#include "profdata/loss.h"

struct annotator {
    struct ew_job *job;
    struct ew_lookup lookup;
    struct ew_thresholds thresholds;
    struct ew_targets targets;
    ew_subjects subjects;
};

static void match_subjects(struct annotator *a)
{
    struct ew_arena *arena = &a->job->arena;
    EW_EACH_FUNCTION (function, a->job->module) {
        if (!ew_is_profiled(function))
            continue;
        struct ew_subject *subject = EW_NEW(arena, struct ew_subject, 1);
        subject->graph = ew_ir_graph_read(arena, function);
        subject->outline = ew_outline_read(arena, &subject->graph);
        EW_PUSH(arena, a->subjects, subject);
    }
    ew_match_subjects(a->job, &a->lookup, a->subjects);
    struct ew_writer journal = {.arena = arena};
    EW_EACH (each, a->subjects) {
        struct ew_subject *subject = *each;
        ew_transfer(arena, subject);
        EW_EACH (version, subject->match.versions)
            if (ew_record_weight(&version->record) > 0)
                ew_journal_put_match(&journal,
                                     &(struct ew_match_entry){
                                         subject->outline.function.key.name,
                                         version->record.key.name, version->record.key.unit,
                                         subject->match.result, (uint32_t)(1000 * version->kept)});
    }
    ew_journal_commit(a->job, &journal);
}

static void annotate_instance(struct annotator *a, const struct ew_instance *instance)
{
    const struct ew_subject *subject = instance->subject;
    const bool *disabled = a->job->settings.disabled;
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = instance->function == subject->graph.function
                                   ? subject->graph
                                   : ew_ir_graph_read(&arena, instance->function);

    if (!disabled[EW_STEP_PREDICTABILITY])
        ew_write_predictability(a->job, &graph, &subject->match, instance->counts);
    ew_write_weights(a->job, &arena, &graph, instance->counts, a->thresholds);
    if (!disabled[EW_STEP_VALUES]) /* on an invoke, they take the place of its weights */
        ew_annotate_values(a->job, &arena, &a->targets, instance);
    ew_arena_free(&arena);
}

static void annotate_module(struct annotator *a)
{
    struct ew_job *job = a->job;
    ew_module_set_summary(job, &a->lookup.summary);
    a->thresholds = (struct ew_thresholds){ew_module_threshold(job, EW_HOT_CUTOFF),
                                           ew_module_threshold(job, EW_COLD_CUTOFF)};
    match_subjects(a);
    a->targets = ew_targets_find(job, &a->lookup, a->subjects);
    ew_instances instances = {0};
    EW_EACH (each, a->subjects) {
        const struct ew_subject *subject = *each;
        if (!job->settings.disabled[EW_STEP_BINDING])
            ew_bind_hot_calls(job, subject, a->thresholds.hot);
        EW_PUSH(&job->arena, instances,
                (struct ew_instance){.subject = subject,
                                     .function = subject->graph.function,
                                     .counts = subject->match.counts});
    }
    if (!job->settings.disabled[EW_STEP_CONTEXT])
        ew_split_contexts(job, a->subjects, a->thresholds.hot, &instances);
    EW_EACH (instance, instances)
        if (instance->subject->match.result != EW_UNMATCHED)
            annotate_instance(a, instance);
}

int ew_annotate(struct ew_job *job)
{
    if (!job->settings.profile)
        return ew_fail(&job->error, "no profile to read; name one with -edgewise=profile=PATH");
    if (ew_module_has_summary(job->module))
        return 0;
    struct annotator a = {.job = job};
    int status = ew_lookup_open(&a.lookup, job->settings.profile, &job->error);
    if (status == 0 && a.lookup.losses && !job->settings.allows_lost_counts)
        status = ew_fail(&job->error,
                         "%s: %s; code that ran would be optimized as cold, so train again, or "
                         "pass -fedgewise-allow-lost-counts",
                         job->settings.profile, ew_loss_sentence(&job->arena, a.lookup.losses));
    if (status == 0)
        annotate_module(&a);
    ew_lookup_close(&a.lookup);
    return a.lookup.failed ? -1 : status;
}
