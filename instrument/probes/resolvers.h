/* Keeps ifunc resolvers uninstrumented. In a static link a resolver runs before thread-local
 * storage exists, so neither it nor its callees may count. Its callees in this module are replaced
 * by uninstrumented copies. */
#ifndef EW_INSTRUMENT_PROBES_RESOLVERS_H
#define EW_INSTRUMENT_PROBES_RESOLVERS_H

#include "ir/values.h"

void ew_shield_resolvers(struct ew_job *job);

#endif
