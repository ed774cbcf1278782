#include "runtime/core/lifetime.h"

#include "runtime/core/baseline.h"
#include "runtime/core/binary.h"
#include "runtime/core/claim.h"
#include "runtime/core/directory.h"
#include "runtime/core/fold.h"
#include "runtime/core/origin.h"
#include "runtime/core/recording.h"
#include "runtime/core/rescue.h"
#include "runtime/core/sandbox.h"
#include "runtime/core/threads.h"
#include "runtime/linux/process.h"

/* A run folds at exit if that adds about a hundredth to its time, or less. */
enum { FOLD_AFTER_NS = 50000000, FOLD_AFTER_NS_PER_COUNTER = 2000 };

_Atomic bool ew_has_started;
static struct ew_pool *pool;
static uint64_t start_ns;

/* For a library without a pool: the count in a peer's pool that tells of it, until it is rescued.
 */
static _Atomic(_Atomic uint32_t *) recorded_loss;

static void start_without_file(int error)
{
    _Atomic uint32_t *homeless = NULL;
    if (!ew_link_facts.is_library || !ew_peers_ask(EW_NOTE_HOMELESS, (void *)&homeless))
        ew_warn_of_loss(ew_directory(), error);
    recorded_loss = homeless;
    pool = ew_pool_in_memory();
    if (!pool) /* as if the loader had found no room for the program's data */
        ew_sys_exit(127);
    ew_threads_start(pool);
}

__attribute__((noinline)) static void start(bool program_is_starting)
{
    struct ew_pool_file file;
    start_ns = ew_sys_now_ns();
    ew_binary_start();
    ew_origin_start(program_is_starting);
    ew_directory_start();
    ew_naming_start();
    int status =
        !program_is_starting && ew_root_has_changed() ? EW_ROOT_CHANGED : ew_pool_open(&file);
    if (status == 0) {
        ew_threads_start(pool = file.pool);
        ew_pool_close(file);
    } else {
        start_without_file(status);
    }
    ew_sandbox_start();
}

void ew_start(bool program_is_starting)
{
    static atomic_bool is_taken;
    if (ew_has_started)
        return;
    uint64_t signals = ew_sys_block_signals();
    if (!atomic_exchange(&is_taken, true)) {
        start(program_is_starting);
        ew_has_started = true;
    }
    while (!ew_has_started)
        ew_sys_yield();
    ew_sys_restore_signals(signals);
}

static bool needs_rescue(void)
{
    return !pool->is_file || ew_pool_was_deleted(pool);
}

static void rescue(bool is_final)
{
    uint64_t signals = ew_sys_block_signals();
    int status = ew_rescue(pool, ew_this_process());
    ew_sys_restore_signals(signals);
    /* A child counts in its own copy of the memory, so here its fork stays an open claim. */
    bool is_whole = status == 0 && is_final &&
                    ew_this_process()->process == ew_this_process()->run &&
                    !ew_has_open_claims(pool->header, ew_extent_of(pool->header));
    _Atomic uint32_t *homeless = is_whole ? atomic_exchange(&recorded_loss, NULL) : NULL;
    if (homeless)
        --*homeless;
    if (status != 0)
        ew_warn_of_loss(ew_directory(), pool->is_file ? -ENOENT : status);
}

static void tidy(void)
{
    uint32_t process = ew_this_process()->process;
    bool folds =
        pool->is_new || ew_sys_now_ns() - start_ns >
                            FOLD_AFTER_NS + FOLD_AFTER_NS_PER_COUNTER * ew_binary.counter_count;
    struct ew_pool_file file;
    if (!(folds || ew_is_worth_shrinking(pool)) || !ew_is_last_in_pool(pool, process) ||
        !ew_pool_reopen(pool, 0, &file))
        return;
    uint64_t signals = ew_sys_block_signals();
    if (folds) {
        ew_thread_release();
        ew_fold(file);
    }
    ew_shrink(file, process);
    ew_pool_close(file);
    ew_sys_restore_signals(signals);
}

/* No signal handler may count between the last entry and the release of the slab. */
__attribute__((noinline)) static void finish_test(void)
{
    uint64_t signals = ew_sys_block_signals();
    ew_recording_finish(pool, ew_this_process()->process);
    tidy();
    ew_thread_release();
    ew_sys_restore_signals(signals);
}

void ew_finish(void)
{
    if (!ew_has_started)
        return;
    ew_this_process();
    if (ew_may_use_files()) {
        if (needs_rescue())
            rescue(true);
        else if (ew_is_named)
            finish_test();
        else
            tidy();
    }
    ew_thread_release();
    if (ew_link_facts.is_library)
        ew_pool_park(pool, ew_this_process());
}

static void dump(void)
{
    if (!ew_is_sandboxed && needs_rescue())
        rescue(false);
    else if (pool->is_file)
        EW_EACH_OWN_SLAB (own, pool, ew_this_process()->process)
            ew_baseline_take(pool, own.index);
}

static void reset(void)
{
    EW_EACH_OWN_SLAB (own, pool, ew_this_process()->process)
        if (!ew_baseline_discard(pool, own))
            pool->header->losses |= EW_LOST_DISK_FULL;
}

static void switch_test(struct ew_test_switch *request)
{
    bool may_call = !ew_is_sandboxed;
    uint64_t signals = may_call ? ew_sys_block_signals() : 0;
    ew_recording_switch(pool, ew_this_process()->process, request);
    if (may_call)
        ew_sys_restore_signals(signals);
}

static void enter_sandbox(void)
{
    if (ew_has_started && !ew_is_sandboxed) {
        ew_pool_map_all(pool);
        ew_thread_counters(); /* while a slab can still be given disk space */
    }
    ew_is_sandboxed = true;
}

bool ew_serve(enum ew_request request, void *answer)
{
    if (request == EW_TELL_SANDBOX)
        return ew_is_sandboxed;
    if (request == EW_ENTER_SANDBOX)
        enter_sandbox();
    if (!ew_has_started)
        return false;
    if (request == EW_TELL_ORIGIN) {
        *(struct ew_origin *)answer = ew_origin;
        return true;
    }
    if (request == EW_TELL_TEST && ew_is_named) {
        *(struct ew_test_naming *)answer = ew_test;
        return true;
    }
    if (request == EW_SWITCH_TEST)
        switch_test(answer);
    if (request == EW_NOTE_HOMELESS && pool->is_file) {
        ++*(*(_Atomic uint32_t **)answer = &pool->header->homeless);
        return true;
    }
    if (request == EW_DUMP || request == EW_RESET) {
        ew_claim_begin(pool);
        (request == EW_DUMP ? dump : reset)();
        ew_claim_end(pool);
    }
    return false;
}
