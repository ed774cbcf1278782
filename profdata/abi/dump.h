/* The contents of a dump frame, for the runtime that writes it and the tools that read it:
 *
 *     binary id, counter count, runs, how many slabs it absorbed, their nonces,
 *     then for each counter above 0: how many were skipped before it, and its value. */
#ifndef EW_PROFDATA_ABI_DUMP_H
#define EW_PROFDATA_ABI_DUMP_H

#include "base/varint.h"

struct ew_dump {
    uint64_t binary_id, counter_count, runs, absorbed_count;
    const uint8_t *absorbed, *counters, *end;
};

static inline bool ew_dump_parse(struct ew_dump *dump, const uint8_t *at, size_t size_bytes)
{
    dump->end = at + size_bytes;
    if (!ew_varint_decode(&at, dump->end, &dump->binary_id) ||
        !ew_varint_decode(&at, dump->end, &dump->counter_count) ||
        !ew_varint_decode(&at, dump->end, &dump->runs) ||
        !ew_varint_decode(&at, dump->end, &dump->absorbed_count))
        return false;
    dump->absorbed = at;
    for (uint64_t i = 0, nonce; i < dump->absorbed_count; i++)
        if (!ew_varint_decode(&at, dump->end, &nonce))
            return false;
    dump->counters = at;
    return true;
}

static inline bool ew_dump_absorbed(const struct ew_dump *dump, uint64_t nonce)
{
    const uint8_t *at = dump->absorbed;
    for (uint64_t listed; ew_varint_decode(&at, dump->counters, &listed);)
        if (listed == nonce)
            return true;
    return false;
}

struct ew_dumped_counter {
    uint64_t index, value;
};

/* Reads the counter at `*at`, whose index is at least `least_index`. False if it is malformed. */
static inline bool ew_dump_next(const struct ew_dump *dump, const uint8_t **at,
                                uint64_t least_index, struct ew_dumped_counter *counter)
{
    uint64_t skipped;
    if (!ew_varint_decode(at, dump->end, &skipped) || skipped >= dump->counter_count - least_index)
        return false;
    counter->index = least_index + skipped;
    return ew_varint_decode(at, dump->end, &counter->value);
}

/* Stores the counters above 0 in an array of `counter_count`. */
static inline bool ew_dump_unpack(const struct ew_dump *dump, uint64_t *counters)
{
    struct ew_dumped_counter counter = {.index = UINT64_MAX};
    for (const uint8_t *at = dump->counters; at != dump->end;) {
        if (!ew_dump_next(dump, &at, counter.index + 1, &counter))
            return false;
        counters[counter.index] = counter.value;
    }
    return true;
}

static inline size_t ew_dump_most_bytes(size_t counter_count, size_t absorbed_count)
{
    return (4 + absorbed_count + counter_count) * (EW_VARINT_MAX_BYTES + 1);
}

/* Encodes a dump and returns its size. Only the four integer fields of `dump` are read. */
static inline size_t ew_dump_encode(uint8_t *out, const struct ew_dump *dump,
                                    const uint64_t *absorbed, const uint64_t *counters)
{
    size_t size = ew_varint_encode(out, dump->binary_id);
    size += ew_varint_encode(out + size, dump->counter_count);
    size += ew_varint_encode(out + size, dump->runs);
    size += ew_varint_encode(out + size, dump->absorbed_count);
    for (uint64_t i = 0; i < dump->absorbed_count; i++)
        size += ew_varint_encode(out + size, absorbed[i]);
    for (uint64_t i = 0, next = 0; i < dump->counter_count; i++) {
        if (counters[i] == 0)
            continue;
        size += ew_varint_encode(out + size, i - next);
        size += ew_varint_encode(out + size, counters[i]);
        next = i + 1;
    }
    return size;
}

#endif
