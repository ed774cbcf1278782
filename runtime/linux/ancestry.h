/* Who started this process, as /proc tells it. */
#ifndef EW_RUNTIME_LINUX_ANCESTRY_H
#define EW_RUNTIME_LINUX_ANCESTRY_H

#include <stdint.h>

/* Numbers that stand for two processes. */
struct ew_launch {
    uint64_t topmost;
    uint64_t launcher; /* its parent; 0 if that is not known to be the one that started it */
};

/* The topmost of this process and its ancestors in a row that were started with `variable` set to
 * `value`. If `value` is NULL, that is this process. */
struct ew_launch ew_sys_launch(const char *name_and_sign, const char *value);

/* A hash of the executable's path. */
uint64_t ew_sys_program_number(void);

#endif
