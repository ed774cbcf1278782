/* Which directory this binary's profile goes to; docs/runtime.md has the rules. */
#ifndef EW_RUNTIME_CORE_DIRECTORY_H
#define EW_RUNTIME_CORE_DIRECTORY_H

#include "runtime/linux/text.h"

void ew_directory_start(void);

/* It is absolute, so the program is free to change directory. */
const char *ew_directory(void);

/* Makes the directory, and those above it. Returns 0 or -errno. */
int ew_directory_make(void);

/* Sets `path` to DIRECTORY/ID[-NUMBER]SUFFIX, and returns its text. */
const char *ew_directory_path(struct ew_text *path, uint64_t pool_number, const char *suffix);

#endif
