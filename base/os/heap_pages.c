#include "base/os/heap_pages.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* A report on CPython fits in the heap. Only the main heap gets huge pages, so threads share heaps,
 * but not so many that they wait for each other. The usual pad is glibc's default. */
enum {
    HEAP_BYTES = 128 << 20,
    LEAST_MAPPED_BYTES = 16 << 20,
    USUAL_PAD_BYTES = 128 << 10,
    CORES_PER_HEAP = 4
};

void ew_prefer_huge_pages(void)
{
    mallopt(M_ARENA_MAX, (get_nprocs() + CORES_PER_HEAP - 1) / CORES_PER_HEAP);
    mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, HEAP_BYTES);
    void *volatile grows_heap = malloc(LEAST_MAPPED_BYTES / 2);
    free(grows_heap);
    mallopt(M_TOP_PAD, USUAL_PAD_BYTES);
    start -= (uintptr_t)start % (uintptr_t)getpagesize();
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
}
