/* A pool: the file in which a binary's threads count, mapped shared by every process that runs it.
 *
 *     header | slab 0 | slab 1 | ... | slab capacity - 1
 *     a slab = struct ew_slab | counters | floor | tag | marks
 *
 * One thread at a time owns a slab and adds to its counters with plain increments. The floor holds
 * what resets have discarded, so a count is `counter - floor`. The file is sparse: only the first
 * `used` slabs have been touched. The tag and the marks serve named tests: see tests.h.
 *
 * Counts never depend on who is alive: a reader adds up every slab. Ownership only decides when a
 * slab may be reused, folded into the dump, or cut off the file.
 *
 * Threads claim slabs with atomic operations alone. `flock` on the file orders the rest: it is
 * shared for starting a program and for reading, and exclusive for folding, shrinking and
 * resetting. */
#ifndef EW_PROFDATA_ABI_POOL_H
#define EW_PROFDATA_ABI_POOL_H

#include "base/bytes.h"
#include "profdata/abi/layout.h"
#include "profdata/abi/samples.h"
#include "profdata/abi/tests.h"

#include <stdatomic.h>

#define EW_POOL_MAGIC 0x4c505745U /* "EWPL" */

/* A pool's size, updated atomically as one word. A thread that claims a slab increments
 * `claims_begun` first and the header's `claims_ended` afterwards. The file does not shrink while
 * the two differ. */
union ew_pool_extent {
    uint64_t word;
    struct {
        uint64_t used : 20, capacity : 20, claims_begun : 24;
    };
};

enum { EW_MOST_SLABS = (1 << 20) - 1, EW_CLAIM_MASK = (1 << 24) - 1, EW_PARKING_PLACES = 8 };

/* The slabs that a pool keeps when it shrinks. They serve code that runs after a program's last
 * destructor, and processes not yet visible in the pool, such as the child of a raw fork that has
 * not counted anything. */
enum { EW_SPARE_SLABS = 8 };

/* A pool file of size 0 has no header and no counts. */
struct ew_pool_header {
    uint32_t magic;
    uint16_t version, has_tags; /* in format 2, a slab ends with its floor */
    uint64_t binary_id, counter_count;
    uint64_t identity; /* random; a copy of the file has the same */
    _Atomic uint64_t extent;
    _Atomic uint32_t claims_ended;
    _Atomic uint32_t losses;          /* a set of ew_loss */
    _Atomic uint32_t homeless;        /* libraries that have no pool of their own yet */
    _Atomic uint32_t resets;          /* how often `edgewise reset` has run */
    _Atomic uint64_t archive;         /* the number of the archive it is moving to, or 0 */
    _Atomic uint32_t process_numbers; /* how many have been given out */
    /* The state of the search for an idle slab. */
    _Atomic uint32_t cursor, lap_finds, grow_until;
    uint64_t reserved[6];
    /* The addresses of the mappings that unloaded libraries left behind, by process id. */
    struct {
        _Atomic uint64_t pid, address;
    } parked[EW_PARKING_PLACES];
};

/* `ew_slab.owner` is one of these, or the id of a thread. It is a robust futex: when that thread
 * ends, however it does, the kernel changes it to EW_OWNER_DIED. */
enum {
    EW_NO_OWNER = 0,
    EW_OWNER_FOLDS = 0x3ffffffe,     /* held by the process with the exclusive file lock */
    EW_OWNER_UNWATCHED = 0x3fffffff, /* a thread whose exit the kernel will not mark */
    EW_OWNER_DIED = 0x40000000,
};

struct ew_slab {
    _Atomic uint32_t owner;
    /* The last owner's process, the first slab of that process, and the process that began its run.
     */
    _Atomic uint32_t process, leader, run;
    uint32_t tag; /* see runtime/linux/robust.h */
    /* Whether the counters, the floor, and the marks have disk space. Until then they must not be
     * accessed, and the first two are all zeros. While a slab has a tag, it is not folded and only
     * its test takes it. */
    _Atomic uint8_t has_counters, has_tag, has_floor, has_marks;
    uint64_t robust_links[2];
    _Atomic uint64_t thread; /* the last owner's thread pointer */
    _Atomic uint64_t runs;
    _Atomic uint64_t fold; /* if the dump lists this nonce, it already includes these counts */
};

_Static_assert(sizeof(struct ew_pool_header) == 256 && sizeof(struct ew_slab) == 64, "the format");

/* A whole number of cache line pairs, since processors fetch lines two at a time. */
static inline size_t ew_slab_bytes_in(size_t counter_count, bool has_tags)
{
    return (sizeof(struct ew_slab) + has_tags * sizeof(struct ew_test_tag) +
            (2 + has_tags) * counter_count * sizeof(uint64_t) + 127) &
           ~(size_t)127;
}

static inline size_t ew_slab_bytes(size_t counter_count)
{
    return ew_slab_bytes_in(counter_count, true);
}

/* The size of a pool of this many slabs, and so the offset of the slab with this index. */
static inline size_t ew_pool_bytes(size_t counter_count, size_t slab_count)
{
    return sizeof(struct ew_pool_header) + slab_count * ew_slab_bytes(counter_count);
}

/* The same for a pool of any format. */
static inline size_t ew_pool_offset(const struct ew_pool_header *pool, size_t slab_count)
{
    return sizeof *pool + slab_count * ew_slab_bytes_in(pool->counter_count, pool->has_tags);
}

/* For a pool that is mapped in one piece. */
static inline struct ew_slab *ew_pool_slab(const struct ew_pool_header *pool, size_t index)
{
    return (struct ew_slab *)((char *)pool + ew_pool_offset(pool, index));
}

static inline union ew_pool_extent ew_extent_of(const struct ew_pool_header *pool)
{
    return (union ew_pool_extent){pool->extent};
}

static inline bool ew_has_open_claims(const struct ew_pool_header *pool,
                                      union ew_pool_extent extent)
{
    return extent.claims_begun != (pool->claims_ended & EW_CLAIM_MASK);
}

static inline unsigned ew_pool_losses(const struct ew_pool_header *pool)
{
    return pool->losses | (pool->homeless > 0 ? EW_LOST_LIBRARY : 0);
}

static inline volatile uint64_t *ew_slab_counters(const struct ew_slab *slab)
{
    return (volatile uint64_t *)(slab + 1);
}

static inline volatile uint64_t *ew_slab_floor(const struct ew_slab *slab, size_t counter_count)
{
    return ew_slab_counters(slab) + counter_count;
}

static inline struct ew_test_tag *ew_slab_tag(const struct ew_slab *slab, size_t counter_count)
{
    return (struct ew_test_tag *)(ew_slab_floor(slab, counter_count) + counter_count);
}

static inline uint64_t *ew_slab_marks(const struct ew_slab *slab, size_t counter_count)
{
    return (uint64_t *)ew_slab_floor(slab, counter_count) + counter_count +
           sizeof(struct ew_test_tag) / sizeof(uint64_t);
}

/* Sets the marks to the counters, and writes no page where they are equal. */
static inline void ew_slab_mark(const struct ew_slab *slab, size_t counter_count)
{
    const volatile uint64_t *counters = ew_slab_counters(slab);
    uint64_t *marks = ew_slab_marks(slab, counter_count);
    for (size_t group = 0; group < counter_count; group += EW_GROUP_COUNTERS)
        if (ew_group_differs(counters + group, marks + group))
            for (size_t i = group; i < group + EW_GROUP_COUNTERS; i++)
                marks[i] = counters[i];
}

/* How many 64-bit words after the slab's header have disk space. */
static inline size_t ew_slab_words(const struct ew_slab *slab, size_t counter_count)
{
    return (slab->has_floor ? 2 : slab->has_counters ? 1 : 0) * counter_count;
}

static inline bool ew_is_idle(uint32_t owner)
{
    return owner == EW_NO_OWNER || owner & EW_OWNER_DIED;
}

static inline bool ew_is_live(uint32_t owner)
{
    return !ew_is_idle(owner) && owner != EW_OWNER_FOLDS;
}

/* A counter minus its floor, or 0 if that is negative. Sample slots have no floor. */
static inline uint64_t ew_above_floor(uint64_t counter, uint64_t floor)
{
    return !ew_is_count(counter) ? counter : counter > floor ? counter - floor : 0;
}

/* Adds one word of a slab to a sum of slabs. */
static inline void ew_add_counter(uint64_t *sums, size_t index, uint64_t value)
{
    if (ew_is_slot(index, value))
        ew_group_add(sums + index - index % EW_GROUP_COUNTERS, ew_slot_value(value),
                     ew_slot_samples(value));
    else if (value && ew_is_count(value))
        sums[index] = ew_add_saturating(sums[index], value);
}

/* Takes ownership of a slab that is idle or was left by an interrupted fold. The caller must hold
 * the exclusive lock. */
static inline bool ew_slab_hold(struct ew_slab *slab)
{
    uint32_t owner = slab->owner;
    return !ew_is_live(owner) &&
           atomic_compare_exchange_strong(&slab->owner, &owner, EW_OWNER_FOLDS);
}

/* Empties a held slab. */
static inline void ew_slab_empty(struct ew_slab *slab, size_t counter_count)
{
    volatile uint64_t *words = ew_slab_counters(slab);
    slab->has_tag = slab->has_marks = false;
    for (size_t i = 0, count = ew_slab_words(slab, counter_count); i < count; i++)
        if (words[i])
            words[i] = 0;
    slab->has_counters = slab->has_floor = false;
    slab->process = slab->run = 0;
    slab->runs = 0;
    slab->fold = 0; /* cleared last: until then, readers skip the slab */
}

#endif
