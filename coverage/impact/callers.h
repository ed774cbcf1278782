/* The places in functions from which some changed functions may be reached, by the names alone.
 *
 * An operator goes by the names in its heading, and the parts of a class by the class's name, so
 * implicit calls are found too. Cost: linear in the project's text. */
#ifndef EW_COVERAGE_IMPACT_CALLERS_H
#define EW_COVERAGE_IMPACT_CALLERS_H

#include "coverage/impact/verdict.h"

struct ew_call_place {
    struct ew_changed_function function;
    uint32_t lexeme;
};
typedef EW_VECTOR(struct ew_call_place) ew_call_places;

/* For the functions that the verdict has asked about. Only places that have counts are listed. */
ew_call_places ew_places_that_reach(struct ew_verdict *verdict);

#endif
