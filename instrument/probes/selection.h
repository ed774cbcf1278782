/* Which functions are counted, by clang's flags for that (`struct ew_selection`).
 *
 * Clang applies these only to its own counters, so the rules are repeated here. In a list, an entry
 * for a function decides before one for its file, then comes the compiled file, and then the
 * default. */
#ifndef EW_INSTRUMENT_PROBES_SELECTION_H
#define EW_INSTRUMENT_PROBES_SELECTION_H

#include "ir/job.h"

#include <regex.h>

typedef EW_VECTOR(regex_t *) ew_regexes;

struct ew_selector {
    const struct ew_selection *selection;
    struct ew_host_list *list; /* or NULL */
    const char *main_file;
    bool allows_unlisted;
    ew_regexes only, excluded;
};

/* Close the selector even if this fails. */
int ew_selector_open(struct ew_job *job, struct ew_selector *selector);
void ew_selector_close(struct ew_selector *selector);

/* `path` is that of the file that defines the function. */
bool ew_is_selected(struct ew_arena *arena, const struct ew_selector *selector,
                    const char *function, const char *path);

#endif
