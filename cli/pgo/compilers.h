/* The directory bin/ of `edgewise pgo`, in which every usual name for a compiler means our driver.
 */
#ifndef EW_CLI_PGO_COMPILERS_H
#define EW_CLI_PGO_COMPILERS_H

#include "cli/pgo/stage.h"

/* Makes the directory, and changes this process's environment to use it. */
int ew_compilers_prepare(const struct ew_stage *stage);

/* Leaves the names meaning the driver with these flags, for a build tree that remembers them. */
int ew_compilers_settle(const struct ew_stage *stage, ew_strings flags);

/* The path of one of our LLVM's programs, or NULL. */
const char *ew_compilers_tool(const struct ew_stage *stage, const char *name);

/* Links an empty program with these flags. Returns NULL, or the first line of the complaint. */
const char *ew_compilers_try(const struct ew_stage *stage, ew_strings flags);

#endif
