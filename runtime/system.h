/* Raw system calls. The runtime is a guest: the program may have replaced, and
 * instrumented, any function of the C library, and its errno is its own.
 * Calls return the kernel's result, which is -errno on failure. */
#ifndef EW_RUNTIME_SYSTEM_H
#define EW_RUNTIME_SYSTEM_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static inline long ew_system_call(long number, long a, long b, long c, long d, long e, long f)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
#else
#error "Edgewise runs on x86-64 and AArch64"
#endif
}

#define EW_SYS_PADDED(number, a, b, c, d, e, f, ...)                                               \
    ew_system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
/* EW_SYS(SYS_close, fd) */
#define EW_SYS(...) EW_SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

/* Zeroed private memory, at `address` if that is not NULL. NULL on failure. */
void *ew_sys_map_private(void *address, size_t size_bytes);

/* Opens a regular file with one name, without following a link to it. -ELOOP for any other. */
int ew_sys_open_regular(const char *path, int flags, struct stat *status);

/* Both transfer everything or return an error. */
int ew_sys_read_at(int fd, void *data, size_t size_bytes, size_t offset);
int ew_sys_write(int fd, const void *data, size_t size_bytes);

/* Gives a file real disk blocks, so that a full disk cannot become SIGBUS later. */
int ew_sys_preallocate(int fd, size_t size_bytes);

/* Makes the directories above the last component of `path`. */
int ew_sys_make_parents(char *path);

uint64_t ew_sys_now_ns(void);

/* Between these, this thread takes no signal and no other thread is in the runtime. */
uint64_t ew_sys_enter(void);
void ew_sys_leave(uint64_t signal_mask);
/* In a forked child, where the lock's holder no longer exists. */
void ew_sys_forget_lock(void);

#endif
