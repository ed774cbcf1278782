/* An ifunc resolver runs before thread-local storage exists in a static link, so neither it
 * nor what it calls may count. Its helpers in this module get uncounted copies for its use. */
#ifndef EW_INSTRUMENT_PROBES_RESOLVERS_H
#define EW_INSTRUMENT_PROBES_RESOLVERS_H

#include "ir/values.h"

void ew_shield_resolvers(struct ew_job *job);

#endif
