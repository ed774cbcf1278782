/* Tests for the common cases of a hot switch ahead of it.
 *
 * A jump table costs a test of its bounds, a load and an indirect jump, which the processor
 * predicts more slowly than a branch. The back end takes one case out of it, and only if that has
 * two thirds of the runs. The cases stay in the switch, so that its table stays dense. */
#ifndef EW_OPT_TRANSFORM_SWITCHES_H
#define EW_OPT_TRANSFORM_SWITCHES_H

#include "ir/job.h"

enum ew_outcome ew_test_common_cases(struct ew_job *job);

#endif
