/* -fedgewise-heap=recorded: passes each call on to the allocator that the program would have used,
 * and adds it to the heap record.
 *
 * A thread counts on its own, and adds to the shared record after every few calls. So the record
 * misses a thread's last few calls, and a peak that is small and brief. After the start there are
 * no system calls, which a sandbox might forbid. */
#include "profdata/abi/heap_record.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BATCH_CALLS = 512, BATCH_BYTES = 64 << 10 };

static struct {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void *(*memalign)(size_t alignment, size_t size);
    void *(*aligned_alloc)(size_t alignment, size_t size);
    int (*posix_memalign)(void **block, size_t alignment, size_t size);
    void (*free)(void *block);
} next;

static struct ew_heap_record *record;

/* The footprint is what glibc has from the kernel: its main heap, and the blocks mapped alone. */
static struct {
    int64_t held, mapped, footprint, highest_footprint;
    char *first_break;
} process;

static _Thread_local struct {
    uint32_t calls[EW_SIZE_CLASSES], events;
    uint64_t bytes;
    int64_t held, mapped;
} batch;

#define ADD(place, amount) __atomic_add_fetch(&(place), (amount), __ATOMIC_RELAXED)

/* Returns the value that was there. */
static int64_t raise_to(int64_t *place, int64_t value)
{
    int64_t old = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (old < value && !__atomic_compare_exchange_n(place, &old, value, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED))
        continue;
    return old;
}

static void note_footprint(int64_t now)
{
    int64_t before = __atomic_exchange_n(&process.footprint, now, __ATOMIC_RELAXED);
    int64_t highest = raise_to(&process.highest_footprint, now);
    int64_t regained = (now < highest ? now : highest) - before;
    if (regained > 0)
        ADD(record->regained_bytes, (uint64_t)regained);
}

__attribute__((destructor)) static void add_batch(void)
{
    if (!record)
        return;
    for (int size = 0; size < EW_SIZE_CLASSES; size++)
        if (batch.calls[size])
            ADD(record->calls[size], batch.calls[size]);
    ADD(record->bytes, batch.bytes);
    raise_to((int64_t *)&record->peak_bytes, ADD(process.held, batch.held));
    note_footprint(ADD(process.mapped, batch.mapped) + ((char *)sbrk(0) - process.first_break));
    batch = (__typeof__(batch)){0};
}

/* glibc puts two words before a block that has a mapping of its own, which it fills. */
static bool is_mapped_alone(const void *block, size_t usable)
{
    enum { PAGE = 4096, HEADER = 2 * sizeof(size_t) };
    return (uintptr_t)block % PAGE == HEADER && (usable + HEADER) % PAGE == 0;
}

/* `sign` is 1 for a block that the program gets, and -1 for one that it gives up. */
static void note_block(void *block, int64_t sign)
{
    size_t usable = malloc_usable_size(block);
    batch.held += sign * (int64_t)usable;
    if (is_mapped_alone(block, usable))
        batch.mapped += sign * (int64_t)usable;
}

static void end_event(void)
{
    if (++batch.events >= BATCH_CALLS || batch.held >= BATCH_BYTES || batch.held <= -BATCH_BYTES)
        add_batch();
}

static void *note_allocation(void *block, size_t size)
{
    if (!record || !block)
        return block;
    int bits =
        size <= 1U << EW_LEAST_SIZE_BITS ? EW_LEAST_SIZE_BITS : 64 - __builtin_clzl(size - 1);
    int rank = bits - EW_LEAST_SIZE_BITS;
    batch.calls[rank < EW_SIZE_CLASSES ? rank : EW_SIZE_CLASSES - 1]++;
    batch.bytes += size;
    note_block(block, 1);
    end_event();
    return block;
}

/* False within dlsym, which copes with an allocation that fails. */
static bool find_allocator(void)
{
    static bool is_searching;
    if (next.free || is_searching)
        return next.free;
    is_searching = true;
#define FIND(name) next.name = (__typeof__(next.name))dlsym(RTLD_NEXT, #name)
    FIND(malloc), FIND(calloc), FIND(realloc), FIND(memalign), FIND(aligned_alloc);
    FIND(posix_memalign), FIND(free);
    return true;
}

/* A program may bring these itself, for C libraries that lack them. */
#pragma weak memalign
#pragma weak aligned_alloc
#pragma weak posix_memalign

void *malloc(size_t size)
{
    return find_allocator() ? note_allocation(next.malloc(size), size) : NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    return find_allocator() ? note_allocation(next.calloc(nmemb, size), nmemb * size) : NULL;
}

void *memalign(size_t alignment, size_t size)
{
    return find_allocator() ? note_allocation(next.memalign(alignment, size), size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return find_allocator() ? note_allocation(next.aligned_alloc(alignment, size), size) : NULL;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    int failure = find_allocator() ? next.posix_memalign(memptr, alignment, size) : ENOMEM;
    if (!failure)
        note_allocation(*memptr, size);
    return failure;
}

void *realloc(void *ptr, size_t size)
{
    if (!find_allocator())
        return NULL;
    if (record && ptr)
        note_block(ptr, -1);
    void *block = next.realloc(ptr, size);
    if (record && ptr && !block && size > 0)
        note_block(ptr, 1);
    return note_allocation(block, size);
}

void free(void *ptr)
{
    if (!ptr || !find_allocator())
        return;
    if (record)
        note_block(ptr, -1);
    next.free(ptr);
    if (record)
        end_event();
}

/* A test program may have replaced the functions for files with mocks. */
__attribute__((constructor(101))) static void open_record(void)
{
    int saved = errno;
    const char *path = secure_getenv(EW_HEAP_RECORD_VARIABLE);
    long fd = path ? syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC) : -1;
    struct ew_heap_record *found = fd >= 0 && syscall(SYS_lseek, fd, 0L, SEEK_END) == sizeof *found
                                       ? (void *)syscall(SYS_mmap, NULL, sizeof *found,
                                                         PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0L)
                                       : MAP_FAILED;
    if (found != MAP_FAILED && found->magic == EW_HEAP_RECORD_MAGIC) {
        process.first_break = sbrk(0);
        ADD(found->processes, 1);
        record = found;
    }
    if (fd >= 0)
        syscall(SYS_close, fd);
    errno = saved;
}
