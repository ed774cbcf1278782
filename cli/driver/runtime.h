/* The runtime's part in a link: which object to use, and what to tell it. */
#ifndef EW_CLI_DRIVER_RUNTIME_H
#define EW_CLI_DRIVER_RUNTIME_H

#include "base/bytes.h"
#include "cli/driver/command.h"

/* Fails, naming the cause, for a target, C library or kind of link in which the runtime cannot
 * work. */
int ew_check_platform(const struct ew_command *command, struct ew_error *error);

/* Returns a copy of the runtime's object with its `struct ew_link_facts` filled in. */
int ew_prepare_runtime(struct ew_arena *arena, const char *support_directory,
                       const struct ew_command *command, struct ew_bytes *object,
                       struct ew_error *error);

/* Archives the counts of earlier builds, in the directory that this one will use. */
void ew_tidy_profile_directory(const struct ew_command *command);

#endif
