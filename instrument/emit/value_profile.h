/* Value profiling: samples the values at sites (ir/sites.h) and the outcomes of branches into
 * groups of counters (profdata/abi/samples.h). Like an increment, a sample starts as a mark, a
 * placeholder call. The counters pass assigns its group, and the increments pass expands it. */
#ifndef EW_INSTRUMENT_EMIT_VALUE_PROFILE_H
#define EW_INSTRUMENT_EMIT_VALUE_PROFILE_H

#include "ir/sites.h"
#include "profdata/format/notes_writer.h"

/* Marks a value site. `number` is its index within the module. */
LLVMValueRef ew_mark_site(struct ew_job *job, struct ew_ir_site site, uint32_t number);

/* Marks a branch to be sampled for a pattern. `probe` identifies the branch. */
void ew_mark_pattern_site(struct ew_job *job, LLVMValueRef branch, uint32_t probe);

/* Assigns a group to each pattern site and to each value site whose value is still not constant.
 * Also adds the id prefix to functions that may be called indirectly. */
void ew_assign_groups(struct ew_job *job, struct ew_notes_writer *notes);

/* The function that site marks call; NULL if the module has none. */
LLVMValueRef ew_site_mark_function(LLVMModuleRef module);

void ew_expand_site_mark(struct ew_job *job, LLVMValueRef mark, LLVMValueRef counters);

#endif
