/* What `edgewise explain` prints: the optimizer's remarks on the functions that match a pattern. */
#ifndef EW_PROFDATA_TOOLS_EXPLAIN_H
#define EW_PROFDATA_TOOLS_EXPLAIN_H

#include "profdata/io/journals.h"

/* Fails if no function with such a name has remarks. */
int ew_explain(struct ew_writer *out, ew_found_journals found, const char *pattern, bool as_dot,
               struct ew_error *error);

#endif
