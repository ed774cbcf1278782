/* Pseudo-probes: marks on the source-level graph that survive optimization.
 *
 * A probe is a call with a constant id, to a function that writes only memory that the
 * program cannot see. The optimizer may copy, inline and move it, but must run it as often
 * as the source says. Until lowering, the module's metadata holds the descriptions; ids
 * count through them in order. */
#ifndef EW_INSTRUMENT_PROBES_H
#define EW_INSTRUMENT_PROBES_H

#include "ir/embed.h"

/* The pass. It leaves alone a module that has been through it. */
int ew_insert_probes(struct ew_job *job);

/* NULL if the module has no probes. */
LLVMValueRef ew_probe_function(LLVMModuleRef module);

/* Takes the descriptions out of the module. */
ew_blobs ew_take_descriptions(struct ew_job *job);

#endif
