#include "opt/transform/scan_tests.h"

/* Each instruction of a class is folded 256 times. */
enum { MOST_CLASS_INSTRUCTIONS = 64, MOST_OPERANDS = 6 };

/* An address that moves further in a trip is not that of a scan. */
enum { MOST_STRIDE = 16 };

static bool is_int(LLVMValueRef value, unsigned bits)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) == bits;
}

/* Resolves a value. A carried variable is what the trip before gave it, which sets `lags`. */
static LLVMValueRef origin_of(struct ew_trip *trip, LLVMValueRef value, bool *lags)
{
    value = ew_trip_resolve(trip, value);
    const struct ew_variable *variable = ew_trip_variable(trip, value);
    if (!variable || !variable->is_carried || *lags)
        return value;
    *lags = true;
    return variable->next;
}

static bool read_load(struct ew_trip *trip, LLVMValueRef value, bool lags, struct ew_byte *byte)
{
    *byte = (struct ew_byte){.load = value, .lags = lags};
    if (!LLVMIsALoadInst(value) || !is_int(value, 8) || ew_trip_place(trip, value) == EW_NONE ||
        !ew_trip_affine(trip, LLVMGetOperand(value, 0), &byte->address))
        return false;
    int64_t step = byte->address.step;
    byte->address.constant =
        (int64_t)((uint64_t)byte->address.constant - (lags ? (uint64_t)step : 0));
    return step != 0 && step >= -MOST_STRIDE && step <= MOST_STRIDE;
}

/* A byte, or an extension of one. */
static bool read_byte(struct ew_trip *trip, LLVMValueRef value, struct ew_byte *byte,
                      enum ew_extension *extension)
{
    bool lags = false;
    *extension = EW_NOT_EXTENDED;
    for (;; value = LLVMGetOperand(value, 0)) {
        value = origin_of(trip, value, &lags);
        if (*extension == EW_NOT_EXTENDED && (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)))
            *extension = LLVMIsAZExtInst(value) ? EW_ZERO_EXTENDED : EW_SIGN_EXTENDED;
        else if (!LLVMIsAFreezeInst(value))
            return read_load(trip, value, lags, byte);
    }
}

static bool depends_on_byte(struct ew_trip *trip, LLVMValueRef value, bool lags, unsigned *budget)
{
    struct ew_byte byte;
    value = origin_of(trip, value, &lags);
    if (*budget == 0 || ew_trip_place(trip, value) == EW_NONE || LLVMIsAPHINode(value))
        return false;
    --*budget;
    if (read_load(trip, value, lags, &byte))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (depends_on_byte(trip, LLVMGetOperand(value, (unsigned)i), lags, budget))
            return true;
    return false;
}

bool ew_trip_tests_bytes(struct ew_trip trip)
{
    EW_EACH (block, trip.blocks) {
        unsigned budget = MOST_CLASS_INSTRUCTIONS;
        if (ew_condition_of(*block) &&
            depends_on_byte(&trip, ew_condition_of(*block), false, &budget))
            return true;
    }
    return false;
}

/* An expression in one byte. Each node comes after its operands. */
struct formula {
    struct ew_byte byte;
    unsigned count, visits;
    struct node {
        LLVMValueRef value; /* a constant, an instruction, or NULL for the byte */
        unsigned operand[MOST_OPERANDS];
    } node[MOST_CLASS_INSTRUCTIONS];
};

static bool read_formula(struct ew_trip *trip, LLVMValueRef value, bool lags,
                         struct formula *formula)
{
    struct ew_byte byte;
    struct node node = {.value = origin_of(trip, value, &lags)};
    if (formula->visits++ >= MOST_CLASS_INSTRUCTIONS)
        return false;
    if (read_load(trip, node.value, lags, &byte)) {
        if (!formula->byte.load)
            formula->byte = byte;
        if (!ew_affine_is(&byte.address, &formula->byte.address, 0))
            return false;
        node.value = NULL;
    } else if (!LLVMIsAConstant(node.value)) {
        if (ew_trip_place(trip, node.value) == EW_NONE ||
            !(ew_is_arithmetic(node.value) || ew_is_plain_load(node.value)) ||
            LLVMGetNumOperands(node.value) > MOST_OPERANDS)
            return false;
        for (int i = 0; i < LLVMGetNumOperands(node.value); i++) {
            if (!read_formula(trip, LLVMGetOperand(node.value, (unsigned)i), lags, formula))
                return false;
            node.operand[i] = formula->count - 1;
        }
    }
    formula->node[formula->count++] = node;
    return true;
}

/* NULL if it is not known. Poison is a result like any other, since a select may drop it. */
static LLVMValueRef evaluate(const struct formula *formula, unsigned byte)
{
    LLVMValueRef result[MOST_CLASS_INSTRUCTIONS] = {0}, last = NULL;
    for (unsigned n = 0; n < formula->count; n++) {
        const struct node *node = &formula->node[n];
        last =
            node->value ? node->value : LLVMConstInt(LLVMTypeOf(formula->byte.load), byte, false);
        if (LLVMIsAInstruction(last)) {
            LLVMValueRef operands[MOST_OPERANDS] = {0};
            for (int i = 0; i < LLVMGetNumOperands(last); i++)
                operands[i] = result[node->operand[i]];
            last = LLVMIsAFreezeInst(last) && LLVMIsUndef(operands[0])
                       ? LLVMConstNull(LLVMTypeOf(last))
                       : ew_host_fold(last, operands);
        }
        if (!last)
            return NULL;
        result[n] = last;
    }
    return last;
}

/* The index of the successor that a switch takes. */
static unsigned find_case(LLVMValueRef terminator, LLVMValueRef condition)
{
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (ew_host_case_value(terminator, i) == condition)
            return i;
    return 0;
}

struct reader {
    struct ew_trip *trip;
    ew_tests *tests;
    uint32_t place;
    LLVMValueRef terminator;
    struct ew_literal waiver;
};

/* `wanted` is the value that keeps to the path, or NULL to ask the switch. */
static bool read_class(struct reader *r, LLVMValueRef condition, LLVMValueRef wanted)
{
    struct formula formula = {0};
    if (!read_formula(r->trip, condition, false, &formula) || !formula.byte.load)
        return false;
    struct ew_test test = {.kind = EW_IN_CLASS,
                           .place = r->place,
                           .predicate = LLVMIntEQ,
                           .waiver = r->waiver,
                           .byte[0] = formula.byte};
    for (unsigned byte = 0; byte < EW_BYTE_VALUES; byte++) {
        LLVMValueRef result = evaluate(&formula, byte);
        if (!result || !(LLVMIsAConstantInt(result) || LLVMIsUndef(result)))
            return false;
        test.class.has[byte] =
            LLVMIsAConstantInt(result) &&
            (wanted ? result == wanted
                    : ew_trip_keeps_to(r->trip, r->place, find_case(r->terminator, result)));
    }
    EW_EACH (known, *r->tests) {
        if (ew_tests_match(known, &test, 0)) {
            for (unsigned byte = 0; byte < EW_BYTE_VALUES; byte++)
                known->class.has[byte] &= test.class.has[byte];
            known->spans_blocks |= known->place != r->place;
            return true;
        }
    }
    EW_PUSH(r->trip->arena, *r->tests, test);
    return true;
}

static const struct predicate {
    LLVMIntPredicate itself, negated, swapped, as_unsigned;
    int toward; /* the sign of the steps by which the left side comes to fail it */
} PREDICATES[] = {
    {LLVMIntEQ, LLVMIntNE, LLVMIntEQ, LLVMIntEQ, 0},
    {LLVMIntNE, LLVMIntEQ, LLVMIntNE, LLVMIntNE, 0},
    {LLVMIntUGT, LLVMIntULE, LLVMIntULT, LLVMIntUGT, -1},
    {LLVMIntUGE, LLVMIntULT, LLVMIntULE, LLVMIntUGE, -1},
    {LLVMIntULT, LLVMIntUGE, LLVMIntUGT, LLVMIntULT, 1},
    {LLVMIntULE, LLVMIntUGT, LLVMIntUGE, LLVMIntULE, 1},
    {LLVMIntSGT, LLVMIntSLE, LLVMIntSLT, LLVMIntUGT, -1},
    {LLVMIntSGE, LLVMIntSLT, LLVMIntSLE, LLVMIntUGE, -1},
    {LLVMIntSLT, LLVMIntSGE, LLVMIntSGT, LLVMIntULT, 1},
    {LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntULE, 1},
};

static const struct predicate *facts_of(LLVMIntPredicate predicate)
{
    const struct predicate *row = PREDICATES;
    while (row->itself != predicate)
        row++;
    return row;
}

LLVMIntPredicate ew_negated(LLVMIntPredicate predicate)
{
    return facts_of(predicate)->negated;
}

bool ew_holds_if_equal(LLVMIntPredicate predicate)
{
    predicate = facts_of(predicate)->as_unsigned;
    return predicate == LLVMIntEQ || predicate == LLVMIntULE || predicate == LLVMIntUGE;
}

static bool classify_bound(struct ew_test *test)
{
    int64_t step = test->side[0].step;
    test->kind = step == 0 ? EW_INVARIANT : EW_BOUND;
    return step == 0 ||
           (step >= -MOST_STRIDE && step <= MOST_STRIDE &&
            (test->predicate == LLVMIntNE || facts_of(test->predicate)->toward * step > 0));
}

/* Succeeds only if whatever moves is on the left. */
static bool read_comparison(struct reader *r, LLVMValueRef left, LLVMIntPredicate predicate,
                            LLVMValueRef right)
{
    struct ew_test test = {
        .place = r->place, .predicate = predicate, .waiver = r->waiver, .operand = {left, right}};
    enum ew_extension other;
    bool has_byte = read_byte(r->trip, left, &test.byte[0], &test.extension);
    if (!has_byte && r->waiver.condition)
        return false;
    if (has_byte && test.extension == EW_ZERO_EXTENDED)
        test.predicate = facts_of(predicate)->as_unsigned;
    if (has_byte && read_byte(r->trip, right, &test.byte[1], &other) && other == test.extension)
        test.kind = EW_VERSUS_BYTE;
    else if (!ew_trip_affine(r->trip, right, &test.side[1]) || test.side[1].step != 0 ||
             !(has_byte || (ew_trip_affine(r->trip, left, &test.side[0]) && classify_bound(&test))))
        return false;
    else if (has_byte)
        test.kind = EW_VERSUS_INVARIANT;
    EW_PUSH(r->trip->arena, *r->tests, test);
    return true;
}

static bool read_condition(struct reader *r, LLVMValueRef condition, bool wanted);

/* `a && b` that is to hold, or `a || b` that is not to. */
static bool read_both(struct reader *r, LLVMValueRef condition, LLVMValueRef failing, bool wanted)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    if (opcode == (wanted ? LLVMAnd : LLVMOr))
        return read_condition(r, LLVMGetOperand(condition, 0), wanted) &&
               read_condition(r, LLVMGetOperand(condition, 1), wanted);
    for (unsigned arm = 1; opcode == LLVMSelect && arm <= 2; arm++)
        if (LLVMGetOperand(condition, 3 - arm) == failing)
            return read_condition(r, LLVMGetOperand(condition, 0), arm == 1) &&
                   read_condition(r, LLVMGetOperand(condition, arm), wanted);
    return false;
}

static bool read_waived(struct reader *r, struct ew_literal waiver, struct ew_literal test)
{
    struct ew_affine affine;
    if (r->waiver.condition || !ew_trip_can_recompute(r->trip, waiver.condition) ||
        !ew_trip_affine(r->trip, waiver.condition, &affine) || affine.step != 0)
        return false;
    r->waiver = waiver;
    bool is_read = read_condition(r, test.condition, test.value);
    r->waiver = (struct ew_literal){0};
    return is_read;
}

/* `a || b` that is to hold, or `a && b` that is not to, if one of the two is invariant. */
static bool read_either(struct reader *r, LLVMValueRef condition, LLVMValueRef truth, bool wanted)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    struct ew_literal a = {0}, b = {0};
    if (opcode == (wanted ? LLVMOr : LLVMAnd)) {
        a = (struct ew_literal){LLVMGetOperand(condition, 0), wanted};
        b = (struct ew_literal){LLVMGetOperand(condition, 1), wanted};
    }
    for (unsigned arm = 1; opcode == LLVMSelect && arm <= 2; arm++) {
        if (LLVMGetOperand(condition, arm) == truth) {
            a = (struct ew_literal){LLVMGetOperand(condition, 0), arm == 1};
            b = (struct ew_literal){LLVMGetOperand(condition, 3 - arm), wanted};
        }
    }
    return a.condition && (read_waived(r, a, b) || read_waived(r, b, a));
}

static bool read_condition(struct reader *r, LLVMValueRef condition, bool wanted)
{
    LLVMTypeRef type = LLVMTypeOf(condition);
    LLVMValueRef truth = LLVMConstInt(type, wanted, false);
    condition = ew_trip_resolve(r->trip, condition);
    if (r->trip->fuel == 0)
        return false;
    r->trip->fuel--;
    if (condition == truth || read_class(r, condition, truth))
        return true;
    if (ew_trip_place(r->trip, condition) != EW_NONE) {
        if (LLVMGetInstructionOpcode(condition) == LLVMXor &&
            LLVMGetOperand(condition, 1) == LLVMConstAllOnes(type))
            return read_condition(r, LLVMGetOperand(condition, 0), !wanted);
        if (read_both(r, condition, LLVMConstInt(type, !wanted, false), wanted) ||
            read_either(r, condition, truth, wanted))
            return true;
        if (LLVMIsAICmpInst(condition)) {
            LLVMValueRef left = LLVMGetOperand(condition, 0), right = LLVMGetOperand(condition, 1);
            LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
            predicate = wanted ? predicate : facts_of(predicate)->negated;
            return read_comparison(r, left, predicate, right) ||
                   read_comparison(r, right, facts_of(predicate)->swapped, left);
        }
    }
    return read_comparison(r, condition, wanted ? LLVMIntNE : LLVMIntEQ, LLVMConstNull(type));
}

const char *ew_read_tests(struct ew_trip *trip, ew_tests *tests)
{
    for (uint32_t place = 0; place < trip->blocks.count; place++) {
        LLVMValueRef condition = ew_condition_of(trip->blocks.at[place]);
        struct reader r = {
            trip, tests, place, LLVMGetBasicBlockTerminator(trip->blocks.at[place]), {0}};
        if (!condition || (LLVMIsASwitchInst(r.terminator)
                               ? read_class(&r, condition, NULL)
                               : read_condition(&r, condition, ew_trip_keeps_to(trip, place, 0))))
            continue;
        unsigned budget = MOST_CLASS_INSTRUCTIONS;
        return depends_on_byte(trip, condition, false, &budget)
                   ? "a test of its bytes is not a comparison or a constant class"
                   : "one of its tests is not a simple bound";
    }
    return NULL;
}

bool ew_tests_match(const struct ew_test *a, const struct ew_test *b, int64_t offset)
{
    if (a->kind != b->kind || a->predicate != b->predicate || a->extension != b->extension ||
        a->waiver.condition != b->waiver.condition || a->waiver.value != b->waiver.value)
        return false;
    for (unsigned i = 0; i < ew_test_byte_count(a); i++)
        if (!ew_affine_is(&a->byte[i].address, &b->byte[i].address, offset))
            return false;
    return a->kind == EW_IN_CLASS ||
           (LLVMTypeOf(a->operand[0]) == LLVMTypeOf(b->operand[0]) &&
            ew_affine_is(&a->side[0], &b->side[0], 0) && ew_affine_is(&a->side[1], &b->side[1], 0));
}
