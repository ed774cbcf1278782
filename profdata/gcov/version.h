/* The version word in the header of a .gcno or .gcda file. */
#ifndef EW_PROFDATA_GCOV_VERSION_H
#define EW_PROFDATA_GCOV_VERSION_H

#include "base/arena.h"
#include "base/error.h"

/* Computes the word for `version` (MAJOR.MINOR). If that is NULL, asks the program `tool` for its
 * version. If both are NULL, asks the installed gcov, and falls back to 12.2. */
int ew_gcov_version_word(struct ew_arena *arena, const char *version, const char *tool,
                         uint32_t *word, struct ew_error *error);

#endif
