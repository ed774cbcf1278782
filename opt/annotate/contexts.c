#include "opt/annotate/contexts.h"

#include "base/hash.h"
#include "opt/journal.h"
#include "opt/match/transfer.h"

#include <inttypes.h>
#include <llvm-c/Comdat.h>
#include <math.h>

/* A context gets a copy only if that corrects at least this many branch outcomes for each entry to
 * the function. */
static const double LEAST_DIFFERENCE = 0.1;

/* Copies may grow a module by ALWAYS_ROOM_BLOCKS blocks plus this share of its blocks. */
static const double MOST_GROWTH = 0.25;
enum { ALWAYS_ROOM_BLOCKS = 1000 };

struct call {
    uint32_t caller, index; /* a profiled function's index, and which of its calls */
    uint32_t callee;
};

struct candidate {
    uint32_t profiled;
    struct ew_inline_stack stack;
    double gain; /* how many branch outcomes a copy would correct */
};

struct splitter {
    struct ew_job *job;
    struct ew_arena *arena;
    ew_profiled_functions functions;
    uint64_t hot_count;
    uint32_t **call_ids; /* by profiled function and call */
    EW_VECTOR(struct call) calls;
    struct ew_map call_of_id, profiled_of_function, instance_of;
    EW_VECTOR(struct candidate) candidates;
    ew_instances *instances;
};

static bool may_be_copied(const struct ew_profiled_function *profiled)
{
    LLVMValueRef function = profiled->graph.function;
    for (uint32_t b = 0; b < profiled->graph.cfg.block_count; b++)
        if (ew_host_has_address_taken(profiled->graph.block[b]))
            return false;
    return profiled->match.result != EW_UNMATCHED && !ew_host_is_interposable(function) &&
           !ew_attribute_get(function, EW_NO_INLINE) &&
           !ew_attribute_get(function, EW_UNSPLIT_COROUTINE);
}

static void list_calls(struct splitter *s)
{
    for (uint32_t i = 0; i < s->functions.count; i++)
        if (may_be_copied(s->functions.at[i]))
            *ew_map_slot(s->arena, &s->profiled_of_function,
                         ew_key_of(s->functions.at[i]->graph.function)) = i;
    s->call_ids = EW_NEW(s->arena, uint32_t *, s->functions.count);
    for (uint32_t i = 0; i < s->functions.count; i++) {
        const struct ew_fingerprint *fingerprint = &s->functions.at[i]->fingerprint;
        s->call_ids[i] = ew_fingerprint_call_ids(s->arena, &fingerprint->function,
                                                 ew_old_key(&s->functions.at[i]->match));
        for (uint32_t c = 0;
             s->functions.at[i]->match.result != EW_UNMATCHED && c < fingerprint->calls.count;
             c++) {
            LLVMValueRef call = fingerprint->calls.at[c];
            uint32_t callee = ew_map_get(&s->profiled_of_function, ew_key_of(ew_callee_of(call)));
            if (callee == EW_NONE || callee == i || ew_attribute_get(call, EW_NO_INLINE))
                continue;
            *ew_map_slot(s->arena, &s->call_of_id, s->call_ids[i][c]) = (uint32_t)s->calls.count;
            EW_PUSH(s->arena, s->calls, (struct call){i, c, callee});
        }
    }
}

/* The call with this id, if it is in the module and leads to `callee`. */
static const struct call *find_call(const struct splitter *s, uint32_t id, uint32_t callee)
{
    uint32_t index = ew_map_get(&s->call_of_id, id);
    return index < s->calls.count && s->calls.at[index].callee == callee ? &s->calls.at[index]
                                                                         : NULL;
}

static double misdirected_runs(const struct ew_cfg *cfg, struct ew_graph_counts own,
                               struct ew_graph_counts assumed)
{
    double runs = 0;
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        uint32_t b = cfg->edge[e].src;
        if (ew_out_degree(cfg, b) > 1 && assumed.block[b] > 0)
            runs += fabs((double)own.edge[e] - (double)own.block[b] * (double)assumed.edge[e] /
                                                   (double)assumed.block[b]) /
                    2;
    }
    return runs;
}

static uint64_t largest_count(const struct ew_context *context, uint32_t probe_count)
{
    uint64_t largest = 0;
    for (uint32_t p = 0; p < probe_count; p++)
        largest = EW_MAX(largest, context->counts[p]);
    return largest;
}

/* Collects the contexts of a function that deserve a copy. Those from `first` to `end` share their
 * innermost `depth` calls, the last of which is made by `caller`. Without a copy of their own they
 * would be compiled with the counts `assumed`. */
static void search(struct splitter *s, uint32_t function_id, const struct ew_context *first,
                   const struct ew_context *end, uint32_t depth, uint32_t caller,
                   struct ew_graph_counts assumed)
{
    const struct ew_match *match = &s->functions.at[function_id]->match;
    for (const struct ew_context *next = first; depth < EW_MOST_CONTEXT_DEPTH && first < end;
         first = next) {
        uint64_t heat = 0;
        for (; next < end && next->stack.calls[depth] == first->stack.calls[depth]; next++)
            heat = ew_add_saturating(
                heat, largest_count(next, match->versions.at[0].record.key.probe_count));
        const struct call *call = find_call(s, first->stack.calls[depth], caller);
        if (!call || heat < s->hot_count)
            continue;
        struct candidate candidate = {.profiled = function_id,
                                      .stack = ew_inline_stack_start(&first->stack, depth + 1)};
        struct ew_graph_counts own = ew_transfer_context(s->arena, match, &candidate.stack);
        candidate.gain = misdirected_runs(&s->functions.at[function_id]->graph.cfg, own, assumed);
        bool differs =
            candidate.gain >= LEAST_DIFFERENCE * (double)EW_MAX(own.block[0], s->hot_count);
        if (differs)
            EW_PUSH(s->arena, s->candidates, candidate);
        search(s, function_id, first, next, depth + 1, call->caller, differs ? own : assumed);
    }
}

static int greatest_gain_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->gain != b->gain           ? EW_COMPARE(b->gain, a->gain)
           : a->profiled != b->profiled ? EW_COMPARE(a->profiled, b->profiled)
                                        : ew_compare_inline_stacks(&a->stack, &b->stack);
}

static uint64_t instance_key(uint32_t function_id, const struct ew_inline_stack *stack)
{
    return ew_hash(stack, sizeof *stack, function_id);
}

/* The instance for the longest prefix of `stack`, of at most `depth` calls, that has one. */
static uint32_t nearest_instance(const struct splitter *s, uint32_t function_id,
                                 const struct ew_inline_stack *stack, uint32_t depth)
{
    for (; depth > 0; depth--) {
        struct ew_inline_stack start = ew_inline_stack_start(stack, depth);
        uint32_t found = ew_map_get(&s->instance_of, instance_key(function_id, &start));
        if (found != EW_NONE)
            return found;
    }
    return function_id;
}

/* A function without branches records no contexts, and runs as often as it is called. */
static struct ew_graph_counts counts_from_call(struct splitter *s, const struct call *call,
                                               const struct ew_instance *caller)
{
    const struct ew_profiled_function *callee = s->functions.at[call->callee];
    LLVMBasicBlockRef block =
        LLVMGetInstructionParent(caller->profiled->fingerprint.calls.at[call->index]);
    uint64_t calls = caller->counts.block[ew_ir_block_id(&caller->profiled->graph, block)];
    return ew_scale_counts(s->arena, &callee->graph.cfg, callee->match.counts, calls);
}

/* Finds or creates the instance for `stack`, and those of its callers. `*room` is the remaining
 * growth budget, in blocks. */
static uint32_t add_instance(struct splitter *s, uint32_t function_id,
                             const struct ew_inline_stack *stack, double *room)
{
    uint32_t known = stack->calls[0] ? ew_map_get(&s->instance_of, instance_key(function_id, stack))
                                     : function_id;
    if (known != EW_NONE)
        return known;
    const struct call *call = find_call(s, stack->calls[0], function_id);
    struct ew_inline_stack outer = {0};
    memcpy(outer.calls, stack->calls + 1, sizeof outer.calls - sizeof *outer.calls);
    uint32_t caller = add_instance(s, call->caller, &outer, room);

    struct ew_instance instance = {.profiled = s->functions.at[function_id], .stack = *stack};
    instance.counts = ew_transfer_context(s->arena, &instance.profiled->match, stack);
    if (instance.counts.block[0] == 0)
        instance.counts = counts_from_call(s, call, &s->instances->at[caller]);
    *room -= instance.profiled->graph.cfg.block_count;
    *ew_map_slot(s->arena, &s->instance_of, instance_key(function_id, stack)) =
        (uint32_t)s->instances->count;
    EW_PUSH(s->arena, *s->instances, instance);
    return (uint32_t)s->instances->count - 1;
}

static uint32_t profiled_of(const struct splitter *s, const struct ew_instance *instance)
{
    return ew_map_get(&s->profiled_of_function, ew_key_of(instance->profiled->graph.function));
}

/* Subtracts each copy's counts from the instance with the next shorter inline stack, which still
 * includes them. Shorter stacks go first, so that a copy is subtracted before it loses counts to
 * deeper copies. */
static void leave_remainders(struct splitter *s)
{
    for (uint32_t depth = 1; depth <= EW_MOST_CONTEXT_DEPTH; depth++) {
        EW_EACH (instance, *s->instances) {
            if (ew_inline_stack_depth(&instance->stack) != depth)
                continue;
            const struct ew_cfg *cfg = &instance->profiled->graph.cfg;
            struct ew_graph_counts outer =
                s->instances
                    ->at[nearest_instance(s, profiled_of(s, instance), &instance->stack, depth - 1)]
                    .counts;
            ew_subtract_counts(outer.block, instance->counts.block, cfg->block_count);
            ew_subtract_counts(outer.edge, instance->counts.edge, cfg->edge_count);
        }
    }
}

static void copy_function(struct splitter *s, struct ew_instance *instance)
{
    LLVMValueRef copy = instance->function =
        ew_host_clone_function(instance->profiled->graph.function);
    const char *name =
        ew_format(s->arena, "%s.context", instance->profiled->fingerprint.function.key.name);
    LLVMSetValueName2(copy, name, strlen(name));
    LLVMSetLinkage(copy, LLVMInternalLinkage);
    LLVMSetVisibility(copy, LLVMDefaultVisibility);
    LLVMSetComdat(copy, NULL);
    LLVMSetUnnamedAddress(copy, LLVMGlobalUnnamedAddr);
}

static void redirect(struct splitter *s, LLVMValueRef call, const struct ew_instance *callee)
{
    LLVMValueRef original = callee->profiled->graph.function;
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee->function);
    if (callee->function != original)
        ew_remark(s->job, call,
                  ew_format(s->arena,
                            "call of %s goes to a copy with the counts of its own %" PRIu64
                            " entries",
                            ew_name_of(original), callee->counts.block[0]));
}

static void redirect_calls(struct splitter *s, const struct ew_instance *instance,
                           uint32_t function_id)
{
    struct ew_arena arena = {0};
    ew_values calls = instance->profiled->fingerprint.calls;
    if (instance->function != instance->profiled->graph.function) {
        struct ew_ir_graph graph = ew_ir_graph_read(&arena, instance->function);
        calls = ew_fingerprint_read(&arena, &graph).calls;
    }
    struct ew_inline_stack stack;
    memcpy(stack.calls + 1, instance->stack.calls, sizeof stack.calls - sizeof *stack.calls);
    for (size_t c = 0; c < calls.count; c++) {
        uint32_t callee =
            ew_map_get(&s->profiled_of_function, ew_key_of(ew_callee_of(calls.at[c])));
        stack.calls[0] = s->call_ids[function_id][c];
        if (callee != EW_NONE)
            redirect(s, calls.at[c],
                     &s->instances
                          ->at[nearest_instance(s, callee, &stack, ew_inline_stack_depth(&stack))]);
    }
    ew_arena_free(&arena);
}

void ew_split_contexts(struct ew_job *job, ew_profiled_functions functions, uint64_t hot_count,
                       ew_instances *instances)
{
    struct splitter s = {.job = job,
                         .arena = &job->arena,
                         .functions = functions,
                         .hot_count = hot_count,
                         .instances = instances};
    list_calls(&s);
    double room = ALWAYS_ROOM_BLOCKS;
    for (uint32_t i = 0; i < functions.count; i++) {
        const struct ew_match *match = &functions.at[i]->match;
        room += MOST_GROWTH * functions.at[i]->graph.cfg.block_count;
        const struct ew_details *details =
            match->versions.count ? match->versions.at[0].record.details : NULL;
        if (details && details->contexts.count > 0)
            search(&s, i, details->contexts.at, details->contexts.at + details->contexts.count, 0,
                   i, match->counts);
    }
    EW_SORT(s.candidates, greatest_gain_first);
    for (size_t i = 0; i < s.candidates.count && room > 0; i++)
        add_instance(&s, s.candidates.at[i].profiled, &s.candidates.at[i].stack, &room);
    leave_remainders(&s);
    for (size_t i = functions.count; i < instances->count; i++)
        copy_function(&s, &instances->at[i]);
    for (uint32_t i = 0; instances->count > functions.count && i < instances->count; i++)
        redirect_calls(&s, &instances->at[i],
                       i < functions.count ? i : profiled_of(&s, &instances->at[i]));
}
