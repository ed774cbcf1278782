#include "runtime/core/baseline.h"

#include "runtime/core/binary.h"
#include "runtime/core/sandbox.h"
#include "runtime/linux/memory.h"

bool ew_next_own_slab(struct ew_pool *pool, uint32_t process, struct ew_own_slab *own)
{
    for (; own->index < ew_extent_of(pool->header).used; own->index++) {
        own->slab = ew_pool_peek(pool, own->index);
        if (!own->slab || own->slab->process != process)
            continue;
        own->baseline = ew_pool_baseline(pool, own->index);
        if (own->baseline->process == process)
            return true;
    }
    return false;
}

/* Pages of the baseline stay untouched where the slab has only zeros. */
void ew_baseline_take(struct ew_pool *pool, uint32_t index)
{
    const struct ew_slab *slab = ew_pool_peek(pool, index);
    struct ew_baseline *baseline = ew_pool_baseline(pool, index);
    const volatile uint64_t *counters = ew_slab_counters(slab);
    bool has_counters = slab->has_counters, was_dirty = baseline->is_dirty;
    baseline->resets = pool->header->resets;
    baseline->is_dirty = has_counters;
    for (size_t i = 0, count = has_counters || was_dirty ? ew_binary.counter_count : 0; i < count;
         i++) {
        uint64_t value = has_counters ? counters[i] : 0;
        if (value || (was_dirty && baseline->counters[i]))
            baseline->counters[i] = value;
    }
}

/* `edgewise reset` has put the floor above the baseline. */
uint64_t ew_baseline_at(const struct ew_pool *pool, struct ew_own_slab own, size_t counter)
{
    if (own.baseline->resets == pool->header->resets)
        return own.baseline->counters[counter];
    return own.slab->has_floor ? ew_slab_floor(own.slab, ew_binary.counter_count)[counter] : 0;
}

bool ew_baseline_discard(const struct ew_pool *pool, struct ew_own_slab own)
{
    size_t count = ew_binary.counter_count;
    volatile uint64_t *counters = ew_slab_counters(own.slab),
                      *floor = ew_slab_floor(own.slab, count);
    if (!own.slab->has_floor && !ew_is_sandboxed && !ew_sys_reserve(floor, count * sizeof *floor))
        return false;
    own.slab->has_floor = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t now = counters[i], before = ew_baseline_at(pool, own, i);
        if (!ew_is_count(now))
            counters[i] = now = before; /* a sample that slips in does no harm */
        else if (now > before)
            floor[i] += now - before;
        if (own.baseline->counters[i] != now)
            own.baseline->counters[i] = now;
    }
    own.baseline->is_dirty = true;
    own.baseline->resets = pool->header->resets;
    return true;
}
