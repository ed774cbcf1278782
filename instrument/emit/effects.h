/* Adjusts memory attributes for instrumentation. A `const` or `pure` function has side effects once
 * it counts; if it kept its attributes, the optimizer would merge and drop calls to it, here and in
 * other files. */
#ifndef EW_INSTRUMENT_EMIT_EFFECTS_H
#define EW_INSTRUMENT_EMIT_EFFECTS_H

#include "ir/values.h"

/* Declares a placeholder function. The optimizer may copy and move its calls but not merge or drop
 * them, and knows that they do not touch the program's memory. */
LLVMValueRef ew_declare_mark(struct ew_job *job, const char *name, LLVMTypeRef *parameters,
                             unsigned parameter_count);

/* Widens the memory attributes of definitions, declarations and call sites to allow probes. */
void ew_effects_admit_probes(struct ew_job *job);

/* Drops the memory attributes of whatever may run probes, since counters are ordinary memory. */
void ew_effects_admit_counters(struct ew_job *job);

#endif
