#include "runtime/system.h"

#include <signal.h>
#include <time.h>

void *ew_sys_map_private(void *address, size_t size_bytes)
{
    long mapped =
        EW_SYS(SYS_mmap, address, size_bytes, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1);
    return mapped < 0 ? NULL : (void *)mapped;
}

int ew_sys_open_regular(const char *path, int flags, struct stat *status)
{
    int fd = (int)EW_SYS(SYS_openat, AT_FDCWD, path,
                         flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (fd < 0)
        return fd == -EISDIR || fd == -ENXIO ? -ELOOP : fd;
    *status = (struct stat){0};
    EW_SYS(SYS_fstat, fd, status);
    if (S_ISREG(status->st_mode) && (status->st_nlink <= 1 || (flags & O_ACCMODE) == O_RDONLY))
        return fd;
    EW_SYS(SYS_close, fd);
    return -ELOOP;
}

int ew_sys_read_at(int fd, void *data, size_t size_bytes, size_t offset)
{
    for (size_t done = 0; done < size_bytes;) {
        long got = EW_SYS(SYS_pread64, fd, (char *)data + done, size_bytes - done, offset + done);
        if (got <= 0)
            return got < 0 ? (int)got : -EIO;
        done += (size_t)got;
    }
    return 0;
}

/* A failed write can raise a signal as well, and the program must not get it. */
static int discard_signal(long error)
{
    uint64_t raised = error == -EFBIG   ? 1U << (SIGXFSZ - 1)
                      : error == -EPIPE ? 1U << (SIGPIPE - 1)
                                        : 0;
    if (raised)
        EW_SYS(SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, sizeof raised);
    return (int)error;
}

int ew_sys_write(int fd, const void *data, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        long put = EW_SYS(SYS_write, fd, (const char *)data + done, size_bytes - done);
        if (put <= 0)
            return put < 0 ? discard_signal(put) : -EIO;
        done += (size_t)put;
    }
    return 0;
}

int ew_sys_preallocate(int fd, size_t size_bytes)
{
    int status = discard_signal(EW_SYS(SYS_fallocate, fd, 0, 0, size_bytes));
    if (status != -EOPNOTSUPP)
        return status;
    void *zeros = ew_sys_map_private(NULL, size_bytes);
    if (!zeros)
        return -ENOMEM;
    status = ew_sys_write(fd, zeros, size_bytes);
    EW_SYS(SYS_munmap, zeros, size_bytes);
    return status;
}

int ew_sys_make_parents(char *path)
{
    long status = 0;
    for (char *at = path + 1; *at; at++) {
        if (*at != '/')
            continue;
        *at = '\0';
        long made = EW_SYS(SYS_mkdirat, AT_FDCWD, path, 0777);
        *at = '/';
        /* Once one level has failed, those below it say only that it is missing. */
        if (made != -ENOENT || status == 0)
            status = made == -EEXIST ? 0 : made;
    }
    return (int)status;
}

uint64_t ew_sys_now_ns(void)
{
    struct timespec now = {0};
    EW_SYS(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

enum { UNLOCKED, LOCKED, CONTENDED, FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };
static int lock;

uint64_t ew_sys_enter(void)
{
    uint64_t all = UINT64_MAX, before = 0;
    EW_SYS(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    int expected = UNLOCKED;
    if (!__atomic_compare_exchange_n(&lock, &expected, LOCKED, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED))
        while (__atomic_exchange_n(&lock, CONTENDED, __ATOMIC_ACQUIRE) != UNLOCKED)
            EW_SYS(SYS_futex, &lock, FUTEX_WAIT_PRIVATE, CONTENDED);
    return before;
}

void ew_sys_leave(uint64_t signal_mask)
{
    if (__atomic_exchange_n(&lock, UNLOCKED, __ATOMIC_RELEASE) == CONTENDED)
        EW_SYS(SYS_futex, &lock, FUTEX_WAKE_PRIVATE, 1);
    EW_SYS(SYS_rt_sigprocmask, SIG_SETMASK, &signal_mask, NULL, sizeof signal_mask);
}

void ew_sys_forget_lock(void)
{
    lock = UNLOCKED;
}
