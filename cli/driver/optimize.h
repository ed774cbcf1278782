/* What the flags of an optimized build need from clang and the linker. */
#ifndef EW_CLI_DRIVER_OPTIMIZE_H
#define EW_CLI_DRIVER_OPTIMIZE_H

#include "cli/driver/command.h"

/* Hands clang's own profile to clang, decides where the late steps run, and adds the options for
 * LLVM. It changes the command's arguments and settings. */
int ew_settle_optimization(struct ew_arena *arena, struct ew_command *command,
                           struct ew_error *error);

#endif
