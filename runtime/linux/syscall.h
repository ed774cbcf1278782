/* Raw system calls, for the files of this folder alone. The runtime is a guest: the program may
 * have replaced, and instrumented, any function of the C library, and its errno is its own. Calls
 * return the kernel's result, which is -errno on failure. */
#ifndef EW_RUNTIME_LINUX_SYSCALL_H
#define EW_RUNTIME_LINUX_SYSCALL_H

#include <errno.h>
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

#endif
