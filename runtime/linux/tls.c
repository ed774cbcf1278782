#include "runtime/linux/tls.h"

/* Reached through a TLS descriptor. The loader then uses static TLS while it has room, and
 * the heap after that, so any number of instrumented libraries can be loaded. */
_Thread_local uint64_t ew_thread_word;

intptr_t ew_tls_offset(void)
{
    intptr_t descriptor, offset;
#ifdef __x86_64__
    __asm__ volatile("movq %%rsp, %%rbx\n\t" /* the loader may call malloc, so align the stack */
                     "andq $-16, %%rsp\n\t"
                     "leaq ew_thread_word@tlsdesc(%%rip), %%rax\n\t"
                     "movq %%rax, %0\n\t"
                     "call *ew_thread_word@tlscall(%%rax)\n\t"
                     "movq %%rbx, %%rsp"
                     : "=r"(descriptor), "=a"(offset)
                     :
                     : "rbx", "cc", "memory");
#else
    __asm__ volatile("adrp x0, :tlsdesc:ew_thread_word\n\t"
                     "ldr x1, [x0, #:tlsdesc_lo12:ew_thread_word]\n\t"
                     "add x0, x0, #:tlsdesc_lo12:ew_thread_word\n\t"
                     "mov %0, x0\n\t"
                     ".tlsdesccall ew_thread_word\n\t"
                     "blr x1\n\t"
                     "mov %1, x0"
                     : "=&r"(descriptor), "=r"(offset)
                     :
                     : "x0", "x1", "x30", "cc", "memory");
#endif
    /* In an executable the linker has replaced the descriptor by the offset. In a library, the
     * descriptor of a variable in static TLS holds the offset as its argument. */
    return descriptor == offset || ((const intptr_t *)descriptor)[1] == offset ? offset : 0;
}
