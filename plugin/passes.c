#include "plugin/passes.h"

#include "base/os/path.h"
#include "instrument/counters/expand.h"
#include "instrument/counters/lower.h"
#include "instrument/probes/probes.h"
#include "instrument/probes/sample_blocks.h"
#include "ir/estimate.h"
#include "ir/verify.h"
#include "opt/annotate/annotate.h"
#include "opt/annotate/values.h"
#include "opt/journal.h"
#include "opt/transform/branchless.h"
#include "opt/transform/imported_tables.h"
#include "opt/transform/layout.h"
#include "opt/transform/rotate.h"
#include "opt/transform/scan.h"
#include "opt/transform/switches.h"
#include "opt/transform/threading.h"
#include "plugin/options.h"

#include <stdio.h>
#include <stdlib.h>

static enum ew_outcome (*const RUN[EW_PASS_COUNT])(struct ew_job *job) = {
#define EW_PASS(id, name, run, ...) run,
#include "pipeline/passes.def"
};

struct ew_request ew_request_at(enum ew_point point)
{
    struct ew_request request = {.step = -1};
    for (int pass = 0; pass < EW_PASS_COUNT; pass++)
        request.passes |= (unsigned)((ew_passes[pass].points & point) != 0) << pass;
    return request;
}

struct ew_request ew_request_named(const char *name)
{
    static const char prefix[] = "edgewise-";
    struct ew_request request = {.by_name = true, .step = -1};
    if (!ew_starts_with(name, prefix))
        return request;
    name += sizeof prefix - 1;
    request.passes = ew_passes_named(name);
    for (int step = 0; step < EW_STEP_COUNT; step++)
        if (strcmp(ew_step_names[step], name) == 0)
            request.step = step;
    return request;
}

static int check_order(struct ew_job *job, enum ew_pass_id pass, unsigned ran)
{
    for (int other = 0; other < EW_PASS_COUNT; other++)
        if (ran >> other & 1 && ew_passes[other].after == pass)
            return ew_fail(&job->error, "edgewise-%s must follow edgewise-%s, but ran before it",
                           ew_passes[other].name, ew_passes[pass].name);
    return 0;
}

static void print_module(const struct ew_job *job, const char *when, enum ew_pass_id pass)
{
    char *text = LLVMPrintModuleToString(job->module);
    fprintf(stderr, "; *** IR Dump %s edgewise-%s ***\n%s", when, ew_passes[pass].name, text);
    LLVMDisposeMessage(text);
}

static enum ew_outcome run_pass(struct ew_job *job, enum ew_pass_id pass)
{
    if (!ew_host_targets_elf(job->module))
        return ew_fail(&job->error,
                       "the target %s does not use ELF; build for it without a profile flag",
                       LLVMGetTarget(job->module));
    if (job->settings.print_before >> pass & 1)
        print_module(job, "Before", pass);
    job->checks = getenv(EW_CHECK_VARIABLE) != NULL;
    struct ew_invariants *before = job->checks ? ew_invariants_read(job) : NULL;

    job->builder = LLVMCreateBuilderInContext(job->context);
    enum ew_outcome outcome = RUN[pass](job);
    if (outcome != EW_FAILED && ew_journal_commit(job, &job->remarks))
        outcome = EW_CHANGED;
    LLVMDisposeBuilder(job->builder);

    if (job->settings.print_after >> pass & 1)
        print_module(job, "After", pass);
    if (before && outcome != EW_FAILED && ew_verify(job, pass, before, outcome) != 0)
        return EW_FAILED;
    return outcome;
}

bool ew_request_run(struct ew_request request, struct ew_host *host, LLVMModuleRef module,
                    const char *const *options, size_t option_count, unsigned *ran)
{
    bool changed = false, failed = false;
    for (int pass = 0; pass < EW_PASS_COUNT && !failed; pass++) {
        if (!(request.passes >> pass & 1))
            continue;
        struct ew_job job = {
            .host = host, .module = module, .context = LLVMGetModuleContext(module)};
        failed = ew_read_settings(&job, options, option_count) != 0 ||
                 (request.by_name && check_order(&job, pass, *ran) != 0);
        for (int step = 0; request.step >= 0 && step < EW_STEP_COUNT; step++)
            job.settings.disabled[step] = step != request.step && step != EW_STEP_ANNOTATION;
        if (!failed && (request.by_name || ew_settings_want(&job.settings, pass))) {
            enum ew_outcome outcome = run_pass(&job, pass);
            failed = outcome == EW_FAILED;
            if (outcome != EW_UNCHANGED)
                ew_host_forget_analyses(host, module);
            changed |= outcome != EW_UNCHANGED;
            *ran |= (unsigned)(request.by_name && outcome == EW_CHANGED) << pass;
        }
        if (failed)
            ew_host_error(module, ew_format(&job.arena, "edgewise: %s", job.error.message));
        ew_arena_free(&job.arena);
    }
    return changed;
}
