/* How generated code finds the running thread's counters. See EW_BIAS in profdata/abi/layout.h. */
#ifndef EW_INSTRUMENT_EMIT_ACCESS_H
#define EW_INSTRUMENT_EMIT_ACCESS_H

#include "ir/values.h"

/* The variable that `ew_module.position` points at; made on first use. */
LLVMValueRef ew_module_position(struct ew_job *job);

/* Looks up the address of this module's counters before `at`, where it may split the block. */
LLVMValueRef ew_look_up_counters(struct ew_job *job, LLVMValueRef at);

/* Splits a block before `at`, and moves the builder into a new block that runs if `condition`
 * holds, as it seldom will. */
LLVMBasicBlockRef ew_build_rarely(struct ew_job *job, LLVMValueRef condition, LLVMValueRef at);

/* Adds `amount` to a counter, before `at`. */
void ew_build_increment(struct ew_job *job, LLVMValueRef at, LLVMValueRef counters,
                        LLVMValueRef index, LLVMValueRef amount);

/* Calls one of the samplers of runtime/core/sample.c, at the least cost to the code around it. */
void ew_build_sampler_call(struct ew_job *job, const char *name, LLVMValueRef group,
                           LLVMValueRef value);

/* Keeps sanitizers from checking an instruction of ours. */
LLVMValueRef ew_unchecked(struct ew_job *job, LLVMValueRef instruction);

#endif
