#include "ir/fingerprint.h"

#include "ir/identity.h"

/* Smaller functions look too much alike to be recognized under another name. */
enum { LEAST_TELLING_BLOCKS = 3, LEAST_TELLING_CALLS = 2 };

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

struct fingerprinter {
    struct ew_arena *arena;
    struct ew_fingerprint *fingerprint;
    struct ew_map is_route; /* by alloca: 1 if it is a cleanup destination slot, else 0 */
};

static bool only_routes(LLVMValueRef variable)
{
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMUseRef next = LLVMIsALoadInst(user) ? LLVMGetFirstUse(user) : NULL;
        if (LLVMIsAStoreInst(user) ? !LLVMIsAConstantInt(LLVMGetOperand(user, 0))
                                   : !next || !LLVMIsASwitchInst(LLVMGetUser(next)))
            return false;
    }
    return true;
}

/* Whether the instruction stores to, or switches on, clang's cleanup destination slot, which
 * records where to continue after a scope's cleanups. These are left out of the hash, because plain
 * local variables need cleanups only in optimized builds. */
static bool routes_cleanup(struct fingerprinter *f, LLVMValueRef instruction)
{
    if (LLVMIsASwitchInst(instruction))
        instruction = LLVMIsALoadInst(LLVMGetOperand(instruction, 0));
    else if (!LLVMIsAStoreInst(instruction))
        return false;
    LLVMValueRef variable =
        instruction ? LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) != NULL) : NULL;
    if (!LLVMIsAAllocaInst(variable))
        return false;
    uint32_t *known = ew_map_slot(f->arena, &f->is_route, ew_key_of(variable));
    if (*known == EW_NONE)
        *known = only_routes(variable);
    return *known;
}

/* Whether an instruction goes into its block's hash. Loads and casts are implied by their users.
 * The other excluded instructions exist only at some optimization levels, or do no work. */
static bool is_telling(LLVMValueRef instruction)
{
    if (LLVMIsABranchInst(instruction))
        return LLVMIsConditional(instruction);
    if (LLVMIsACallInst(instruction) && ew_calls_intrinsic(instruction))
        return ew_calls_named(instruction, "llvm.mem") ||
               ew_calls_named(instruction, "llvm.fmuladd");
    if (LLVMIsAICmpInst(instruction))
        return !ew_calls_named(LLVMGetOperand(instruction, 0), "llvm.expect");
    return !LLVMIsAAllocaInst(instruction) && !LLVMIsALoadInst(instruction) &&
           !LLVMIsACastInst(instruction) && !LLVMIsAPHINode(instruction);
}

static uint64_t hash_operand(LLVMValueRef operand)
{
    if (LLVMIsAConstantInt(operand))
        return LLVMGetIntTypeWidth(LLVMTypeOf(operand)) <= 64
                   ? (uint64_t)LLVMConstIntGetSExtValue(operand) + 1
                   : 1;
    if (!LLVMIsAGlobalVariable(operand))
        return 0;
    if (LLVMGetLinkage(operand) != LLVMPrivateLinkage)
        return ew_string_key(ew_name_of(operand));
    /* A string literal's name is only a serial number within the file, so use its length. */
    LLVMValueRef text = LLVMGetInitializer(operand);
    size_t length = 0;
    if (text && LLVMIsAConstantDataSequential(text) && LLVMIsConstantString(text))
        LLVMGetAsString(text, &length);
    return length;
}

static uint64_t hash_instruction(uint64_t hash, LLVMValueRef instruction)
{
    hash = mix(hash, LLVMGetInstructionOpcode(instruction));
    if (LLVMIsAICmpInst(instruction))
        hash = mix(hash, LLVMGetICmpPredicate(instruction));
    int operands = LLVMIsASwitchInst(instruction) ? 0 : LLVMGetNumOperands(instruction);
    for (int i = 0; i < operands; i++)
        hash = mix(hash, hash_operand(LLVMGetOperand(instruction, (unsigned)i)));
    return hash;
}

static struct ew_anchor read_anchor(struct fingerprinter *f, LLVMBasicBlockRef block)
{
    struct ew_arena *arena = f->arena;
    struct ew_fingerprint *fingerprint = f->fingerprint;
    ew_ids *callees = &fingerprint->function.callees;
    struct ew_anchor anchor = {.first_callee = (uint32_t)callees->count};
    uint64_t hash = 0;
    EW_EACH_INSTRUCTION (instruction, block) {
        if (!is_telling(instruction) || routes_cleanup(f, instruction))
            continue;
        hash = hash_instruction(hash, instruction);
        if (ew_is_call(instruction) && ew_callee_of(instruction) &&
            !ew_calls_intrinsic(instruction)) {
            EW_PUSH(arena, *callees, ew_callee_id(ew_name_of(ew_callee_of(instruction))));
            EW_PUSH(arena, fingerprint->calls, instruction);
            anchor.callee_count++;
        }
    }
    anchor.body = hash == 0 ? 0 : (uint16_t)(hash % UINT16_MAX + 1);
    return anchor;
}

struct ew_fingerprint ew_fingerprint_read(struct ew_arena *arena, const struct ew_ir_graph *graph)
{
    const struct ew_cfg *cfg = &graph->cfg;
    struct ew_fingerprint fingerprint = {
        .function = {.key = {.name = ew_name_of(graph->function),
                             .unit = ew_unit_of(arena, graph->function),
                             .graph_hash = ew_graph_hash(arena, cfg)},
                     .cfg = *cfg},
        .sites = ew_ir_sites_find(arena, graph->function)};
    struct ew_function *function = &fingerprint.function;
    struct fingerprinter fingerprinter = {.arena = arena, .fingerprint = &fingerprint};
    function->anchors = EW_NEW(arena, struct ew_anchor, cfg->block_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        function->anchors[b] = read_anchor(&fingerprinter, graph->block[b]);
        if (cfg->block_count >= LEAST_TELLING_BLOCKS)
            function->key.body_hash += (uint32_t)mix(0, function->anchors[b].body);
    }
    if (function->callees.count >= LEAST_TELLING_CALLS)
        EW_EACH (callee, function->callees)
            function->key.callees_hash += (uint32_t)mix(0, *callee);

    function->key.site_count = (uint32_t)fingerprint.sites.count;
    function->sites = EW_NEW(arena, struct ew_site, fingerprint.sites.count);
    for (size_t s = 0; s < fingerprint.sites.count; s++)
        function->sites[s] = (struct ew_site){
            .kind = fingerprint.sites.at[s].kind,
            .block = ew_ir_block_id(graph, LLVMGetInstructionParent(fingerprint.sites.at[s].call))};
    return fingerprint;
}

uint32_t *ew_fingerprint_call_ids(struct ew_arena *arena, const struct ew_function *function,
                                  const struct ew_function_key *key)
{
    uint32_t *ids = EW_NEW(arena, uint32_t, function->callees.count);
    uint32_t caller = ew_target_id(key->name, key->unit);
    struct ew_map earlier = {0};
    for (size_t i = 0; i < function->callees.count; i++) {
        uint32_t callee = function->callees.at[i];
        ids[i] = ew_call_id(caller, callee, ++*ew_map_slot(arena, &earlier, callee));
    }
    return ids;
}
