/* The link flags that choose a program's heap, and put its hot code on huge pages. */
#ifndef EW_CLI_DRIVER_MEMORY_H
#define EW_CLI_DRIVER_MEMORY_H

#include "cli/driver/command.h"

/* Appends to `added` what goes before the user's arguments. Libraries get nothing. */
int ew_add_memory_flags(struct ew_arena *arena, const char *support_directory,
                        struct ew_command *command, ew_strings *added, struct ew_error *error);

#endif
