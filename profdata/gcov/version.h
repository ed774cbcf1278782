/* The word by which a .gcno or .gcda file says which gcov it is for. */
#ifndef EW_PROFDATA_GCOV_VERSION_H
#define EW_PROFDATA_GCOV_VERSION_H

#include "base/arena.h"
#include "base/error.h"

/* For `version`, as MAJOR.MINOR; if that is NULL, for the program `tool`; and if that is too, for
 * the installed gcov or else 12.2. */
int ew_gcov_version_word(struct ew_arena *arena, const char *version, const char *tool,
                         uint32_t *word, struct ew_error *error);

#endif
