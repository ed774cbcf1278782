/* Brings entry counts in line with the module's calls, where the profile is not exact.
 *
 * A new function that hot edited code calls gets that many entries, and guessed counts within. It
 * would otherwise be compiled as if there were no profile, and so would the calls that it makes.
 *
 * A sampled function is entered at least as often as it is called. LLVM subtracts each call that it
 * inlines from the entry count, and would take what is left of the function for cold. */
#ifndef EW_OPT_ANNOTATE_ENTRIES_H
#define EW_OPT_ANNOTATE_ENTRIES_H

#include "opt/annotate/guesses.h"

/* Also sets each function's `calls`, unless all counts are exact. */
void ew_settle_entries(struct ew_guesser *guesser, ew_profiled_functions functions,
                       uint64_t hot_count);

#endif
