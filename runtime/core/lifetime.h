/* What the runtime does when its binary is loaded and unloaded, and when the program asks. */
#ifndef EW_RUNTIME_CORE_LIFETIME_H
#define EW_RUNTIME_CORE_LIFETIME_H

#include "runtime/core/peers.h"

extern _Atomic bool ew_has_started;

/* Does all the work on files that counting needs. Any further call does nothing. Instrumented code
 * may run before its binary's constructor, and then calls it first. */
void ew_start(bool program_is_starting);

/* At exit or unloading. Code that runs afterwards still counts. */
void ew_finish(void);

ew_server ew_serve;

#endif
