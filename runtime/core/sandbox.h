/* Which system calls the runtime may still make. A seccomp filter can kill the process for any of
 * them, and asking the kernel whether there is one is such a call. So this goes by what can be seen
 * in memory.
 *
 * A filter goes in through prctl or syscall. The driver has the linker route a binary's calls of
 * both through its runtime, which therefore knows. Of any other object it knows only whether it
 * imports them. A filter that was inherited has let the runtime start, and is taken to be mild. */
#ifndef EW_RUNTIME_CORE_SANDBOX_H
#define EW_RUNTIME_CORE_SANDBOX_H

#include <stdbool.h>

/* Set once a filter is known to be in place. The runtime then makes no system call at all. */
extern _Atomic bool ew_is_sandboxed;

/* For a library that is loaded after a filter went in. It has got that far, so it may open files.
 */
void ew_sandbox_start(void);

/* Call it in a forked child, before ew_may_ask_peers and ew_may_use_files. */
void ew_sandbox_follow_fork(void);

/* False where the loader's lock may be held by a thread that a fork left behind. */
bool ew_may_ask_peers(void);

/* Whether no filter can have gone in. Cost: the relocations of the objects that are not ours. */
bool ew_may_use_files(void);

#endif
