#include "runtime/threads.h"

#include "runtime/fold.h"
#include "runtime/slab.h"
#include "runtime/tls.h"

/* A run folds at exit if that adds about a hundredth to its time, or less. */
enum { FOLD_AFTER_NS = 50000000, FOLD_AFTER_NS_PER_COUNTER = 2000 };

enum { IDLE = 0, OWNER_UNKNOWN = -1, RETIRED = -2 };

struct seat {
    struct ew_slab slab;
    long owner;               /* a thread id, or one of the above */
    struct ew_thread *thread; /* the owner's state; never read, as the owner may be gone */
};

static struct {
    struct seat first, *more; /* most processes need only the first */
    size_t count, capacity;
    size_t count_at_next_sweep;
    uintptr_t origin; /* the first slab's address, from which deltas are measured */
    long pid;
    uint64_t start_ns;
} seats;

static struct seat *seat_at(size_t i)
{
    return i == 0 ? &seats.first : &seats.more[i - 1];
}

/* False in a child that shares our memory (vfork), or whose fork we were not told of. */
static bool is_our_process(void)
{
    return EW_SYS(SYS_getpid) == seats.pid;
}

static void sweep_dead_owners(void)
{
    size_t live = 0;
    for (size_t i = 0; i < seats.count; i++) {
        struct seat *seat = seat_at(i);
        if (seat->thread != ew_this_thread() && seat->owner > 0 &&
            EW_SYS(SYS_tgkill, seats.pid, seat->owner, 0) == -ESRCH)
            *seat = (struct seat){.slab = seat->slab};
        live += seat->owner != IDLE;
    }
    /* Sweeping once for each quarter of growth keeps the cost for each thread constant. */
    seats.count_at_next_sweep = live + live / 4;
}

/* A new thread whose state lies where an earlier one's did proves that one dead. */
static struct seat *find_free_seat(const struct ew_thread *thread)
{
    struct seat *idle = NULL;
    for (size_t i = 0; i < seats.count; i++) {
        if (seat_at(i)->thread == thread)
            return seat_at(i);
        if (!idle && seat_at(i)->owner == IDLE)
            idle = seat_at(i);
    }
    return idle;
}

static bool make_room_for_seat(void)
{
    if (seats.count <= seats.capacity)
        return true;
    size_t capacity = seats.capacity ? 2 * seats.capacity : 64;
    struct seat *more = ew_sys_map_private(NULL, capacity * sizeof *more), *old = seats.more;
    if (!more)
        return false;
    for (size_t i = 0; i < seats.capacity; i++)
        more[i] = old[i];
    /* A fork may copy this state at any moment, so the new array is whole before it is seen. */
    __atomic_store_n(&seats.more, more, __ATOMIC_RELEASE);
    if (old)
        EW_SYS(SYS_munmap, old, seats.capacity * sizeof *old);
    seats.capacity = capacity;
    return true;
}

static void claim_or_complain(struct ew_slab *slab)
{
    int status = ew_slab_claim(slab);
    if (status != 0) {
        ew_binary_complain(status);
        ew_slab_make_private(slab);
    }
}

static struct seat *add_seat(void)
{
    struct seat seat = {0};
    if (!make_room_for_seat())
        return NULL;
    claim_or_complain(&seat.slab);
    if (!seat.slab.header)
        return NULL;
    *seat_at(seats.count) = seat;
    __atomic_store_n(&seats.count, seats.count + 1, __ATOMIC_RELEASE);
    return seat_at(seats.count - 1);
}

static void start(void)
{
    ew_binary_survey();
    seats.pid = EW_SYS(SYS_getpid);
    seats.start_ns = ew_sys_now_ns();
    struct seat *seat = add_seat();
    if (!seat) /* as if the loader had found no room for the program's data */
        EW_SYS(SYS_exit_group, 127);
    seats.first.slab.header->runs++;
    seats.origin = (uintptr_t)seats.first.slab.header;
    uint64_t *counters = ew_slab_counters(&seats.first.slab);
    for (const struct ew_module *module = ew_first_module; module != ew_modules_end; module++) {
        *module->counters = (uintptr_t)counters;
        counters += module->counter_count;
    }
    ew_tls_publish_offset();
}

static void seat_thread(struct ew_thread *thread)
{
    bool ours = is_our_process();
    struct seat *seat = find_free_seat(thread);
    if (!seat && ours && seats.count >= seats.count_at_next_sweep) {
        sweep_dead_owners();
        seat = find_free_seat(thread);
    }
    if (!seat)
        seat = add_seat();
    if (seat) {
        seat->owner = ours ? EW_SYS(SYS_gettid) : OWNER_UNKNOWN;
        seat->thread = thread;
    } else {
        ew_binary_complain(-ENOMEM);
    }
    thread->delta = seat ? (intptr_t)((uintptr_t)seat->slab.header - seats.origin) : 0;
    thread->attached = true;
}

void ew_threads_attach(void)
{
    struct ew_thread *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    if (seats.pid == 0)
        start();
    if (!thread->attached)
        seat_thread(thread);
    ew_sys_leave(signals);
}

/* Frees a seat's file. The first slab's address stays mapped where `keep_origin`, because
 * it is where a fiber counts if it resumes on a thread that has not attached. */
static void retire(struct seat *seat, bool keep_origin)
{
    if (seat->owner == RETIRED)
        return;
    if (keep_origin && seat == &seats.first)
        ew_slab_make_private(&seat->slab);
    else
        ew_slab_unmap(&seat->slab);
    *seat = (struct seat){.owner = RETIRED};
}

void ew_threads_follow_fork(void)
{
    if (seats.pid == 0 || is_our_process())
        return;
    ew_sys_forget_lock();
    struct ew_thread *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    seats.pid = EW_SYS(SYS_getpid);
    seats.start_ns = ew_sys_now_ns();
    ew_binary.fold_wanted = false;
    for (size_t i = 0; i < seats.count; i++) {
        struct seat *seat = seat_at(i);
        if (seat->thread == thread) { /* live frames hold its address */
            claim_or_complain(&seat->slab);
            seat->owner = seats.pid;
        } else {
            retire(seat, true);
        }
    }
    ew_sys_leave(signals);
}

static void for_each_slab(void (*act)(struct ew_slab *slab, bool in_use), void (*then)(void))
{
    struct ew_thread *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    if (is_our_process()) {
        sweep_dead_owners();
        for (size_t i = 0; i < seats.count; i++) {
            struct seat *seat = seat_at(i);
            if (seat->owner != RETIRED)
                act(&seat->slab, seat->owner != IDLE && seat->thread != thread);
        }
        if (then)
            then();
    }
    ew_sys_leave(signals);
}

/* The slab that is left behind is idle, so the fold takes it. */
static void change_slab(struct ew_slab *slab, bool in_use)
{
    (void)in_use;
    ew_slab_claim(slab);
}

void ew_threads_dump(void)
{
    for_each_slab(change_slab, ew_fold);
}

void ew_threads_reset(void)
{
    for_each_slab(ew_slab_reset, NULL);
}

static void release_seats(struct ew_thread *thread)
{
    sweep_dead_owners();
    thread->attached = false;
    thread->delta = 0;
    for (size_t i = 0; i < seats.count; i++) {
        struct seat *seat = seat_at(i);
        if (seat->owner == IDLE || seat->thread == thread)
            retire(seat, !ew_link_facts.is_library);
        else if (seat->owner != RETIRED && ew_link_facts.is_library)
            ew_slab_strand(&seat->slab);
    }
    /* This may be the library's last breath. Owners that live on need no seat to count. */
    if (ew_link_facts.is_library) {
        if (seats.more)
            EW_SYS(SYS_munmap, seats.more, seats.capacity * sizeof *seats.more);
        seats.count = seats.capacity = 0;
        seats.more = NULL;
    }
}

static bool any_slab_was_deleted(void)
{
    for (size_t i = 0; i < seats.count; i++)
        if (seat_at(i)->owner != RETIRED && ew_slab_was_deleted(&seat_at(i)->slab))
            return true;
    return false;
}

void ew_threads_finish(void)
{
    struct ew_thread *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    ew_binary.finished = true;
    if (is_our_process()) {
        if (any_slab_was_deleted())
            ew_binary_complain(-ENOENT);
        bool fold = ew_binary.fold_wanted ||
                    ew_sys_now_ns() - seats.start_ns >
                        FOLD_AFTER_NS + FOLD_AFTER_NS_PER_COUNTER * ew_binary.counter_count;
        if (fold || ew_link_facts.is_library)
            release_seats(thread);
        if (fold)
            ew_fold();
    }
    ew_sys_leave(signals);
}
