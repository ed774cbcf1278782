/* Keeps the weights true through LLVM's first simplifications.
 *
 * Clang joins the two tests of `while (a && b)` in a phi, and leaves scopes through a switch. When
 * SimplifyCFG threads a way around such a block, the branch that stays keeps the weights of all
 * ways, and every count after it is off. So those passes are run here, while the weights still
 * stand for known counts, and the flow is balanced again (cfg/infer.h). */
#ifndef EW_OPT_RECOUNT_H
#define EW_OPT_RECOUNT_H

#include "ir/job.h"

int ew_recount(struct ew_job *job);

#endif
