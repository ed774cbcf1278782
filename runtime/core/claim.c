#include "runtime/core/claim.h"

#include "runtime/core/binary.h"
#include "runtime/core/naming.h"
#include "runtime/core/origin.h"
#include "runtime/core/sandbox.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/robust.h"
#include "runtime/linux/tls.h"

/* A pool this small is searched from its start, so that one run after another takes the same slab.
 */
enum { FEW_SLABS = 16 };

void ew_claim_begin(struct ew_pool *pool)
{
    pool->header->extent += (union ew_pool_extent){.claims_begun = 1}.word;
}

void ew_claim_end(struct ew_pool *pool)
{
    pool->header->claims_ended++;
}

/* A live process keeps the slabs of its dead threads, so that its resets still reach them. */
static bool is_kept(struct ew_pool *pool, const struct ew_slab *slab, uint32_t claimant)
{
    uint32_t process = slab->process, index = slab->leader;
    if (process == claimant || index >= ew_extent_of(pool->header).used)
        return false;
    const struct ew_slab *leader = ew_pool_reach(pool, index);
    return leader && leader->process == process && ew_is_live(leader->owner);
}

bool ew_hold_idle_slab(struct ew_pool *pool, struct ew_slab *slab, uint32_t process)
{
    uint32_t owner = slab->owner;
    if (!ew_is_idle(owner) || is_kept(pool, slab, process) ||
        !atomic_compare_exchange_strong(&slab->owner, &owner, EW_OWNER_UNWATCHED))
        return false;
    slab->thread = 0;
    ew_robust_watch(slab);
    return true;
}

static bool is_another_tests(const struct ew_slab *slab)
{
    return slab->has_tag && !ew_is_present_test(&ew_slab_tag(slab, ew_binary.counter_count)->label);
}

static bool take(struct ew_pool *pool, uint32_t index, struct ew_claimant *claimant)
{
    struct ew_slab *slab = ew_pool_reach(pool, index);
    if (!slab || is_another_tests(slab) || !ew_hold_idle_slab(pool, slab, claimant->process))
        return false;
    if (is_another_tests(slab)) { /* it came and went in between */
        ew_release_slab(slab);
        return false;
    }
    slab->thread = ew_thread_pointer();
    if (slab->process != claimant->process)
        ew_pool_baseline(pool, index)->process = 0;
    uint32_t none = EW_NONE;
    atomic_compare_exchange_strong(&claimant->leader, &none, index);
    slab->leader = claimant->leader;
    slab->run = claimant->run;
    slab->process = claimant->process;
    return true;
}

/* Goes round the pool from where the last search ended. A lap that yields few slabs was not worth
 * its cost, so the pool then grows by a quarter before the next. Racing searches only blur this. */
static int reuse_slab(struct ew_pool *pool, struct ew_claimant *claimant, uint32_t used)
{
    struct ew_pool_header *header = pool->header;
    bool may_grow = used < ew_extent_of(header).capacity;
    uint32_t index = used <= FEW_SLABS ? 0 : header->cursor % used;
    for (uint32_t left = used; left > 0 && !(may_grow && used < header->grow_until); left--) {
        if (take(pool, index, claimant)) {
            header->cursor = index;
            header->lap_finds++;
            return (int)index;
        }
        if (++index < used)
            continue;
        header->cursor = index = 0;
        if (atomic_exchange(&header->lap_finds, 0) < used / 8 && used > FEW_SLABS)
            header->grow_until = used + used / 4;
    }
    return -ENOENT;
}

static bool reserve(volatile void *start, size_t size_bytes)
{
    return ew_is_sandboxed || ew_sys_reserve(start, size_bytes);
}

/* Counts one more slab as used, if `used` still holds. Readers may touch its head from then on. */
static int add_slab(struct ew_pool *pool, uint32_t used)
{
    union ew_pool_extent old = ew_extent_of(pool->header), new;
    if ((used >= old.capacity || !ew_pool_reach(pool, used)) &&
        !(ew_may_use_files() && ew_pool_grow(pool, used)))
        return EW_POOL_FULL;
    if (!reserve(ew_pool_peek(pool, used), sizeof(struct ew_slab)))
        return -ENOSPC;
    do {
        new = old;
        new.used++;
    } while (old.used == used &&
             !atomic_compare_exchange_weak(&pool->header->extent, &old.word, new.word));
    return 0;
}

int ew_claim_slab(struct ew_pool *pool, struct ew_claimant *claimant)
{
    for (;;) {
        uint32_t used = ew_extent_of(pool->header).used;
        int status = reuse_slab(pool, claimant, used);
        if (status >= 0 || (status = add_slab(pool, used)) != 0)
            return status;
        if (take(pool, used, claimant))
            return (int)used;
    }
}

bool ew_claim_counters(struct ew_slab *slab)
{
    if (!slab->has_counters)
        slab->has_counters =
            reserve(ew_slab_counters(slab), ew_binary.counter_count * sizeof(uint64_t));
    return slab->has_counters;
}

void ew_release_slab(struct ew_slab *slab)
{
    ew_robust_unwatch(slab);
    slab->owner = EW_NO_OWNER;
}
