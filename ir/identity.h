/* How an IR function is identified in a profile. The training build and the optimized build must
 * agree on this, so both use this module. */
#ifndef EW_IR_IDENTITY_H
#define EW_IR_IDENTITY_H

#include "ir/values.h"

/* The function that the probes of instrument/probes/probes.h call. */
#define EW_PROBE_NAME "__edgewise_probe"

/* The intrinsic that the sample probes of instrument/probes/sample_blocks.h call. */
#define EW_SAMPLE_PROBE_NAME "llvm.pseudoprobe"
bool ew_is_sample_probe(LLVMValueRef instruction);

/* Whether the function has a body that may be instrumented. */
bool ew_is_profiled(LLVMValueRef function);

const char *ew_source_file_of(struct ew_arena *arena, LLVMModuleRef module);

/* The module's source file for a function with internal linkage, else "". */
const char *ew_unit_of(struct ew_arena *arena, LLVMValueRef function);

#endif
