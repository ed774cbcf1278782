/* Clang's flags for its own profiles, which would do nothing beside ours. Each is obeyed, or
 * refused or warned of by name. Those that choose the kind of build are in cli/driver/command.c. */
#ifndef EW_CLI_DRIVER_PROFILE_FLAGS_H
#define EW_CLI_DRIVER_PROFILE_FLAGS_H

#include "cli/driver/command.h"

/* Fills in the settings' selection, and takes out the arguments that clang would refuse. */
int ew_take_profile_flags(struct ew_arena *arena, struct ew_command *command,
                          struct ew_error *error);

#endif
