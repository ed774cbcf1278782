#include "opt/annotate/likely_targets.h"

#include "base/hash.h"
#include "profdata/abi/samples.h"

/* Estimates from samples are often off by this factor, so fewer entries may explain all calls. */
enum { SLACK = 2 };

/* LLVM promotes no target with a smaller share than one in this many. */
enum { RAREST_TARGET = 20 };

struct candidate {
    const struct ew_profiled_function *function;
    uint64_t entries;
};

/* The functions and the calls that have one type and, unless it is 0, one member. */
struct group {
    EW_VECTOR(struct candidate) candidates;
    const struct ew_profiled_function *latest;
    uint64_t entries, calls;
};

struct grouper {
    struct ew_arena arena;
    struct ew_map group_of;
    EW_VECTOR(struct group) groups;
};

static uint64_t member_key(LLVMTypeRef type, uint64_t index)
{
    return ew_hash(&index, sizeof index, ew_key_of(type)) | 1;
}

/* The member that an address names, or 0. */
static uint64_t member_at(LLVMValueRef address)
{
    bool is_gep =
        LLVMIsAGetElementPtrInst(address) ||
        (LLVMIsAConstantExpr(address) && LLVMGetConstOpcode(address) == LLVMGetElementPtr);
    if (!is_gep && !LLVMIsAGlobalVariable(address))
        return 0;
    LLVMTypeRef type =
        is_gep ? LLVMGetGEPSourceElementType(address) : LLVMGlobalGetValueType(address);
    uint64_t member = 0;
    /* Indices of 0 at the end may have been folded away. */
    for (int i = 2; LLVMGetTypeKind(type) == LLVMStructTypeKind; i++) {
        LLVMValueRef given =
            is_gep && i < LLVMGetNumOperands(address) ? LLVMGetOperand(address, (unsigned)i) : NULL;
        uint64_t index = LLVMIsAConstantInt(given) ? LLVMConstIntGetZExtValue(given) : 0;
        if (index >= LLVMCountStructElementTypes(type))
            return 0;
        member = member_key(type, index);
        type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    }
    return member;
}

static struct group *group_of(struct grouper *g, LLVMTypeRef type, uint64_t member)
{
    uint32_t *index = ew_map_slot(&g->arena, &g->group_of, member_key(type, member));
    if (*index >= g->groups.count) {
        *index = (uint32_t)g->groups.count;
        EW_PUSH(&g->arena, g->groups, (struct group){0});
    }
    return &g->groups.at[*index];
}

static void join(struct grouper *g, const struct ew_profiled_function *profiled, uint64_t member)
{
    struct group *group = group_of(g, LLVMGlobalGetValueType(profiled->graph.function), member);
    uint64_t entries = profiled->match.counts.block[0];
    entries -= EW_MIN(entries, profiled->calls);
    if (group->latest != profiled && entries > 0) {
        EW_PUSH(&g->arena, group->candidates, (struct candidate){profiled, entries});
        group->entries = ew_add_saturating(group->entries, entries);
    }
    group->latest = profiled;
}

/* `value` is the function, or a choice between it and others. */
static void join_members(struct grouper *g, const struct ew_profiled_function *profiled,
                         LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user))
            join(g, profiled, member_at(LLVMGetOperand(user, 1)));
        else if (LLVMIsAFunction(value) && (LLVMIsASelectInst(user) || LLVMIsAPHINode(user)))
            join_members(g, profiled, user);
        for (int i = 0; LLVMIsAConstantStruct(user) && i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, (unsigned)i) == value)
                join(g, profiled, member_key(LLVMTypeOf(user), (uint64_t)i));
    }
}

static struct group *group_of_site(struct grouper *g, const struct ew_ir_site *site)
{
    LLVMValueRef called = LLVMGetCalledValue(site->call);
    LLVMTypeRef type = LLVMGetCalledFunctionType(site->call);
    struct group *group =
        group_of(g, type, LLVMIsALoadInst(called) ? member_at(LLVMGetOperand(called, 0)) : 0);
    return group->latest ? group : group_of(g, type, 0);
}

static void share_out(struct ew_arena *arena, const struct group *group, ew_histogram *samples)
{
    uint64_t left = EW_MAX(group->entries, group->calls / SLACK), all = left;
    EW_EACH (candidate, group->candidates) {
        if (candidate->entries < all / RAREST_TARGET)
            continue;
        const struct ew_function_key *key = ew_old_key(&candidate->function->match);
        ew_histogram_add(
            arena, samples,
            (struct ew_value_count){ew_target_id(key->name, key->unit), candidate->entries}, 1);
        left -= EW_MIN(left, candidate->entries);
    }
    if (left > 0)
        ew_histogram_add(arena, samples, (struct ew_value_count){EW_OTHER_TARGET, left}, 1);
}

struct call {
    const struct ew_ir_site *site;
    ew_histogram *samples;
    uint64_t runs;
};

void ew_guess_targets(struct ew_job *job, ew_profiled_functions functions)
{
    struct grouper g = {0};
    EW_VECTOR(struct call) calls = {0};
    EW_EACH (each, functions) {
        const struct ew_fingerprint *fingerprint = &(*each)->fingerprint;
        const struct ew_match *match = &(*each)->match;
        for (size_t s = 0; ew_is_sampled(match) && s < fingerprint->sites.count; s++)
            if (fingerprint->sites.at[s].kind == EW_CALL_SITE)
                EW_PUSH(&g.arena, calls,
                        (struct call){&fingerprint->sites.at[s], &match->samples[s],
                                      match->counts.block[fingerprint->function.sites[s].block]});
    }
    for (size_t i = 0; calls.count > 0 && i < functions.count; i++) {
        LLVMValueRef function = functions.at[i]->graph.function;
        if (ew_has_address_taken(function)) {
            join(&g, functions.at[i], 0);
            join_members(&g, functions.at[i], function);
        }
    }
    EW_EACH (call, calls) {
        struct group *group = group_of_site(&g, call->site);
        group->calls = ew_add_saturating(group->calls, call->runs);
    }
    EW_EACH (call, calls)
        share_out(&job->arena, group_of_site(&g, call->site), call->samples);
    ew_arena_free(&g.arena);
}
