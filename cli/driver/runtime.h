/* The runtime's part in a link: which object to use, and what to tell it. */
#ifndef EW_CLI_DRIVER_RUNTIME_H
#define EW_CLI_DRIVER_RUNTIME_H

#include "base/bytes.h"
#include "cli/driver/command.h"

/* Fails, by name, for a target, a C library or a kind of link in which the runtime cannot work. */
int ew_check_platform(const struct ew_command *command, struct ew_error *error);

/* A copy of the runtime's object that knows where its profiles go. */
int ew_prepare_runtime(struct ew_arena *arena, const char *support_directory,
                       const struct ew_command *command, struct ew_bytes *object,
                       struct ew_error *error);

/* Archives the counts of earlier builds, in the directory that this one will use. */
void ew_tidy_profile_directory(const struct ew_command *command);

#endif
