/* The targets on which programs can be counted: Linux with glibc, on x86-64 and AArch64. */
#ifndef EW_PIPELINE_TARGET_H
#define EW_PIPELINE_TARGET_H

#include "base/error.h"

/* For a target triple: the name that `uname -m` gives, or NULL for any other processor. */
const char *ew_target_machine(const char *triple);

/* True also for NULL, which stands for the default target. */
bool ew_target_is_host(const char *triple);

/* Fails, naming the triple, for any other target. */
int ew_check_target(const char *triple, struct ew_error *error);

#endif
