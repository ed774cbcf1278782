/* -fedgewise-huge-text: moves a program's hot code to transparent huge pages when it starts.
 *
 * Few file systems map files with huge pages, so the code is copied to anonymous memory, which then
 * takes its place in one step. The driver aligns the segments so that the code has its huge pages
 * to itself. If any step fails, the program runs as it was loaded. */
#include "runtime/memory/huge_page.h"

#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The driver has the linker define these, if it can keep hot functions in a section apart. */
extern const char __edgewise_hot_start[] __attribute__((weak, visibility("hidden")));
extern const char __edgewise_hot_end[] __attribute__((weak, visibility("hidden")));

struct range {
    uintptr_t start, end;
};

static struct range overlap(struct range a, struct range b)
{
    return (struct range){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static bool is_empty(struct range range)
{
    return range.start >= range.end;
}

static struct range widen(struct range range, uintptr_t unit)
{
    return (struct range){ew_round_down(range.start, unit), ew_round_up(range.end, unit)};
}

/* Takes addresses that nothing else has. */
static bool claim(struct range range)
{
    if (is_empty(range))
        return true;
    return mmap((void *)range.start, range.end - range.start, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == (void *)range.start;
}

static void replace(struct range pages, struct range code)
{
    size_t size = pages.end - pages.start, room = size + EW_HUGE_PAGE_BYTES;
    char *area = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return;
    char *copy = (char *)ew_round_up((uintptr_t)area, EW_HUGE_PAGE_BYTES);
    if (madvise(copy, size, MADV_HUGEPAGE) == 0) {
        memcpy(copy + (code.start - pages.start), (const void *)code.start, code.end - code.start);
        __builtin___clear_cache(copy, copy + size);
        if (mprotect(copy, size, PROT_READ | PROT_EXEC) == 0)
            mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, (void *)pages.start);
    }
    munmap(area, room);
}

/* A huge page that is shared with another mapping is left out. */
static void move_segment(struct range segment)
{
    struct range hot = {(uintptr_t)__edgewise_hot_start, (uintptr_t)__edgewise_hot_end};
    hot = hot.start ? overlap(hot, segment) : segment;
    if (is_empty(hot))
        return;
    struct range pages = widen(hot, EW_HUGE_PAGE_BYTES);
    if (!claim((struct range){pages.start, segment.start}))
        pages.start += EW_HUGE_PAGE_BYTES;
    if (!claim((struct range){segment.end, pages.end}))
        pages.end -= EW_HUGE_PAGE_BYTES;
    if (!is_empty(pages))
        replace(pages, overlap(pages, segment));
}

/* The first object is the program. */
static int move_program(struct dl_phdr_info *program, size_t size, void *context)
{
    (void)size, (void)context;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &program->dlpi_phdr[i];
        uintptr_t start = program->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_LOAD && header->p_flags == (PF_R | PF_X))
            move_segment(
                widen((struct range){start, start + header->p_memsz}, (uintptr_t)getpagesize()));
    }
    return 1;
}

/* Its section makes sure that there is a hot one for the linker to measure. */
__attribute__((constructor(101), section(".text.hot.edgewise"))) static void move_hot_text(void)
{
    int saved = errno;
    dl_iterate_phdr(move_program, NULL);
    errno = saved;
}
