/* Value samples in a slab: the targets of indirect calls, the sizes of memory operations, and the
 * predictability of branches.
 *
 * Each site has a group of counters, aligned to its size. The low 16 bits of the first are a
 * countdown, which generated code decrements; when it wraps, the runtime takes a sample and reloads
 * it. The others are slots, each holding a value and its number of samples. A slot has its top bit
 * set, which no count reaches, so that a fold can merge slots without the notes. */
#ifndef EW_PROFDATA_ABI_SAMPLES_H
#define EW_PROFDATA_ABI_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EW_GROUP_COUNTERS = 8 };

static inline size_t ew_whole_groups(size_t counters)
{
    return (counters + EW_GROUP_COUNTERS - 1) / EW_GROUP_COUNTERS * EW_GROUP_COUNTERS;
}

/* A function that may be called indirectly is preceded by a multiple of EW_PREFIX_BYTES, which end
 * in this number and then its id. Unless it asks for more alignment, they are on its own page. */
#define EW_PREFIX_MAGIC 0x9e5d37ceU
enum { EW_PREFIX_BYTES = 16, EW_PREFIX_ALIGNMENT = 32 };

/* The values recorded for a call target without a prefix, and for all sizes from 129 up. */
enum { EW_OTHER_TARGET = 0, EW_LARGE_SIZE = 129 };

/* A sample of a branch is a window of consecutive outcomes. Its value is a level, from 0 for
 * outcomes that follow a pattern up to EW_MISS_LEVELS - 1 for coin tosses. */
enum { EW_WINDOW_OUTCOMES = 46, EW_MISS_LEVELS = 7, EW_MISSES_FOR_A_LEVEL = 3 };

static inline double ew_level_miss_rate(uint64_t level)
{
    return level == 0 ? 0 : ((double)level + 0.3) * EW_MISSES_FOR_A_LEVEL / EW_WINDOW_OUTCOMES;
}

static inline bool ew_is_count(uint64_t counter)
{
    return counter >> 63 == 0;
}

static inline bool ew_is_slot(size_t index, uint64_t counter)
{
    return !ew_is_count(counter) && index % EW_GROUP_COUNTERS != 0;
}

static inline uint32_t ew_slot_value(uint64_t slot)
{
    return (uint32_t)(slot >> 32) & INT32_MAX;
}

static inline uint32_t ew_slot_samples(uint64_t slot)
{
    return (uint32_t)slot;
}

/* Adds samples of a value to a group. If all slots are taken, the new samples and those of the
 * rarest value cancel out, so that frequent values survive (Misra and Gries, 1982). */
static inline void ew_group_add(uint64_t *group, uint32_t value, uint32_t samples)
{
    uint64_t *rarest = &group[1], name = (uint64_t)(value | 1U << 31) << 32;
    for (int i = 1; i < EW_GROUP_COUNTERS; i++) {
        if (group[i] >> 32 == name >> 32) {
            group[i] += samples < ~ew_slot_samples(group[i]) ? samples : ~ew_slot_samples(group[i]);
            return;
        }
        if (ew_slot_samples(group[i]) < ew_slot_samples(*rarest))
            rarest = &group[i];
    }
    uint32_t held = ew_slot_samples(*rarest);
    *rarest = held > samples ? *rarest - samples : name | (samples - held);
}

#endif
