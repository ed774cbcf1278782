/* What `const` and `pure` promise is no longer true once a function counts. Left as they
 * are, the optimizer would merge and drop its calls, here and in other files. */
#ifndef EW_INSTRUMENT_EMIT_EFFECTS_H
#define EW_INSTRUMENT_EMIT_EFFECTS_H

#include "ir/values.h"

/* Declares a function whose calls the optimizer may copy and move, but must neither merge nor
 * drop, and which it knows to disturb nothing of the program's. */
LLVMValueRef ew_declare_mark(struct ew_job *job, const char *name, LLVMTypeRef *parameters,
                             unsigned parameter_count);

/* Lets definitions, declarations and call sites run probes. */
void ew_effects_admit_probes(struct ew_job *job);

/* Lets whatever could run probes write counters, which are ordinary memory. */
void ew_effects_admit_counters(struct ew_job *job);

#endif
