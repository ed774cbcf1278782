#ifndef EW_BASE_TEXT_DEMANGLE_H
#define EW_BASE_TEXT_DEMANGLE_H

#include "base/arena.h"

/* A C++ name as its source spells it; any other name unchanged. */
const char *ew_demangle(struct ew_arena *arena, const char *name);

/* The same without the function's parameters and return type. */
const char *ew_demangle_bare(struct ew_arena *arena, const char *name);

/* Whether a symbol is the one meant by `wanted`: mangled or not, with or without its parameters,
 * and with the shell's wildcards. */
bool ew_name_matches(const char *symbol, const char *wanted);

#endif
