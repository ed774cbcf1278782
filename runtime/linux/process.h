/* Facts about this process. */
#ifndef EW_RUNTIME_LINUX_PROCESS_H
#define EW_RUNTIME_LINUX_PROCESS_H

#include "runtime/linux/text.h"

/* The value after "NAME=". NULL if it is unset or empty, and in a setuid program. */
const char *ew_sys_variable(const char *name_and_sign);

/* Empty if it cannot be told. */
void ew_sys_current_directory(struct ew_text *path);

uint64_t ew_sys_pid(void);
uint64_t ew_sys_now_ns(void);
uint64_t ew_sys_wall_ns(void); /* since 1970 */

/* Random, and the same in all binaries and forks of a process until it execs. No system call. */
uint64_t ew_sys_image_number(void);

/* Differs between calls, processes and machines. */
uint64_t ew_sys_unique_number(void);

/* The same for all processes of the running kernel, and for no others. */
uint64_t ew_sys_boot_number(void);

/* UINT64_MAX for none. */
uint64_t ew_sys_file_size_limit(void);
uint64_t ew_sys_address_space_limit(void);

/* Whether any child has yet to be waited for. */
bool ew_sys_has_children(void);

/* Whether the caller is a constructor that the loader runs before the program, and not for dlopen.
 */
bool ew_sys_is_starting_program(void);

/* Between these, this thread takes no signal. */
uint64_t ew_sys_block_signals(void);
void ew_sys_restore_signals(uint64_t mask);

/* For fork() alone. They are forgotten when this binary is unloaded. */
void ew_sys_at_fork(void (*before)(void), void (*in_child)(void));

void ew_sys_yield(void);
_Noreturn void ew_sys_exit(int status);

#endif
