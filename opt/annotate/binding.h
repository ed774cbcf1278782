/* Makes hot calls to the C and C++ libraries go straight through the GOT, which saves the jump in
 * the PLT. Other functions keep lazy binding, since they may not exist at load time. */
#ifndef EW_OPT_ANNOTATE_BINDING_H
#define EW_OPT_ANNOTATE_BINDING_H

#include "opt/annotate/instances.h"

void ew_bind_hot_calls(struct ew_job *job, const struct ew_profiled_function *profiled,
                       uint64_t hot_count);

#endif
