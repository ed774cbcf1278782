/* Knows the programs that CMake, Meson and autoconf build to try out the compiler. */
#ifndef EW_COVERAGE_SOURCES_PROBES_H
#define EW_COVERAGE_SOURCES_PROBES_H

#include "base/arena.h"

/* Whether an absolute path is the source of such a program, or a file that building or running it
 * left behind. */
bool ew_is_compiler_probe(struct ew_arena *scratch, const char *path);

#endif
