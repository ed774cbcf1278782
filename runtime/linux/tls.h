/* The one thread-local word of this binary, in which generated code finds its thread's counters.
 * See EW_BIAS in profdata/abi/layout.h. */
#ifndef EW_RUNTIME_LINUX_TLS_H
#define EW_RUNTIME_LINUX_TLS_H

#include <stdint.h>

/* Tells live threads apart. A new thread may get that of one that has ended. */
static inline uintptr_t ew_thread_pointer(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

/* The word's offset from every thread's pointer, or 0 if the loader had no static room left for it.
 * This may call malloc and change vector registers. */
intptr_t ew_tls_offset(void);

#endif
