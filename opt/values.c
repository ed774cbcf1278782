#include "opt/values.h"

#include "ir/identity.h"
#include "profdata/samples.h"

/* LLVM acts on at most three values of a site. */
enum { MOST_VALUES = 4 };

static void add_target(struct ew_job *job, struct ew_targets *targets, const char *name,
                       const char *unit, LLVMValueRef function)
{
    *ew_map_slot(&job->arena, &targets->by_id, ew_target_id(name, unit)) =
        (uint32_t)targets->functions.count;
    EW_PUSH(&job->arena, targets->functions, function);
}

struct ew_targets ew_targets_find(struct ew_job *job, struct ew_lookup *lookup,
                                  ew_subjects subjects)
{
    struct ew_targets targets = {.elsewhere =
                                     job->settings.stage == EW_BEFORE_LINK ? lookup : NULL};
    EW_EACH_FUNCTION (function, job->module) {
        add_target(job, &targets, ew_name_of(function), ew_unit_of(&job->arena, function),
                   function);
        /* Another module may know it by its present name, which the link can change. */
        if (targets.elsewhere && ew_has_local_linkage(function) && ew_has_address_taken(function))
            ew_host_profile_id(function);
    }
    EW_EACH (subject, subjects)
        add_target(job, &targets, ew_old_key(*subject)->name, ew_old_key(*subject)->unit,
                   (*subject)->graph.function);
    return targets;
}

/* What LLVM's value profiles know a target by; 0 if it cannot be called directly from here. */
static uint64_t profile_id(struct ew_job *job, const struct ew_targets *targets, uint64_t id)
{
    uint32_t target = ew_map_get(&targets->by_id, id);
    if (target < targets->functions.count)
        return ew_host_profile_id(targets->functions.at[target]);
    if (!targets->elsewhere || id == EW_OTHER_TARGET)
        return 0;
    ew_records records = ew_lookup_clue(&job->arena, targets->elsewhere, (uint32_t)id);
    EW_EACH (record, records) {
        const char *name = record->key.name, *unit = record->key.unit;
        if (ew_target_id(name, unit) == id)
            return ew_host_profile_id_of_name(*unit ? ew_format(&job->arena, "%s;%s", unit, name)
                                                    : name);
    }
    return 0;
}

/* The samples give the shares, and the count of the site's block gives the scale. */
static void annotate_site(struct ew_job *job, const struct ew_targets *targets,
                          struct ew_ir_site site, uint64_t executions, ew_histogram *histogram)
{
    ew_histogram_keep_commonest(histogram, SIZE_MAX);
    const struct ew_bar *samples = histogram->at;
    size_t sample_count = histogram->count;
    double total = 0;
    for (size_t i = 0; i < sample_count; i++)
        total += (double)samples[i].count;
    executions = EW_MIN(executions, INT64_MAX);
    LLVMMetadataRef operands[3 + 2 * MOST_VALUES] = {
        ew_metadata_string(job, "VP"),
        LLVMValueAsMetadata(ew_int(job, 32, site.kind == EW_SIZE_SITE)),
        LLVMValueAsMetadata(ew_int(job, 64, executions))};
    size_t used = 3;
    for (size_t i = 0; i < sample_count && used < EW_LENGTH(operands); i++) {
        uint64_t value = samples[i].value,
                 count = (uint64_t)((double)executions * ((double)samples[i].count / total));
        if (site.kind == EW_CALL_SITE && (value = profile_id(job, targets, value)) == 0)
            continue;
        count = EW_MIN(count, executions);
        operands[used++] = LLVMValueAsMetadata(ew_int(job, 64, value));
        operands[used++] = LLVMValueAsMetadata(ew_int(job, 64, count));
    }
    if (used > 3 && executions > 0)
        ew_set_metadata(job, site.call, "prof", LLVMMDNodeInContext2(job->context, operands, used));
}

void ew_annotate_values(struct ew_job *job, struct ew_arena *arena,
                        const struct ew_targets *targets, const struct ew_instance *instance)
{
    const struct ew_subject *subject = instance->subject;
    if (subject->outline.sites.count == 0)
        return;
    ew_ir_sites sites = ew_ir_sites_find(arena, instance->function);
    for (size_t s = 0; s < sites.count; s++)
        annotate_site(job, targets, sites.at[s],
                      instance->counts.block[subject->outline.function.sites[s].block],
                      &subject->match.samples[s]);
}

int ew_promote_calls(struct ew_job *job)
{
    ew_host_run_module_passes(job->host, job->module, "require<profile-summary>,pgo-icall-prom");
    return 0;
}

int ew_specialize_sizes(struct ew_job *job)
{
    unsigned prof = ew_metadata_kind(job->context, "prof");
    EW_EACH_FUNCTION (function, job->module) {
        struct ew_arena arena = {0};
        ew_ir_sites sites = ew_ir_sites_find(&arena, function);
        bool any = false;
        EW_EACH (site, sites)
            any |= site->kind == EW_SIZE_SITE && LLVMGetMetadata(site->call, prof);
        ew_arena_free(&arena);
        if (any)
            ew_host_run_function_passes(job->host, function, "pgo-memop-opt");
    }
    return 0;
}
