/* What must hold for a loop to take one path: tests of the bytes that it steps over, and bounds.
 *
 * A condition that depends on one byte and on constants alone is evaluated for all 256 values. So
 * it does not matter whether a class is written with comparisons, a switch, a bit mask or a
 * constant table. */
#ifndef EW_OPT_TRANSFORM_SCAN_TESTS_H
#define EW_OPT_TRANSFORM_SCAN_TESTS_H

#include "opt/transform/byte_class.h"
#include "opt/transform/trip.h"

/* A byte whose address steps. If it lags, `load` read it on the trip before. */
struct ew_byte {
    LLVMValueRef load;
    struct ew_affine address;
    bool lags;
};

enum ew_test_kind {
    EW_IN_CLASS,         /* byte[0] is in `class` */
    EW_VERSUS_BYTE,      /* byte[0] PREDICATE byte[1] */
    EW_VERSUS_INVARIANT, /* byte[0] PREDICATE operand[1], if that is a byte with `extension` */
    EW_BOUND,            /* operand[0] PREDICATE operand[1]; the first moves toward the second */
    EW_INVARIANT,        /* operand[0] PREDICATE operand[1], and neither moves */
};

/* That a condition has a value. */
struct ew_literal {
    LLVMValueRef condition;
    bool value;
};

struct ew_test {
    enum ew_test_kind kind;
    uint32_t place;    /* of the block that branches on it */
    bool spans_blocks; /* later blocks narrow its class */
    LLVMIntPredicate predicate;
    struct ew_byte byte[2];
    struct ew_byte_class class;
    struct ew_literal waiver; /* if it has a condition: an invariant that makes all bytes pass */
    enum ew_extension extension;
    LLVMValueRef operand[2];
    struct ew_affine side[2]; /* of the operands */
};
typedef EW_VECTOR(struct ew_test) ew_tests;

static inline unsigned ew_test_byte_count(const struct ew_test *test)
{
    return test->kind == EW_VERSUS_BYTE ? 2 : test->kind != EW_BOUND && test->kind != EW_INVARIANT;
}

LLVMIntPredicate ew_negated(LLVMIntPredicate predicate);
bool ew_holds_if_equal(LLVMIntPredicate predicate);

/* Whether any branch of the path depends on a byte whose address steps. */
bool ew_trip_tests_bytes(struct ew_trip trip);

/* Appends the tests in the path's order. Returns NULL, or what cannot be expressed. */
const char *ew_read_tests(struct ew_trip *trip, ew_tests *tests);

/* Whether `a` is `b` with its bytes `offset` further on. Classes are not compared. */
bool ew_tests_match(const struct ew_test *a, const struct ew_test *b, int64_t offset);

#endif
