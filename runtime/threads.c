#include "runtime/threads.h"

#include "runtime/fold.h"
#include "runtime/slab.h"
#include "runtime/tls.h"

/* A run folds at exit if that adds about a hundredth to its time, or less. */
enum { FOLD_AFTER_NS = 50000000, FOLD_AFTER_NS_PER_COUNTER = 2000 };

enum { IDLE = 0, OWNER_UNKNOWN = -1 };

struct seat {
    struct ew_slab slab;
    long owner;       /* a thread id, or one of the above */
    uint64_t *thread; /* the owner's word; never read, as the owner may be gone */
};

static struct {
    struct seat first, *more; /* most processes need only the first */
    size_t count, capacity;
    size_t count_at_next_sweep;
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

/* A new thread whose word lies where an earlier one's did proves that one dead. */
static struct seat *find_free_seat(const uint64_t *thread)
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
    if (!add_seat()) /* as if the loader had found no room for the program's data */
        EW_SYS(SYS_exit_group, 127);
    seats.first.slab.header->runs++;
    uint64_t position = EW_BIAS + sizeof(struct ew_slab_header);
    for (const struct ew_module *module = ew_first_module; module != ew_modules_end; module++) {
        *module->position = position;
        position += module->counter_count * sizeof(uint64_t);
    }
    ew_tls_publish_offset();
}

static void seat_thread(uint64_t *thread)
{
    bool ours = is_our_process();
    struct seat *seat = find_free_seat(thread);
    if (!seat && ours && seats.count >= seats.count_at_next_sweep) {
        sweep_dead_owners();
        seat = find_free_seat(thread);
    }
    if (!seat)
        seat = add_seat();
    if (!seat) { /* the thread must count somewhere, if only in another's slab */
        ew_binary_complain(-ENOMEM);
        if (seats.count == 0)
            EW_SYS(SYS_exit_group, 127);
        seat = seat_at(0);
        *thread = EW_BIAS + (uintptr_t)seat->slab.header;
        seat->owner = OWNER_UNKNOWN;
        return;
    }
    seat->owner = ours ? EW_SYS(SYS_gettid) : OWNER_UNKNOWN;
    seat->thread = thread;
    *thread = EW_BIAS + (uintptr_t)seat->slab.header;
}

void ew_threads_attach(void)
{
    uint64_t *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    if (seats.pid == 0)
        start();
    if (*thread == 0)
        seat_thread(thread);
    ew_sys_leave(signals);
}

void ew_threads_follow_fork(void)
{
    if (seats.pid == 0 || is_our_process())
        return;
    ew_sys_forget_lock();
    uint64_t *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    seats.pid = EW_SYS(SYS_getpid);
    seats.start_ns = ew_sys_now_ns();
    ew_binary.fold_wanted = false;
    /* Live frames hold the address of this thread's slab. The other threads are gone, but a fiber
     * that they left may hold theirs. */
    size_t kept = 0;
    for (size_t i = 0; i < seats.count; i++) {
        struct seat seat = *seat_at(i);
        if (EW_BIAS + (uintptr_t)seat.slab.header == *thread) {
            claim_or_complain(&seat.slab);
            *seat_at(kept++) = (struct seat){seat.slab, seats.pid, thread};
        } else {
            ew_slab_make_private(&seat.slab);
        }
    }
    seats.count = kept;
    ew_sys_leave(signals);
}

static void for_each_slab(void (*act)(struct ew_slab *slab, bool in_use), void (*then)(void))
{
    uint64_t *thread = ew_this_thread();
    uint64_t signals = ew_sys_enter();
    if (is_our_process()) {
        sweep_dead_owners();
        for (size_t i = 0; i < seats.count; i++) {
            struct seat *seat = seat_at(i);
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

/* Threads that live on need no seat to go on counting. A library gives back its memory, as this
 * may be its last breath; in an executable a late destructor may still resume a frame. */
static void release_seats(uint64_t *thread)
{
    sweep_dead_owners();
    *thread = 0;
    for (size_t i = 0; i < seats.count; i++) {
        struct seat *seat = seat_at(i);
        if (seat->owner == IDLE || seat->thread == thread)
            (ew_link_facts.is_library ? ew_slab_unmap : ew_slab_make_private)(&seat->slab);
        else if (ew_link_facts.is_library)
            ew_slab_strand(&seat->slab);
    }
    if (seats.more)
        EW_SYS(SYS_munmap, seats.more, seats.capacity * sizeof *seats.more);
    seats.count = seats.capacity = 0;
    seats.more = NULL;
}

static bool any_slab_was_deleted(void)
{
    for (size_t i = 0; i < seats.count; i++)
        if (ew_slab_was_deleted(&seat_at(i)->slab))
            return true;
    return false;
}

void ew_threads_finish(void)
{
    uint64_t *thread = ew_this_thread();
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
