/* Pseudo-probes: marks on the source-level graph that survive optimization.
 *
 * In a build that counts, a probe is a call with a constant id, to a function that writes only
 * memory that the program cannot see. The optimizer may copy, inline and move it, but must run it
 * as often as the source says. In a build for sampling, a probe is a call of LLVM's own
 * `llvm.pseudoprobe`, which produces no code but an entry in a table of addresses.
 *
 * Until a later pass takes them, the module's metadata holds the functions' descriptions. Probe ids
 * count through those in order. */
#ifndef EW_INSTRUMENT_PROBES_PROBES_H
#define EW_INSTRUMENT_PROBES_PROBES_H

#include "ir/embed.h"

/* The two passes that insert probes. Each skips a module that it has already processed. */
enum ew_outcome ew_insert_probes(struct ew_job *job);
enum ew_outcome ew_insert_sample_probes(struct ew_job *job);

/* The function that counting probes call; NULL if the module has none. */
LLVMValueRef ew_probe_function(LLVMModuleRef module);

LLVMValueRef ew_build_sample_probe(struct ew_job *job, LLVMValueRef before, uint64_t index);

/* These remove the descriptions from the module. */
ew_blobs ew_take_descriptions(struct ew_job *job);
ew_blobs ew_take_sampled_descriptions(struct ew_job *job);

#endif
