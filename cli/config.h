/* edgewise.toml, in the current directory or the nearest above it: a table for each command, with
 * its options under their long names. */
#ifndef EW_CLI_CONFIG_H
#define EW_CLI_CONFIG_H

#include "cli/command.h"

/* Like ew_parse_arguments, with the options of `table` first. One that the command line has is not
 * taken from the file, and a relative path in the file starts at the file's directory. */
int ew_parse_configured(struct ew_arena *arena, const char *table, const struct argp *parser,
                        int argc, char **argv, void *input, ew_strings *operands,
                        struct ew_error *error);

#endif
