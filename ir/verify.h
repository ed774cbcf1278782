/* The checking mode. After each pass:
 *
 * - LLVM's verifier accepts the module;
 * - a pass that says that it changed nothing has changed nothing;
 * - every probe has a constant id, and new probes have an id each;
 * - a function keeps its entry count, and if all its branches had weights they still do;
 * - a loop keeps its hints, such as those of `#pragma unroll`, unless the loop is gone;
 * - if all of a function's calls had source locations, they still do;
 * - and what the pass's `keeps` column promises holds too (pipeline/passes.def). */
#ifndef EW_IR_VERIFY_H
#define EW_IR_VERIFY_H

#include "ir/job.h"

/* What the checks need to know of the module before the pass. It lies in the job's arena. */
struct ew_invariants;
struct ew_invariants *ew_invariants_read(struct ew_job *job);

int ew_verify(struct ew_job *job, enum ew_pass_id pass, const struct ew_invariants *before,
              enum ew_outcome outcome);

#endif
