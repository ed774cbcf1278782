/* -fedgewise-heap=glibc: tells glibc's allocator to keep freed memory, and to use huge pages.
 *
 * Advice holds only for memory that is already mapped. So the heap is grown once, by address space
 * that costs nothing until it is touched. Where that is refused, or used up, the heap goes on with
 * ordinary pages. */
#include "runtime/memory/huge_page.h"

#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    RESERVE_BYTES = 512 << 20,
    MOST_MMAP_THRESHOLD = 32 << 20, /* glibc accepts no more */
    NEVER = -1
};

/* By these names, a program's --wrap does not catch them. */
void *__libc_malloc(size_t size);
void __libc_free(void *block);

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

static void reserve_huge_pages(void)
{
    uintptr_t start = ew_round_up((uintptr_t)sbrk(0), (uintptr_t)getpagesize());
    mallopt(M_TOP_PAD, RESERVE_BYTES);
    void *growth = __libc_malloc(EW_HUGE_PAGE_BYTES);
    uintptr_t end = (uintptr_t)sbrk(0);
    if (end > start)
        madvise((void *)start, end - start, MADV_HUGEPAGE);
    __libc_free(growth);
}

__attribute__((constructor(101))) static void tune_heap(void)
{
    int saved = errno;
    mallopt(M_TRIM_THRESHOLD, NEVER);
    mallopt(M_MMAP_THRESHOLD, MOST_MMAP_THRESHOLD);
    if (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA))
        reserve_huge_pages();
    mallopt(M_TOP_PAD, EW_HUGE_PAGE_BYTES);
    errno = saved;
}
