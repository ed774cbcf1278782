#include "runtime/core/threads.h"

#include "runtime/core/baseline.h"
#include "runtime/core/claim.h"
#include "runtime/core/directory.h"
#include "runtime/core/origin.h"
#include "runtime/core/recording.h"
#include "runtime/core/sandbox.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"
#include "runtime/linux/robust.h"
#include "runtime/linux/tls.h"

/* All zeros in a child. */
struct wiped_page {
    /* Generated code reads the word at this offset from the thread pointer. At 0 lies a pointer,
     * which lacks EW_BIAS, so the code then asks the runtime. */
    _Alignas(EW_LARGEST_PAGE_BYTES) _Atomic intptr_t tls_offset;
    struct ew_claimant self;
} wiped __asm__("__edgewise_tls_offset") EW_SET_APART;

static struct ew_pool *pool;
static intptr_t tls_offset;
static uint32_t run;

static void set_word(uint64_t word)
{
    if (tls_offset)
        *(uint64_t *)(ew_thread_pointer() + (uintptr_t)tls_offset) = word;
}

struct ew_claimant *ew_this_process(void)
{
    struct ew_claimant *self = &wiped.self;
    if (self->process == 0) {
        /* Only a signal handler can get here at the same time, and it runs to its end first. */
        ew_sandbox_follow_fork();
        set_word(0);
        self->leader = EW_NONE;
        self->run = run;
        self->process = ++pool->header->process_numbers;
    }
    return self;
}

/* ---- The table of threads. A cell is 0, or 1 + the index of a slab that some thread once took. */

static bool is_live_here(uint32_t index, uint32_t process)
{
    const struct ew_slab *slab =
        index < ew_extent_of(pool->header).used ? ew_pool_peek(pool, index) : NULL;
    return slab && slab->process == process && ew_is_live(slab->owner);
}

/* Without notice of its end, a thread's slab passes to the next thread with the same pointer. */
static bool is_this_threads(uint32_t index, uint32_t process)
{
    return is_live_here(index, process) && ew_pool_peek(pool, index)->thread == ew_thread_pointer();
}

static size_t hash_of(uint64_t thread)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return thread * golden_ratio >> 32;
}

static _Atomic uint32_t *cell(size_t probe)
{
    return &pool->thread_table[(hash_of(ew_thread_pointer()) + probe) % EW_THREAD_TABLE_CELLS];
}

/* With a bound, cells of dead threads cannot make a search long. */
enum { MOST_PROBES = 64 };

static uint32_t find_slab(const struct ew_claimant *self)
{
    if (is_this_threads(self->leader, self->process))
        return self->leader;
    for (size_t probe = 0; pool->has_thread_table && probe < MOST_PROBES && *cell(probe) != 0;
         probe++) {
        uint32_t index = *cell(probe) - 1;
        if (is_this_threads(index, self->process))
            return index;
    }
    return EW_NONE;
}

/* Whether a search by the slab's present owner could lead to this cell. */
static bool is_needed(size_t probe, uint32_t index, uint32_t process)
{
    return is_live_here(index, process) &&
           (hash_of(ew_thread_pointer()) + probe - hash_of(ew_pool_peek(pool, index)->thread)) %
                   EW_THREAD_TABLE_CELLS <
               MOST_PROBES;
}

static void enter_slab(const struct ew_claimant *self, uint32_t index)
{
    for (size_t probe = 0; index != self->leader && probe < MOST_PROBES; probe++) {
        pool->has_thread_table = true;
        uint32_t old = *cell(probe);
        if (old == index + 1 || (!is_needed(probe, old - 1, self->process) &&
                                 atomic_compare_exchange_strong(cell(probe), &old, index + 1)))
            return;
    }
}

/* ---- Slabs */

static int claim(struct ew_claimant *self)
{
    ew_claim_begin(pool);
    int index = ew_claim_slab(pool, self);
    ew_claim_end(pool);
    if (index >= 0)
        enter_slab(self, (uint32_t)index);
    return index;
}

static bool prepare(uint32_t index, uint32_t process)
{
    struct ew_baseline *baseline = ew_pool_baseline(pool, index);
    if (baseline->process == process)
        return true;
    ew_baseline_take(pool, index);
    if (!ew_claim_counters(ew_pool_peek(pool, index)))
        return false;
    baseline->process = process;
    return true;
}

__attribute__((noinline)) static volatile uint64_t *lose_counts(int error)
{
    unsigned loss = error == -ENOSPC ? EW_LOST_DISK_FULL : EW_LOST_POOL_FULL;
    pool->header->losses |= loss;
    if (ew_may_use_files())
        ew_warn_of_loss(ew_directory(), ew_extent_of(pool->header).capacity ? error : -EFBIG);
    return pool->discarded;
}

volatile uint64_t *ew_thread_counters(void)
{
    struct ew_claimant *self = ew_this_process();
    uint32_t found = find_slab(self);
    int index = found != EW_NONE ? (int)found : claim(self);
    if (index >= 0 && !prepare((uint32_t)index, self->process))
        index = -ENOSPC;
    if (index >= 0 && ew_is_named)
        ew_recording_tag(pool, ew_pool_peek(pool, (uint32_t)index), self->process);
    volatile uint64_t *counters =
        index < 0 ? lose_counts(index) : ew_slab_counters(ew_pool_peek(pool, (uint32_t)index));
    set_word(EW_BIAS + (uintptr_t)counters);
    if (wiped.tls_offset != tls_offset)
        wiped.tls_offset = tls_offset;
    return counters;
}

void ew_thread_release(void)
{
    uint32_t index = find_slab(ew_this_process());
    set_word(0);
    if (index != EW_NONE)
        ew_release_slab(ew_pool_peek(pool, index));
}

/* ---- fork() */

static _Atomic uint32_t forking_process;

/* The parent may exit before the child has run, and must then leave the pool its size. */
static void before_fork(void)
{
    forking_process = wiped.self.process;
    ew_claim_begin(pool);
}

/* The child takes a slab at once, though it may never count, to show that it is there. */
static void after_fork_in_child(void)
{
    if (wiped.self.process == forking_process) { /* the page was not wiped */
        wiped.tls_offset = 0;
        wiped.self.process = 0;
    }
    struct ew_claimant *self = ew_this_process();
    if (find_slab(self) == EW_NONE)
        claim(self);
    ew_claim_end(pool);
}

void ew_threads_start(struct ew_pool *opened)
{
    struct ew_claimant *self = &wiped.self;
    pool = opened;
    ew_robust_start();
    if (ew_is_named)
        ew_recording_start(pool);
    ew_sys_wipe_on_fork(&wiped, sizeof wiped);
    ew_hide_from_race_detectors(&wiped, sizeof wiped);
    /* Threads that outlived an earlier load of this library get their slabs back. */
    *self = pool->parked_claimant;
    if (self->process == 0)
        self->run = self->process = ++pool->header->process_numbers;
    if (!is_live_here(self->leader, self->process))
        self->leader = EW_NONE;
    run = self->run;
    int index = find_slab(self) != EW_NONE ? (int)find_slab(self) : ew_claim_slab(pool, self);
    if (index >= 0) {
        enter_slab(self, (uint32_t)index);
        ew_pool_peek(pool, (uint32_t)index)->runs++;
    }
}

void ew_threads_finish_start(void)
{
    tls_offset = ew_tls_offset();
    ew_sys_at_fork(before_fork, after_fork_in_child);
    ew_thread_counters();
}
