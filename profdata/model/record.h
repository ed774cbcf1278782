/* What a profile knows of one function. Everything in a record only adds, saturating. */
#ifndef EW_PROFDATA_MODEL_RECORD_H
#define EW_PROFDATA_MODEL_RECORD_H

#include "base/error.h"
#include "profdata/model/function.h"
#include "profdata/model/histogram.h"

/* Callers further out than this seldom change how a function branches. */
enum { EW_MOST_CONTEXT_DEPTH = 6 };

/* The calls through which a copy of a function was inlined, innermost first, each as its
 * ew_call_id. Unused places are 0. */
struct ew_inline_stack {
    uint32_t calls[EW_MOST_CONTEXT_DEPTH];
};

/* The part of a function's counts that was made in one such copy. */
struct ew_context {
    struct ew_inline_stack stack;
    uint64_t *counts; /* by probe */
};

struct ew_details {
    EW_VECTOR(struct ew_context) contexts;
    /* Windows of the outcomes of watched branches (profdata/abi/samples.h). A value is a probe
     * under the branch times EW_MISS_LEVELS, plus the window's level. */
    ew_histogram windows;
};

struct ew_record {
    struct ew_function_key key;
    struct ew_bytes description;
    /* These stay where they are when the record moves. */
    uint64_t *counts;      /* by probe, over all contexts */
    ew_histogram *samples; /* by site */
    struct ew_details *details;
};

uint32_t ew_inline_stack_depth(const struct ew_inline_stack *stack);
struct ew_inline_stack ew_inline_stack_start(const struct ew_inline_stack *stack, uint32_t depth);
bool ew_inline_stack_starts_with(const struct ew_inline_stack *stack,
                                 const struct ew_inline_stack *start);

/* Orders chains, or structs that start with one, so that those with a common start are together. */
int ew_compare_inline_stacks(const void *left, const void *right);

void ew_inline_stack_encode(struct ew_writer *out, const struct ew_inline_stack *stack);
struct ew_inline_stack ew_inline_stack_decode(struct ew_reader *in);

void ew_add_counts(uint64_t *into, const uint64_t *counts, size_t count);
/* Stops at 0. */
void ew_subtract_counts(uint64_t *from, const uint64_t *counts, size_t count);

int ew_record_decode(struct ew_arena *arena, const struct ew_record *record,
                     struct ew_function *function, struct ew_error *error);

/* The sum of a record's probe counts. */
uint64_t ew_record_weight(const struct ew_record *record);

/* Numbers by which a function can be found when its name is not known: by an indirect call to it,
 * by a direct one, by its body, and by what it calls. Those that it lacks are 0. */
struct ew_lookup_keys {
    uint32_t at[4];
};
struct ew_lookup_keys ew_lookup_keys_of(const struct ew_function_key *key);

#endif
