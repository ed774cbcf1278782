/* One path through a loop, and how its values change if the loop takes that path again and again.
 *
 * On a path, every phi but the header's is just one of its operands. So a loop whose other paths
 * store, call or step differently can still have induction variables and invariants on this one.
 * What is said of loads holds only if the path does not write what it reads. */
#ifndef EW_OPT_TRANSFORM_TRIP_H
#define EW_OPT_TRANSFORM_TRIP_H

#include "ir/values.h"

enum ew_extension { EW_NOT_EXTENDED, EW_ZERO_EXTENDED, EW_SIGN_EXTENDED };

struct ew_term {
    LLVMValueRef value;
    enum ew_extension extension; /* of its low 32 bits */
    int64_t factor;
};

enum { EW_MOST_TERMS = 6 };

/* A sum of terms and a constant, which each trip raises by `step`. It wraps as its type does. */
struct ew_affine {
    struct ew_term term[EW_MOST_TERMS];
    unsigned count;
    int64_t constant, step;
};

/* A phi of the header. It is carried if it is not an induction variable. */
struct ew_variable {
    LLVMValueRef phi, next;
    bool is_carried;
    int64_t step;
};
typedef EW_VECTOR(struct ew_variable) ew_variables;

enum { EW_MOST_TRIPS = 64 };

/* A 32-bit value whose extension was taken to be affine. That holds for the next EW_MOST_TRIPS only
 * if `value PREDICATE limit` does now. */
struct ew_narrow_index {
    LLVMValueRef value;
    LLVMIntPredicate predicate;
    uint32_t limit;
};

typedef EW_VECTOR(LLVMBasicBlockRef) ew_blocks;

struct ew_trip {
    struct ew_arena *arena;
    ew_blocks blocks; /* the header first */
    struct ew_map kept_successors;
    ew_variables variables;
    /* What the answers so far rest on. */
    EW_VECTOR(struct ew_narrow_index) narrow_indices;
    uint32_t last_invariant_load; /* the place of its block */

    unsigned fuel; /* bounds the time; without it, every answer is no */
    unsigned phis_resolved;
};

/* The last of `blocks` leads back to the first. */
struct ew_trip ew_trip_read(struct ew_arena *arena, ew_blocks blocks);

/* The index in `blocks` of the block that defines a value, or EW_NONE. */
uint32_t ew_trip_place(const struct ew_trip *trip, LLVMValueRef value);

/* Looks through the phis that the path decides. */
LLVMValueRef ew_trip_resolve(struct ew_trip *trip, LLVMValueRef value);

/* What the last block brings to a phi of one of its successors. */
static inline LLVMValueRef ew_trip_incoming(const struct ew_trip *trip, LLVMValueRef phi)
{
    return ew_incoming_from(phi, trip->blocks.at[trip->blocks.count - 1]);
}

/* NULL unless the value is a phi of the header. */
const struct ew_variable *ew_trip_variable(const struct ew_trip *trip, LLVMValueRef value);

/* NULL if the block does not choose. */
LLVMValueRef ew_condition_of(LLVMBasicBlockRef block);

/* Whether that successor of the block at `place` was on the path when it was read. */
bool ew_trip_keeps_to(const struct ew_trip *trip, uint32_t place, unsigned successor);

bool ew_trip_has_narrow_index(const struct ew_trip *trip, struct ew_narrow_index index);

/* Whether an instruction only computes an integer or a pointer, and cannot trap. */
bool ew_is_arithmetic(LLVMValueRef instruction);

/* Of a load or store: whether it is neither volatile nor atomic, and of ordinary memory. */
bool ew_is_plain_access(LLVMValueRef access);
bool ew_is_plain_load(LLVMValueRef value);

/* Whether a value follows from the induction variables and from memory, in the same way on every
 * path that has it. */
bool ew_trip_can_recompute(struct ew_trip *trip, LLVMValueRef value);

bool ew_trip_affine(struct ew_trip *trip, LLVMValueRef value, struct ew_affine *affine);

/* Whether `b` is always `a` plus a constant. */
bool ew_affine_same_terms(const struct ew_affine *a, const struct ew_affine *b);

static inline bool ew_affine_is(const struct ew_affine *a, const struct ew_affine *b,
                                int64_t offset)
{
    return ew_affine_same_terms(a, b) &&
           (uint64_t)a->constant == (uint64_t)b->constant + (uint64_t)offset;
}

#endif
