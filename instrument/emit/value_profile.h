/* Sampling the values of sites (ir/sites.h) and the outcomes of branches into groups of counters
 * (profdata/abi/samples.h).
 * Like a count, a sample is first a mark, which the three passes refine in turn. */
#ifndef EW_INSTRUMENT_EMIT_VALUE_PROFILE_H
#define EW_INSTRUMENT_EMIT_VALUE_PROFILE_H

#include "ir/sites.h"
#include "profdata/format/notes_writer.h"

/* Marks a site, whose number counts through the whole module. */
LLVMValueRef ew_mark_site(struct ew_job *job, struct ew_ir_site site, uint32_t number);

/* Marks a branch to be watched, under the name of a probe. */
void ew_mark_pattern_site(struct ew_job *job, LLVMValueRef branch, uint32_t probe);

/* Gives a group to each watch, and to each site that still has a mark on a value that is not
 * constant, and gives the functions that may be called indirectly their prefixes. */
void ew_assign_groups(struct ew_job *job, struct ew_notes_writer *notes);

/* NULL if the module has no marks of sites. */
LLVMValueRef ew_site_mark_function(LLVMModuleRef module);

void ew_expand_site_mark(struct ew_job *job, LLVMValueRef mark, LLVMValueRef counters);

#endif
