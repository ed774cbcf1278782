#include "profdata/record.h"

uint32_t ew_chain_depth(const struct ew_chain *chain)
{
    uint32_t depth = 0;
    while (depth < EW_MOST_CONTEXT_DEPTH && chain->calls[depth] != 0)
        depth++;
    return depth;
}

struct ew_chain ew_chain_start(const struct ew_chain *chain, uint32_t depth)
{
    struct ew_chain start = {0};
    memcpy(start.calls, chain->calls, depth * sizeof *chain->calls);
    return start;
}

bool ew_chain_starts_with(const struct ew_chain *chain, const struct ew_chain *start)
{
    return memcmp(chain->calls, start->calls, ew_chain_depth(start) * sizeof *chain->calls) == 0;
}

int ew_compare_chains(const void *left, const void *right)
{
    const struct ew_chain *a = left, *b = right;
    for (int i = 0; i < EW_MOST_CONTEXT_DEPTH; i++)
        if (a->calls[i] != b->calls[i])
            return EW_COMPARE(a->calls[i], b->calls[i]);
    return 0;
}

void ew_chain_encode(struct ew_writer *out, const struct ew_chain *chain)
{
    uint32_t depth = ew_chain_depth(chain);
    ew_put_number(out, depth);
    ew_put_raw(out, chain->calls, depth * sizeof *chain->calls);
}

struct ew_chain ew_chain_decode(struct ew_reader *in)
{
    struct ew_chain chain = {0};
    uint32_t depth = ew_get_below(in, EW_MOST_CONTEXT_DEPTH + 1);
    ew_get_into(in, chain.calls, depth * sizeof *chain.calls);
    if (depth == 0 || ew_chain_depth(&chain) != depth)
        ew_reject(in);
    return chain;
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

struct ew_clues ew_clues_of(const struct ew_function_key *key)
{
    return (struct ew_clues){{ew_target_id(key->name, key->unit), ew_callee_id(key->name),
                              key->body_hash, key->callees_hash}};
}
