/* The one thread-local variable of this binary. */
#ifndef EW_RUNTIME_TLS_H
#define EW_RUNTIME_TLS_H

#include <stdint.h>

/* See EW_BIAS. */
uint64_t *ew_this_thread(void);

/* If the variable is at one offset from every thread's pointer, tells generated code. */
void ew_tls_publish_offset(void);

#endif
