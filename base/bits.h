/* Sets of dense ids, one bit for each. */
#ifndef EW_BASE_BITS_H
#define EW_BASE_BITS_H

#include "base/arena.h"
#include "base/hash.h"

struct ew_bits {
    uint64_t *words;
    size_t word_count;
};

static inline size_t ew_words_for(size_t id_count)
{
    return (id_count + 63) / 64;
}

static inline struct ew_bits ew_bits_new(struct ew_arena *arena, size_t id_count)
{
    return (struct ew_bits){EW_NEW(arena, uint64_t, ew_words_for(id_count)),
                            ew_words_for(id_count)};
}

static inline void ew_bits_add(struct ew_bits bits, size_t id)
{
    bits.words[id / 64] |= (uint64_t)1 << id % 64;
}

static inline bool ew_bits_have(struct ew_bits bits, size_t id)
{
    return bits.words[id / 64] >> id % 64 & 1;
}

static inline void ew_bits_join(struct ew_bits into, struct ew_bits from)
{
    for (size_t w = 0; w < into.word_count; w++)
        into.words[w] |= from.words[w];
}

static inline struct ew_bits ew_bits_copy(struct ew_arena *arena, struct ew_bits bits)
{
    struct ew_bits copy = {EW_NEW(arena, uint64_t, bits.word_count), bits.word_count};
    ew_bits_join(copy, bits);
    return copy;
}

/* Adds all ids below `count`. */
static inline void ew_bits_fill(struct ew_bits bits, size_t count)
{
    for (size_t id = 0; id < count; id++)
        ew_bits_add(bits, id);
}

static inline size_t ew_bits_count(struct ew_bits bits)
{
    size_t count = 0;
    for (size_t w = 0; w < bits.word_count; w++)
        count += bits.words[w] ? (size_t)__builtin_popcountll(bits.words[w]) : 0;
    return count;
}

/* Stands for the set in a map. */
static inline uint64_t ew_bits_key(struct ew_bits bits)
{
    return ew_hash(bits.words, bits.word_count * sizeof *bits.words, 0);
}

/* The first member from `id` on, or EW_NONE. */
static inline uint32_t ew_bits_next(struct ew_bits bits, size_t id)
{
    for (; id / 64 < bits.word_count; id = (id | 63) + 1)
        if (bits.words[id / 64] >> id % 64)
            return (uint32_t)id + (uint32_t)__builtin_ctzll(bits.words[id / 64] >> id % 64);
    return EW_NONE;
}

#define EW_EACH_BIT(id, bits)                                                                      \
    for (uint32_t id = ew_bits_next(bits, 0); (id) != EW_NONE; (id) = ew_bits_next(bits, (id) + 1))

#endif
