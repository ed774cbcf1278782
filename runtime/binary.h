/* The executable or library that this copy of the runtime is linked into: its modules,
 * its identity and the names of its files. Used under ew_sys_enter only. */
#ifndef EW_RUNTIME_BINARY_H
#define EW_RUNTIME_BINARY_H

#include "profdata/layout.h"
#include "runtime/system.h"

#include <limits.h>

extern const struct ew_module ew_first_module[] __asm__("__start_" EW_MODULES_SECTION)
    __attribute__((weak, visibility("hidden")));
extern const struct ew_module ew_modules_end[] __asm__("__stop_" EW_MODULES_SECTION)
    __attribute__((weak, visibility("hidden")));

extern struct ew_link_facts ew_link_facts;

extern struct ew_binary {
    uint64_t id;
    size_t counter_count, slab_bytes; /* `slab_bytes` is 0 until ew_binary_survey */
    bool fold_wanted;                 /* the directory is new, or a fold was cut short */
    bool finished;                    /* our destructor has run */
} ew_binary;

/* Fills in `ew_binary` and settles the profile directory. */
void ew_binary_survey(void);

#define EW_NO_INDEX UINT_MAX

/* DIRECTORY/ID[.INDEX]SUFFIX. There are two buffers, so the result outlives one more call. */
char *ew_binary_path(unsigned index, const char *suffix);
const char *ew_binary_directory(void);

/* Says on standard error, the first time only, that counts are missing and why. */
void ew_binary_complain(int error);

#endif
