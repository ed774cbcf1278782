#include "opt/annotate/values.h"

#include "ir/identity.h"
#include "opt/journal.h"
#include "profdata/abi/samples.h"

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
                                  ew_profiled_functions functions)
{
    struct ew_targets targets = {.elsewhere =
                                     job->settings.stage == EW_BEFORE_LINK ? lookup : NULL};
    EW_EACH_FUNCTION (function, job->module) {
        add_target(job, &targets, ew_name_of(function), ew_unit_of(&job->arena, function),
                   function);
        /* Fix its profile id now: other modules use its current name, which LTO may change. */
        if (targets.elsewhere && ew_has_local_linkage(function) && ew_has_address_taken(function))
            ew_host_profile_id(function);
    }
    EW_EACH (profiled, functions)
        if ((*profiled)->match.result != EW_UNMATCHED)
            add_target(job, &targets, ew_old_key(&(*profiled)->match)->name,
                       ew_old_key(&(*profiled)->match)->unit, (*profiled)->graph.function);
    return targets;
}

/* A call target's id in LLVM's value profiles; 0 if this module cannot call it directly. */
static uint64_t profile_id(struct ew_job *job, const struct ew_targets *targets, uint64_t id)
{
    uint32_t target = ew_map_get(&targets->by_id, id);
    if (target < targets->functions.count)
        return ew_host_profile_id(targets->functions.at[target]);
    if (!targets->elsewhere || id == EW_OTHER_TARGET)
        return 0;
    ew_records records = ew_lookup_by_key(&job->arena, targets->elsewhere, (uint32_t)id);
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
    const struct ew_value_count *samples = histogram->at;
    size_t sample_count = histogram->count;
    double total = 0;
    for (size_t i = 0; i < sample_count; i++)
        total += (double)samples[i].count;
    executions = EW_MIN(executions, INT64_MAX);
    LLVMMetadataRef operands[3 + 2 * MOST_VALUES] = {
        ew_metadata_string(job, "VP"),
        LLVMValueAsMetadata(ew_int(job, 32, ew_value_kinds[site.kind].llvm_kind)),
        LLVMValueAsMetadata(ew_int(job, 64, executions))};
    size_t used = 3;
    for (size_t i = 0; i < sample_count && used < EW_LENGTH(operands); i++) {
        uint64_t value = samples[i].value,
                 count = (uint64_t)((double)executions * ((double)samples[i].count / total));
        if (ew_value_kinds[site.kind].is_function && (value = profile_id(job, targets, value)) == 0)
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
    const struct ew_profiled_function *profiled = instance->profiled;
    if (profiled->fingerprint.sites.count == 0)
        return;
    ew_ir_sites sites = ew_ir_sites_find(arena, instance->function);
    for (size_t s = 0; s < sites.count; s++)
        annotate_site(job, targets, sites.at[s],
                      instance->counts.block[profiled->fingerprint.function.sites[s].block],
                      &profiled->match.samples[s]);
}

/* A site with a value profile, and its block before LLVM's pass split that. */
struct watched_site {
    LLVMValueRef call;
    LLVMBasicBlockRef block;
};
typedef EW_VECTOR(struct watched_site) watched_sites;

static void watch_sites(struct ew_job *job, LLVMValueRef function, enum ew_site_kind kind,
                        watched_sites *watched)
{
    unsigned prof = ew_metadata_kind(job->context, "prof");
    struct ew_arena arena = {0};
    ew_ir_sites sites = ew_ir_sites_find(&arena, function);
    EW_EACH (site, sites)
        if (site->kind == kind && LLVMGetMetadata(site->call, prof))
            EW_PUSH(&job->arena, *watched,
                    (struct watched_site){site->call, LLVMGetInstructionParent(site->call)});
    ew_arena_free(&arena);
}

/* LLVM leaves the site itself behind the tests for its common values. Returns the test that leads
 * to `block`, or NULL if there is no more. */
static LLVMValueRef guard_of(const struct watched_site *site, LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return block != site->block && use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static void remark_on_promotions(struct ew_job *job, const struct watched_site *site)
{
    for (LLVMValueRef guard = site->call;
         (guard = guard_of(site, LLVMGetInstructionParent(guard)));) {
        if (!LLVMIsABranchInst(guard) || !LLVMIsConditional(guard))
            continue;
        EW_EACH_INSTRUCTION (call, LLVMGetSuccessor(guard, 0))
            if (ew_is_call(call) && ew_callee_of(call))
                ew_remark(job, site->call,
                          ew_format(&job->arena, "indirect call made direct when its target is %s",
                                    ew_name_of(ew_callee_of(call))));
    }
}

enum ew_outcome ew_promote_calls(struct ew_job *job)
{
    watched_sites watched = {0};
    EW_EACH_FUNCTION (function, job->module)
        watch_sites(job, function, EW_CALL_SITE, &watched);
    if (!ew_host_run_module_passes(job->host, job->module,
                                   "require<profile-summary>,pgo-icall-prom"))
        return EW_UNCHANGED;
    EW_EACH (site, watched)
        remark_on_promotions(job, site);
    return EW_CHANGED;
}

static void remark_on_sizes(struct ew_job *job, const struct watched_site *site)
{
    LLVMValueRef guard = guard_of(site, LLVMGetInstructionParent(site->call));
    for (unsigned i = 1; LLVMIsASwitchInst(guard) && i < LLVMGetNumSuccessors(guard); i++)
        EW_EACH_INSTRUCTION (call, LLVMGetSuccessor(guard, i))
            if (ew_is_call(call))
                ew_remark(job, site->call,
                          ew_format(&job->arena,
                                    "copy, fill or comparison has code of its own for %llu bytes",
                                    LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2))));
}

enum ew_outcome ew_specialize_sizes(struct ew_job *job)
{
    bool changed = false;
    EW_EACH_FUNCTION (function, job->module) {
        watched_sites watched = {0};
        watch_sites(job, function, EW_SIZE_SITE, &watched);
        if (watched.count == 0 ||
            !ew_host_run_function_passes(job->host, function, "pgo-memop-opt"))
            continue;
        changed = true;
        EW_EACH (site, watched)
            remark_on_sizes(job, site);
    }
    return changed ? EW_CHANGED : EW_UNCHANGED;
}
