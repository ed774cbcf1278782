/* The profile data of one function. All of it is merged by saturating addition. */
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

/* The share of a function's counts that came from copies inlined through `stack`. */
struct ew_context {
    struct ew_inline_stack stack;
    uint64_t *counts; /* by probe */
};

struct ew_details {
    EW_VECTOR(struct ew_context) contexts;
    /* The samples of the function's pattern sites (profdata/abi/samples.h). A value is probe *
     * EW_MISS_LEVELS + level, where the probe is in one of the branch's arms. */
    ew_histogram windows;
};

struct ew_record {
    struct ew_function_key key;
    struct ew_bytes description;
    /* These point into the arena, so copies of a record share them. */
    uint64_t *counts;      /* by probe, over all contexts */
    ew_histogram *samples; /* by site */
    struct ew_details *details;
    const char *origin; /* see `struct ew_origins`; nearly always NULL */
};

uint32_t ew_inline_stack_depth(const struct ew_inline_stack *stack);
struct ew_inline_stack ew_inline_stack_start(const struct ew_inline_stack *stack, uint32_t depth);
bool ew_inline_stack_starts_with(const struct ew_inline_stack *stack,
                                 const struct ew_inline_stack *start);

/* Orders inline stacks, or structs that start with one, so that those with a common prefix are
 * adjacent. */
int ew_compare_inline_stacks(const void *left, const void *right);

void ew_inline_stack_encode(struct ew_writer *out, const struct ew_inline_stack *stack);
struct ew_inline_stack ew_inline_stack_decode(struct ew_reader *in);

void ew_add_counts(uint64_t *into, const uint64_t *counts, size_t count);
/* Clamps at 0. */
void ew_subtract_counts(uint64_t *from, const uint64_t *counts, size_t count);

int ew_record_decode(struct ew_arena *arena, const struct ew_record *record,
                     struct ew_function *function, struct ew_error *error);

/* The sum of a record's probe counts. */
uint64_t ew_record_weight(const struct ew_record *record);

/* The keys that find a function whose name is not known: its target id, its callee id, its body
 * hash and its callees hash. A key that the function lacks is 0. */
struct ew_lookup_keys {
    uint32_t at[4];
};
struct ew_lookup_keys ew_lookup_keys_of(const struct ew_function_key *key);

#endif
