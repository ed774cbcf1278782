/* Finds the names that functions had before an edit renumbered them (opt/match/ordinals.h).
 *
 * Such a name may now be another function's, so this must come before any lookup by name. A
 * *series* is what clang numbers together, such as the lambdas of one function. Its old and new
 * members are paired by their code. The pairs then apply to every name that mentions a member: the
 * copies of std::sort for two lambdas have the same code, and only their names tell them apart.
 *
 * Sets each match's `former_name`, and gives the fingerprints' callees their former ids. */
#ifndef EW_OPT_ANNOTATE_RENUMBERING_H
#define EW_OPT_ANNOTATE_RENUMBERING_H

#include "opt/annotate/instances.h"

void ew_undo_renumbering(struct ew_arena *arena, struct ew_lookup *lookup, const char *source_file,
                         ew_profiled_functions functions);

#endif
