#include "runtime/linux/memory.h"

#include "runtime/linux/syscall.h"
#include "runtime/linux/text.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <valgrind/helgrind.h>

#include <valgrind/drd.h> /* after helgrind.h, whose macros it replaces */

extern unsigned long __getauxval(unsigned long type);

static void *mapped(long address, size_t size_bytes)
{
    if (address < 0)
        return NULL;
    ew_hide_from_race_detectors((void *)address, size_bytes);
    return (void *)address;
}

void *ew_sys_map_private(size_t size_bytes)
{
    return mapped(EW_SYS(SYS_mmap, NULL, size_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1),
                  size_bytes);
}

void *ew_sys_map_file(int fd, size_t size_bytes)
{
    void *start = mapped(EW_SYS(SYS_mmap, NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd),
                         size_bytes);
    if (start &&
        size_bytes >
            1 << 20) /* reading ahead in a sparse file would fill the page cache with zeros */
        EW_SYS(SYS_madvise, start, size_bytes, MADV_RANDOM);
    return start;
}

void *ew_sys_map_again(void *start, size_t size_bytes)
{
    return mapped(EW_SYS(SYS_mremap, start, 0, size_bytes, MREMAP_MAYMOVE), size_bytes);
}

void ew_sys_unmap(void *start, size_t size_bytes)
{
    EW_SYS(SYS_munmap, start, size_bytes);
}

/* Has the kernel add 0 to a word in each page. Where the page cannot be written, that fails without
 * a signal. Unlike MADV_POPULATE_WRITE it works on every kernel, and sandboxes allow futex. */
bool ew_sys_reserve(volatile void *start, size_t size_bytes)
{
    uint32_t nobody_waits = 0;
    for (uintptr_t at = (uintptr_t)start; at < (uintptr_t)start + size_bytes;
         at = (at | (EW_SMALLEST_PAGE_BYTES - 1)) + 1)
        if (EW_SYS(SYS_futex, &nobody_waits, FUTEX_WAKE_OP | FUTEX_PRIVATE_FLAG, 0, 0, at,
                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0)) == -EFAULT)
            return false;
    return true;
}

void ew_sys_wipe_on_fork(void *start, size_t size_bytes)
{
    EW_SYS(SYS_madvise, start, size_bytes, MADV_WIPEONFORK);
}

/* The kernel copies a signal mask in before it looks at what is to be done with it, so an invalid
 * request tells whether memory can be read. */
bool ew_sys_is_readable(uintptr_t address)
{
    enum { NO_SUCH_REQUEST = -1 };
    return address != 0 &&
           EW_SYS(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address, NULL, sizeof(uint64_t)) == -EINVAL;
}

bool ew_sys_maps_deleted_file(const void *start, size_t size_bytes)
{
    static const char deleted[] = " (deleted)";
    uintptr_t page_mask = __getauxval(AT_PAGESZ) - 1;
    struct ew_text text;
    ew_text_cut(&text, 0);
    ew_text_add(&text, "/proc/self/map_files/");
    ew_text_add_number(&text, (uintptr_t)start, 16, 1);
    ew_text_add(&text, "-");
    ew_text_add_number(&text, ((uintptr_t)start + size_bytes + page_mask) & ~page_mask, 16, 1);
    long length = EW_SYS(SYS_readlinkat, AT_FDCWD, text.data, text.data, sizeof text.data - 1);
    return length >= (long)sizeof deleted &&
           ew_text_after(text.data + length - (sizeof deleted - 1), deleted);
}

void ew_hide_from_race_detectors(const volatile void *start, size_t size_bytes)
{
    VALGRIND_HG_DISABLE_CHECKING(start, size_bytes);
    VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ__DRD_START_SUPPRESSION, start, size_bytes, 0, 0, 0);
}
