/* Extends the renames that matching found to the functions that it did not find.
 *
 * A function that is small, or that never ran, cannot be found by its code. But if several that
 * were found have the same word replaced in their names (opt/match/words.h), the others are tried
 * with that replacement too. */
#ifndef EW_OPT_ANNOTATE_RENAMING_H
#define EW_OPT_ANNOTATE_RENAMING_H

#include "opt/annotate/instances.h"

/* Sets `former_name` where the profile has that name and not the present one, and gives the
 * fingerprints' callees their former ids. Returns whether the functions should be matched again. */
bool ew_undo_renaming(struct ew_arena *arena, struct ew_lookup *lookup, LLVMModuleRef module,
                      ew_profiled_functions functions);

#endif
