#include "runtime/core/recording.h"

#include "runtime/core/baseline.h"
#include "runtime/core/binary.h"
#include "runtime/core/claim.h"
#include "runtime/core/sandbox.h"
#include "runtime/core/test_log.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"
#include "runtime/linux/tls.h"

EW_SET_APART static struct {
    _Atomic uint64_t nonces;
    _Atomic uint32_t busy_process; /* a child does not wait for a thread of its parent */
    struct ew_test_entry *entry;   /* room for one, for the thread that is busy */
    size_t room_bytes;
} state;

static struct ew_test_tag *tag_of(const struct ew_slab *slab)
{
    return ew_slab_tag(slab, ew_binary.counter_count);
}

static uint64_t *marks_of(const struct ew_slab *slab)
{
    return ew_slab_marks(slab, ew_binary.counter_count);
}

static struct ew_test_tag new_tag(const struct ew_pool *pool, uint32_t process)
{
    const uint64_t parts[] = {ew_sys_image_number(), pool->header->identity, process,
                              state.nonces++, ew_test.label.began_ns};
    return (struct ew_test_tag){ew_hash(parts, sizeof parts, 0), ew_test.label};
}

/* The test may change meanwhile, and the thread that changes it may have passed this slab. */
static void put_tag(const struct ew_pool *pool, struct ew_slab *slab, uint32_t process)
{
    do {
        *tag_of(slab) = new_tag(pool, process);
        slab->has_tag = true;
    } while (!ew_is_present_test(&tag_of(slab)->label));
}

static bool reserve_marks(struct ew_pool *pool, struct ew_slab *slab)
{
    size_t size_bytes = sizeof(struct ew_test_tag) + ew_binary.counter_count * sizeof(uint64_t);
    if (!slab->has_marks &&
        !(slab->has_marks = ew_is_sandboxed || ew_sys_reserve(tag_of(slab), size_bytes)))
        pool->header->losses |= EW_LOST_DISK_FULL;
    return slab->has_marks;
}

void ew_recording_tag(struct ew_pool *pool, struct ew_slab *slab, uint32_t process)
{
    if (slab->has_tag || !pool->is_file || !reserve_marks(pool, slab))
        return;
    ew_slab_mark(slab, ew_binary.counter_count);
    put_tag(pool, slab, process);
}

/* For a process that has run without a name so far. */
static void tag_from_baselines(struct ew_pool *pool, uint32_t process)
{
    EW_EACH_OWN_SLAB (own, pool, process) {
        if (own.slab->has_tag || !reserve_marks(pool, own.slab))
            continue;
        for (size_t i = 0; i < ew_binary.counter_count; i++)
            marks_of(own.slab)[i] = ew_baseline_at(pool, own, i);
        put_tag(pool, own.slab, process);
    }
}

/* ---- Entries */

/* NULL if there is no memory, or no file may be used. */
static struct ew_test_entry *begin_entry(struct ew_test_tag tag)
{
    size_t size_bytes = ew_entry_most_bytes(ew_binary.counter_count, ew_test.name_bytes);
    if (ew_is_sandboxed)
        return NULL;
    if (size_bytes > state.room_bytes) {
        if (state.entry)
            ew_sys_unmap(state.entry, state.room_bytes);
        state.entry = ew_sys_map_private(2 * size_bytes);
        state.room_bytes = state.entry ? 2 * size_bytes : 0;
    }
    if (state.entry)
        *state.entry = (struct ew_test_entry){.tag = tag};
    return state.entry;
}

static bool append(struct ew_test_appender *log, struct ew_test_entry *entry)
{
    size_t name_bytes = ew_is_present_test(&entry->tag.label) ? ew_test.name_bytes : 0;
    return ew_test_log_append(log, entry, ew_entry_finish(entry, ew_test.name, name_bytes));
}

static bool log_name(struct ew_test_appender *log, uint32_t process)
{
    struct ew_test_entry *entry = begin_entry(new_tag(log->pool, process));
    return entry && append(log, entry);
}

/* Returns the entry, which has not been written if it is empty; NULL on failure. */
static const struct ew_test_entry *log_counts(struct ew_test_appender *log,
                                              const struct ew_slab *slab, bool is_left_over)
{
    struct ew_test_entry *entry = begin_entry(*tag_of(slab));
    if (!entry)
        return NULL;
    entry->is_left_over = is_left_over;
    ew_entry_put_counts(entry, ew_slab_counters(slab), marks_of(slab), ew_binary.counter_count);
    return entry->block_count == 0 || append(log, entry) ? entry : NULL;
}

static void log_idle_slabs(struct ew_test_appender *log, uint32_t process)
{
    for (uint32_t i = 0; i < ew_extent_of(log->pool->header).used; i++) {
        struct ew_slab *slab = ew_pool_reach(log->pool, i);
        if (!slab || !slab->has_tag || !ew_hold_idle_slab(log->pool, slab, process))
            continue;
        if (slab->has_tag && log_counts(log, slab, true))
            slab->has_tag = false;
        ew_release_slab(slab);
    }
}

static struct ew_test_appender enter(struct ew_pool *pool, uint32_t process)
{
    while (atomic_exchange(&state.busy_process, process) == process)
        if (!ew_is_sandboxed)
            ew_sys_yield();
    return (struct ew_test_appender){.pool = pool, .fd = -1};
}

static void leave(struct ew_test_appender *log)
{
    ew_test_log_close(log);
    state.busy_process = 0;
}

void ew_recording_start(struct ew_pool *pool)
{
    uint32_t passer_by = ++pool->header->process_numbers;
    struct ew_test_appender log = enter(pool, passer_by);
    log_name(&log, passer_by);
    log_idle_slabs(&log, passer_by);
    leave(&log);
}

static bool is_tagged_here(const struct ew_slab *slab, uint32_t process)
{
    return slab && slab->has_tag && slab->process == process;
}

/* The thread goes on counting, so the marks rise by just what was logged. The slab keeps its nonce
 * until they have: a reader then passes it over. */
static void log_running_slab(struct ew_test_appender *log, struct ew_slab *slab, uint32_t process,
                             const struct ew_test_label *next)
{
    const struct ew_test_entry *entry = log_counts(log, slab, false);
    if (!entry) {
        tag_of(slab)->label.inner = 0;
        return;
    }
    for (struct ew_entry_cursor at = ew_cursor_of(entry); at.index != UINT64_MAX;
         ew_cursor_advance(&at))
        marks_of(slab)[at.index] += at.value;
    tag_of(slab)->label = *next;
    atomic_signal_fence(memory_order_seq_cst);
    tag_of(slab)->nonce = new_tag(log->pool, process).nonce;
}

static void log_running_slabs(struct ew_test_appender *log, uint32_t process,
                              const struct ew_test_label *next, bool only_stragglers)
{
    for (uint32_t i = 0; i < ew_extent_of(log->pool->header).used; i++) {
        struct ew_slab *slab = ew_pool_peek(log->pool, i);
        if (!is_tagged_here(slab, process) || !ew_is_live(slab->owner) ||
            (only_stragglers && tag_of(slab)->label.began_ns == next->began_ns))
            continue;
        log_running_slab(log, slab, process, next);
    }
}

void ew_recording_switch(struct ew_pool *pool, uint32_t process, struct ew_test_switch *request)
{
    struct ew_test_appender log = enter(pool, process);
    ew_claim_begin(pool);
    if (!ew_is_named) {
        struct ew_test_naming before = {.label = request->next.label};
        before.label.inner = 0;
        before.label.began_ns--;
        ew_naming_take(&before);
        if (pool->is_file) {
            tag_from_baselines(pool, process);
            log_name(&log, process);
        }
    }
    log_running_slabs(&log, process, &request->next.label, false);
    ew_naming_take(&request->next);
    /* A thread may have started during the first pass, and taken the old name. */
    log_running_slabs(&log, process, &request->next.label, true);
    log_idle_slabs(&log, process);
    if (!request->is_logged && request->next.label.inner != 0)
        request->is_logged = log_name(&log, process);
    ew_claim_end(pool);
    leave(&log);
}

void ew_recording_finish(struct ew_pool *pool, uint32_t process)
{
    struct ew_test_appender log = enter(pool, process);
    ew_claim_begin(pool);
    for (uint32_t i = 0; i < ew_extent_of(pool->header).used; i++) {
        struct ew_slab *slab = ew_pool_peek(pool, i);
        if (is_tagged_here(slab, process) && ew_is_live(slab->owner) &&
            slab->thread == ew_thread_pointer() && log_counts(&log, slab, false))
            slab->has_tag = false;
    }
    log_idle_slabs(&log, process);
    ew_claim_end(pool);
    if (state.entry) /* the binary may be unloaded now */
        ew_sys_unmap(state.entry, state.room_bytes);
    state.entry = NULL;
    state.room_bytes = 0;
    leave(&log);
}
