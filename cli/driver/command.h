/* What a compiler command line asks for, as far as the driver needs to know. */
#ifndef EW_CLI_DRIVER_COMMAND_H
#define EW_CLI_DRIVER_COMMAND_H

#include "pipeline/settings.h"
#include "profdata/abi/layout.h"

struct ew_command {
    struct ew_settings settings;
    ew_strings arguments; /* for clang: all but our own flags */
    ew_ids options;       /* the places among them of the options, as opposed to values and files */
    bool has_our_flags, has_input;
    bool wants_runtime; /* an instrumentation flag, or -lgcov */
    bool links;         /* it ends in an executable or a shared library */
    bool makes_library;
    enum ew_naming naming;
    const char *target;     /* or NULL */
    bool optimizes_at_link; /* with LTO, in a linker that can load the plugin */

    const char *output;
    const char *link_dependencies; /* the file in which the linker lists its inputs, or NULL */
    /* Each is the flag that caused the condition, or NULL. */
    const char *foreign_abi, *without_libc, *without_start_files;
    bool is_static, names_libc, names_start_file;
};

/* For FLAG or FLAG=VALUE: the value, "" if there is none. NULL for any other argument. */
const char *ew_flag_value(const char *argument, const char *flag);

/* `arguments` has no program name, and its response files are already expanded. */
int ew_command_parse(struct ew_arena *arena, ew_strings arguments, struct ew_command *command,
                     struct ew_error *error);

#endif
