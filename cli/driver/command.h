/* What a compiler command line asks for, as far as the driver needs to know. */
#ifndef EW_CLI_DRIVER_COMMAND_H
#define EW_CLI_DRIVER_COMMAND_H

#include "pipeline/settings.h"
#include "profdata/abi/layout.h"

enum ew_inlining { EW_INLINE_AS_USUAL, EW_INLINE_MORE, EW_INLINE_LESS };

struct ew_command {
    struct ew_settings settings;
    ew_strings arguments; /* for clang: all but our own flags */
    ew_ids options;       /* the places among them of the options, as opposed to values and files */
    ew_strings inputs;
    bool has_our_flags;
    bool is_probe;      /* compiling a configure script's test program */
    bool wants_runtime; /* an instrumentation flag, or -lgcov */
    bool links;         /* it ends in an executable or a shared library */
    bool makes_library, only_preprocesses;
    enum ew_naming naming;
    const char *target; /* or NULL */
    bool has_lto, has_fat_objects, uses_lld, sanitizes;
    bool cancels_fat_objects; /* they were asked for, and then turned off */
    bool needs_lto;           /* a flag such as -fsanitize=cfi does not work without it */
    unsigned facts;           /* a set of ew_activity_fact */

    int heap; /* in ew_heap_kinds */
    bool wants_huge_text;
    enum ew_inlining inlining;
    const char *level; /* to replace -O2 or -O3 with, or NULL */

    const char *output;
    const char *link_dependencies; /* the file in which the linker lists its inputs, or NULL */
    /* Each is the flag that caused the condition, or NULL. */
    const char *foreign_abi, *without_libc, *without_start_files;
    bool is_static, names_libc, names_start_file;
};

/* For FLAG or FLAG=VALUE: the value, "" if there is none. NULL for any other argument. */
const char *ew_flag_value(const char *argument, const char *flag);

/* Warns, unless `edgewise pgo` is watching, which speaks once for the whole build. */
void ew_command_warn(const char *text);

/* `arguments` has no program name, and its response files are already expanded. */
int ew_command_parse(struct ew_arena *arena, ew_strings arguments, struct ew_command *command,
                     struct ew_error *error);

#endif
