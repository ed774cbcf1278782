/* Guesses for the code that a profile does not know: static probabilities, the programmer's
 * __builtin_expect, and how often the functions that it calls used to run. */
#ifndef EW_OPT_ANNOTATE_GUESSES_H
#define EW_OPT_ANNOTATE_GUESSES_H

#include "opt/annotate/instances.h"

struct ew_guesser {
    struct ew_job *job;
    struct ew_lookup *lookup;
    struct ew_map index_of; /* by callee */
    EW_VECTOR(uint64_t) entries;
};

/* Sets the match's `guess`, unless it is set. */
void ew_guess(struct ew_guesser *guesser, struct ew_profiled_function *profiled);

#endif
