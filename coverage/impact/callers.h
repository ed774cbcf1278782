/* The functions from which some changed functions may be reached.
 *
 * Direct calls come from the records, which have those of operators, constructors and templates
 * too. The rest go by name: a virtual function is reached from each call of its name, a function
 * whose address is taken from there and from the users of the table that holds it, and a lambda
 * from the function around it. */
#ifndef EW_COVERAGE_IMPACT_CALLERS_H
#define EW_COVERAGE_IMPACT_CALLERS_H

#include "coverage/impact/verdict.h"

struct ew_callers {
    EW_VECTOR(struct ew_changed_function) functions;
    struct ew_map names; /* the keys of all that was reached, the changed functions too */
};

/* For the functions that the verdict has asked about. The project must be parsed. */
struct ew_callers ew_callers_find(struct ew_verdict *verdict);

#endif
