#include "runtime/core/rescue.h"

#include "runtime/core/baseline.h"
#include "runtime/core/binary.h"
#include "runtime/core/claim.h"
#include "runtime/core/fold.h"
#include "runtime/core/origin.h"
#include "runtime/core/recording.h"

/* If the directory was replaced by a copy, the slab that stands for `own` there. */
static struct ew_slab *copy_of(struct ew_own_slab own, const struct ew_pool *from,
                               struct ew_pool *into)
{
    if (into->header->identity != from->header->identity ||
        own.index >= ew_extent_of(into->header).used)
        return NULL;
    struct ew_slab *copy = ew_pool_reach(into, own.index);
    return copy && copy->process == own.slab->process && copy->has_counters ? copy : NULL;
}

static void add_new_counts(struct ew_slab *sum, struct ew_pool *from, struct ew_own_slab own,
                           const struct ew_slab *copy)
{
    for (size_t i = 0; i < ew_binary.counter_count; i++) {
        uint64_t now = ew_slab_counters(own.slab)[i], before = ew_baseline_at(from, own, i);
        if (copy)
            before = EW_MAX(before, ew_slab_counters(copy)[i]);
        if (now != before)
            ew_add_counter((uint64_t *)ew_slab_counters(sum), i, ew_above_floor(now, before));
        if (own.baseline->counters[i] != now)
            own.baseline->counters[i] = now;
    }
    own.baseline->is_dirty = true;
    own.baseline->resets = from->header->resets;
}

/* A relative that ended without a rescue of its own, as by _exit or for lack of rights. Whether it
 * counted before the deletion or after cannot be told. */
static bool has_lost_relatives(struct ew_pool *pool, const struct ew_claimant *claimant)
{
    for (uint32_t i = 0; i < ew_extent_of(pool->header).used; i++) {
        const struct ew_slab *slab = ew_pool_reach(pool, i);
        if (slab && slab->run == claimant->run && slab->process != claimant->process &&
            slab->has_counters && !ew_is_live(slab->owner))
            return true;
    }
    return false;
}

static int move_counts(struct ew_pool *from, const struct ew_claimant *claimant,
                       struct ew_pool *into)
{
    uint32_t number = ++into->header->process_numbers;
    int index = ew_claim_slab(into, &(struct ew_claimant){number, EW_NONE, number});
    struct ew_slab *sum = index < 0 ? NULL : ew_pool_peek(into, (uint32_t)index);
    int status = !sum ? index : ew_claim_counters(sum) ? 0 : -ENOSPC;
    if (sum && status == 0) {
        if (ew_is_named) {
            ew_recording_start(into);
            ew_recording_tag(into, sum, number);
        }
        if (sum->has_tag) /* any of the process's tests may have made these counts */
            ew_slab_tag(sum, ew_binary.counter_count)->label.inner = 0;
        EW_EACH_OWN_SLAB (own, from, claimant->process) {
            struct ew_slab *copy = copy_of(own, from, into);
            add_new_counts(sum, from, own, copy);
            sum->runs += atomic_exchange(&own.slab->runs, 0) > 0 && !copy;
            own.slab->run = 0; /* it is not lost */
        }
    }
    if (sum)
        ew_release_slab(sum);
    into->header->losses |= (status == 0 ? 0 : EW_LOST_TO_DELETION) |
                            (from->is_file ? 0 : from->header->losses) |
                            (has_lost_relatives(from, claimant) ? EW_LOST_TO_DELETION : 0);
    return status;
}

int ew_rescue(struct ew_pool *from, const struct ew_claimant *claimant)
{
    struct ew_pool_file file;
    int status = ew_root_has_changed() ? EW_ROOT_CHANGED : ew_pool_open(&file);
    if (status != 0)
        return status;
    status = move_counts(from, claimant, file.pool);
    if (ew_sys_lock(file.fd, EW_EXCLUSIVE, 0) == 0)
        ew_shrink(file, EW_NONE);
    ew_pool_close(file);
    ew_pool_unmap(file.pool);
    return status;
}
