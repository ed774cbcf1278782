#include "instrument/counters/lower.h"

#include "cfg/counters.h"
#include "instrument/counters/increments.h"
#include "instrument/emit/access.h"
#include "instrument/emit/value_profile.h"
#include "instrument/probes/probes.h"
#include "pipeline/target.h"
#include "profdata/abi/layout.h"

#include "instrument/counters/branch_patterns.h"
#include "instrument/probes/inline_stacks.h"
#include "instrument/probes/numbering.h"

/* The passes that probes blocked in a register loop. They are rerun here because the pipeline does
 * not run them again before the vectorizer. */
static const char TIDY_LOOPS[] = "sroa<modify-cfg>,simplifycfg,instcombine<no-verify-fixpoint>,"
                                 "loop-mssa(licm<allowspeculation>),"
                                 "loop(loop-idiom,indvars,loop-deletion)";

struct lowering {
    struct ew_job *job;
    LLVMValueRef probe;
    enum ew_counting_rule rule;
    struct ew_returning returning;
    struct ew_notes_writer notes;
    struct ew_numbering numbering;
    ew_values to_tidy;
};

static int by_probe(const void *left, const void *right)
{
    const struct ew_probe_credit *a = left, *b = right;
    return a->probe != b->probe ? EW_COMPARE(a->probe, b->probe) : EW_COMPARE(a->value, b->value);
}

static uint32_t probe_id(const struct lowering *l, LLVMValueRef call)
{
    LLVMValueRef id = LLVMGetOperand(call, 0);
    return LLVMIsAConstantInt(id) && LLVMConstIntGetZExtValue(id) < l->numbering.function_probes
               ? (uint32_t)LLVMConstIntGetZExtValue(id)
               : EW_NONE;
}

static void credit_copy(struct ew_arena *arena, struct lowering *l,
                        struct ew_expressions *expressions, LLVMValueRef call, uint32_t value)
{
    struct ew_inline_stack stack = ew_stack_of_probe(l->job, arena, call);
    ew_numbering_credit(&l->numbering, arena, expressions,
                        (struct ew_probe_credit){value, probe_id(l, call)}, &stack);
}

static struct ew_expressions write_expressions(struct ew_arena *arena, struct lowering *l,
                                               const struct ew_counter_graph *counter_graph,
                                               const struct ew_counters *counters)
{
    struct ew_expressions expressions = {0};
    uint32_t *value = ew_new_ids(arena, counter_graph->arcs.cfg.edge_count);
    for (uint32_t arc = 0; arc < counter_graph->arcs.cfg.edge_count; arc++)
        if (counters->counted[arc])
            value[arc] = expressions.counter_count++;
    /* An arc without a value has no outgoing flow, so it can never run. */
    ew_flow_terms terms = {0};
    EW_EACH (step, counters->plan) {
        size_t first = expressions.terms.count;
        ew_flow_list_terms(arena, &counter_graph->arcs.cfg, *step, &terms);
        EW_EACH (term, terms)
            if (value[term->edge] != EW_NONE)
                EW_PUSH(arena, expressions.terms,
                        (struct ew_expression_term){value[term->edge], term->subtracted, false});
        if (expressions.terms.count == first + 1 && !expressions.terms.at[first].subtracted) {
            value[step->edge] = expressions.terms.at[--expressions.terms.count].value;
        } else if (expressions.terms.count > first) {
            expressions.terms.at[expressions.terms.count - 1].ends_step = true;
            value[step->edge] = expressions.counter_count + expressions.step_count++;
        }
    }
    EW_EACH (copy, counter_graph->probes)
        if (copy->arc != EW_NONE && value[copy->arc] != EW_NONE)
            credit_copy(arena, l, &expressions, copy->call, value[copy->arc]);
    EW_SORT(expressions.credits, by_probe);
    return expressions;
}

static void lower_function(struct lowering *l, LLVMValueRef function)
{
    struct ew_arena arena = {0};
    struct ew_ir_graph graph = ew_ir_graph_read(&arena, function);
    struct ew_counter_graph counter_graph =
        ew_counter_graph_build(&arena, &graph, &l->returning, l->probe);
    bool *wanted = EW_NEW(&arena, bool, counter_graph.arcs.cfg.edge_count);
    EW_EACH (copy, counter_graph.probes)
        if (copy->arc != EW_NONE)
            wanted[copy->arc] = true;
    struct ew_counters counters = ew_counters_choose(&arena, &counter_graph.arcs.cfg,
                                                     counter_graph.arcs.cost.at, wanted, l->rule);
    struct ew_expressions expressions = write_expressions(&arena, l, &counter_graph, &counters);

    uint32_t *counter = ew_new_ids(&arena, counter_graph.arcs.cfg.edge_count);
    for (uint32_t arc = 0, next = l->notes.counter_count; arc < counter_graph.arcs.cfg.edge_count;
         arc++)
        if (counters.counted[arc])
            counter[arc] = next++;
    ew_pattern_sites pattern_sites = {0};
    if (l->rule == EW_ANY_TREE)
        pattern_sites = ew_pattern_sites_find(l->job, &arena, &graph, &counter_graph);
    ew_mark_increments(l->job, &arena, &graph, &counter_graph, counter);
    EW_EACH (pattern_site, pattern_sites)
        ew_mark_pattern_site(l->job, pattern_site->branch, pattern_site->probe);
    if (counter_graph.bodies.count > 0)
        EW_PUSH(&l->job->arena, l->to_tidy, function);
    EW_EACH (copy, counter_graph.probes)
        LLVMInstructionEraseFromParent(copy->call);
    if (expressions.counter_count > 0)
        ew_notes_add_expressions(&l->notes, &expressions);
    ew_arena_free(&arena);
}

static LLVMValueRef add_private(struct ew_job *job, const char *name, LLVMValueRef value,
                                const char *section)
{
    LLVMValueRef global = LLVMAddGlobal(job->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, 1);
    if (section)
        LLVMSetSection(global, section);
    ew_host_exempt_from_sanitizers(global);
    return global;
}

/* Emits a `struct ew_module` for the runtime. */
static void emit_module_record(struct lowering *l)
{
    struct ew_job *job = l->job;
    uint64_t checksum;
    struct ew_bytes notes = ew_notes_finish(&l->notes, &checksum);
    const char *directory = job->settings.directory;
    LLVMValueRef fields[] = {
        add_private(
            job, "__edgewise_notes",
            LLVMConstStringInContext2(job->context, (const char *)notes.data, notes.size, true),
            EW_NOTES_SECTION),
        ew_int(job, 64, checksum),
        ew_int(job, 32, notes.size),
        ew_int(job, 32, l->notes.counter_count),
        ew_module_position(job),
        directory ? add_private(job, "__edgewise_directory",
                                LLVMConstStringInContext2(job->context, directory,
                                                          strlen(directory), false),
                                NULL)
                  : LLVMConstNull(LLVMPointerTypeInContext(job->context, 0))};
    LLVMValueRef record =
        add_private(job, "__edgewise_module",
                    LLVMConstStructInContext(job->context, fields, EW_LENGTH(fields), false),
                    EW_MODULES_SECTION);
    LLVMSetGlobalConstant(record, false); /* same section flags with and without -fPIC */
    LLVMSetAlignment(record, _Alignof(struct ew_module));
    ew_host_keep_global(record);
}

static void begin_notes(struct lowering *l, ew_blobs descriptions)
{
    l->notes = ew_notes_begin(&l->job->arena);
    l->numbering = (struct ew_numbering){.arena = &l->job->arena, .notes = &l->notes};
    EW_EACH (description, descriptions)
        l->rule = ew_numbering_add_function(&l->numbering, *description) == EW_TRAINING
                      ? EW_ANY_TREE
                      : EW_LOWER_BOUNDS;
}

/* Collects the functions that contain probes. Fails if a pass has altered a probe call. */
static int find_hosts(struct lowering *l, struct ew_map *hosts)
{
    for (LLVMUseRef use = l->probe ? LLVMGetFirstUse(l->probe) : NULL; use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMGetUser(use);
        if (!LLVMIsACallInst(call) || probe_id(l, call) == EW_NONE)
            return ew_fail(&l->job->error, "a pass merged two probes, so counts would be wrong; "
                                           "remove unusual -mllvm flags and pass plugins");
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
        ew_map_mark(&l->job->arena, hosts, ew_key_of(function));
    }
    return 0;
}

enum ew_outcome ew_lower_probes(struct ew_job *job)
{
    struct lowering l = {.job = job, .probe = ew_probe_function(job->module)};
    begin_notes(&l, ew_take_descriptions(job));
    if (l.notes.function_count == 0)
        return EW_UNCHANGED;
    if (ew_check_target(LLVMGetTarget(job->module), &job->error) != 0)
        return EW_FAILED;
    struct ew_map hosts = {0};
    if (find_hosts(&l, &hosts) != 0)
        return EW_FAILED;

    l.returning = ew_returning_find(job);
    EW_EACH_FUNCTION (function, job->module)
        if (ew_map_has(&hosts, ew_key_of(function)))
            lower_function(&l, function);
    if (l.probe)
        LLVMDeleteFunction(l.probe);
    if (l.rule == EW_ANY_TREE) {
        ew_stacks_remove(job);
        ew_assign_groups(job, &l.notes);
    }
    emit_module_record(&l);
    EW_EACH (function, l.to_tidy)
        ew_host_run_function_passes(job->host, *function, TIDY_LOOPS);
    return EW_CHANGED;
}
