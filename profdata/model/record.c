#include "profdata/model/record.h"

uint32_t ew_inline_stack_depth(const struct ew_inline_stack *stack)
{
    uint32_t depth = 0;
    while (depth < EW_MOST_CONTEXT_DEPTH && stack->calls[depth] != 0)
        depth++;
    return depth;
}

struct ew_inline_stack ew_inline_stack_start(const struct ew_inline_stack *stack, uint32_t depth)
{
    struct ew_inline_stack start = {0};
    memcpy(start.calls, stack->calls, depth * sizeof *stack->calls);
    return start;
}

bool ew_inline_stack_starts_with(const struct ew_inline_stack *stack,
                                 const struct ew_inline_stack *start)
{
    return memcmp(stack->calls, start->calls,
                  ew_inline_stack_depth(start) * sizeof *stack->calls) == 0;
}

int ew_compare_inline_stacks(const void *left, const void *right)
{
    const struct ew_inline_stack *a = left, *b = right;
    for (int i = 0; i < EW_MOST_CONTEXT_DEPTH; i++)
        if (a->calls[i] != b->calls[i])
            return EW_COMPARE(a->calls[i], b->calls[i]);
    return 0;
}

void ew_inline_stack_encode(struct ew_writer *out, const struct ew_inline_stack *stack)
{
    uint32_t depth = ew_inline_stack_depth(stack);
    ew_put_number(out, depth);
    ew_put_raw(out, stack->calls, depth * sizeof *stack->calls);
}

struct ew_inline_stack ew_inline_stack_decode(struct ew_reader *in)
{
    struct ew_inline_stack stack = {0};
    uint32_t depth = ew_get_below(in, EW_MOST_CONTEXT_DEPTH + 1);
    ew_get_into(in, stack.calls, depth * sizeof *stack.calls);
    if (depth == 0 || ew_inline_stack_depth(&stack) != depth)
        ew_reject(in);
    return stack;
}

void ew_add_counts(uint64_t *into, const uint64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        into[i] = ew_add_saturating(into[i], counts[i]);
}

void ew_subtract_counts(uint64_t *from, const uint64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        from[i] -= EW_MIN(from[i], counts[i]);
}

int ew_record_decode(struct ew_arena *arena, const struct ew_record *record,
                     struct ew_function *function, struct ew_error *error)
{
    if (ew_function_decode(arena, record->description, function))
        return 0;
    return ew_fail(error,
                   "the profile's description of '%s' is malformed; collect the profile again",
                   record->key.name);
}

uint64_t ew_record_weight(const struct ew_record *record)
{
    uint64_t weight = 0;
    for (uint32_t p = 0; p < record->key.probe_count; p++)
        weight = ew_add_saturating(weight, record->counts[p]);
    return weight;
}

struct ew_lookup_keys ew_lookup_keys_of(const struct ew_function_key *key)
{
    return (struct ew_lookup_keys){{ew_target_id(key->name, key->unit), ew_callee_id(key->name),
                                    key->body_hash, key->callees_hash}};
}
