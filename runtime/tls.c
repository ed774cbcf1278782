#include "runtime/tls.h"

/* Reached through a TLS descriptor. The loader then uses static TLS while it has room, and
 * the heap after that, so any number of instrumented libraries can be loaded. */
_Thread_local uint64_t __edgewise_thread;

#ifdef __x86_64__

/* Generated code reads the variable at this offset from the thread pointer, which is much
 * quicker than asking the loader. While it is 0 they read the thread pointer itself, which lacks
 * EW_BIAS, and so call __edgewise_attach. */
intptr_t __edgewise_thread_offset;

struct located {
    intptr_t descriptor, offset;
};

/* Not inlined: some loaders' descriptor calls clobber vector registers. */
__attribute__((noinline)) static struct located locate(void)
{
    struct located found;
    __asm__ volatile("movq %%rsp, %%rbx\n\t" /* the loader may call malloc, so align the stack */
                     "andq $-16, %%rsp\n\t"
                     "leaq __edgewise_thread@tlsdesc(%%rip), %%rax\n\t"
                     "movq %%rax, %0\n\t"
                     "call *__edgewise_thread@tlscall(%%rax)\n\t"
                     "movq %%rbx, %%rsp"
                     : "=r"(found.descriptor), "=a"(found.offset)
                     :
                     : "rbx", "cc", "memory");
    return found;
}

uint64_t *ew_this_thread(void)
{
    return (uint64_t *)((uintptr_t)__builtin_thread_pointer() + (uintptr_t)locate().offset);
}

/* In an executable the linker has replaced the descriptor by the offset. In a library, the
 * descriptor of a variable in static TLS holds the offset as its argument. */
void ew_tls_publish_offset(void)
{
    struct located found = locate();
    if (found.descriptor == found.offset || ((const intptr_t *)found.descriptor)[1] == found.offset)
        __edgewise_thread_offset = found.offset;
}

#else /* descriptors are the default here, and generated code uses them too */

uint64_t *ew_this_thread(void)
{
    return &__edgewise_thread;
}

void ew_tls_publish_offset(void)
{
}

#endif
