/* The executable or library that this copy of the runtime is linked into. */
#ifndef EW_RUNTIME_CORE_BINARY_H
#define EW_RUNTIME_CORE_BINARY_H

#include "profdata/abi/layout.h"

#include <stddef.h>

extern const struct ew_module ew_first_module[] __asm__("__start_" EW_MODULES_SECTION)
    __attribute__((weak, visibility("hidden")));
extern const struct ew_module ew_modules_end[] __asm__("__stop_" EW_MODULES_SECTION)
    __attribute__((weak, visibility("hidden")));

extern const struct ew_link_facts ew_link_facts;

extern struct ew_binary {
    uint64_t id;
    size_t counter_count;
} ew_binary;

/* Fills in `ew_binary`, and tells each module where its counters lie in a slab. */
void ew_binary_start(void);

#endif
