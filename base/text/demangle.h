/* Demangling C++ names, and matching symbols against patterns from the command line. */
#ifndef EW_BASE_TEXT_DEMANGLE_H
#define EW_BASE_TEXT_DEMANGLE_H

#include "base/arena.h"

/* A C++ or Rust name as its source spells it; any other name unchanged. */
const char *ew_demangle(struct ew_arena *arena, const char *name);

/* Like ew_demangle, without the function's parameters and return type. */
const char *ew_demangle_bare(struct ew_arena *arena, const char *name);

/* Whether `symbol` matches the user's pattern `wanted`, which may be mangled or not, may omit the
 * parameters, and may have shell wildcards. */
bool ew_name_matches(const char *symbol, const char *wanted);

#endif
