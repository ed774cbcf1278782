/* The inline stack of each copy of a probe, in a training build.
 *
 * Calls and probes carry `!callsite` metadata. When LLVM inlines a call it appends that call's
 * numbers to those of the calls that it copies, so no debug information is needed. */
#ifndef EW_INSTRUMENT_PROBES_INLINE_STACKS_H
#define EW_INSTRUMENT_PROBES_INLINE_STACKS_H

#include "ir/fingerprint.h"
#include "profdata/model/record.h"

void ew_stack_mark_calls(struct ew_job *job, struct ew_arena *arena,
                         const struct ew_function *function, ew_values calls);
void ew_stack_mark_probe(struct ew_job *job, LLVMValueRef probe);

bool ew_stack_is_marked(struct ew_job *job, LLVMValueRef probe);

/* Empty if the probe was not inlined, or was not marked. */
struct ew_inline_stack ew_stack_of_probe(struct ew_job *job, struct ew_arena *arena,
                                         LLVMValueRef probe);

void ew_stacks_remove(struct ew_job *job);

#endif
