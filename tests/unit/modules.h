/* LLVM modules for tests, from text. */
#ifndef EW_TESTS_UNIT_MODULES_H
#define EW_TESTS_UNIT_MODULES_H

#include "ir/values.h"
#include "tests/unit/graphs.h"

#include <string.h>

/* A job without a host. Its module has a function `f`. */
struct ew_job ew_test_job(const char *text);
void ew_test_job_free(struct ew_job *job);

/* An instruction or block of `f`, by name. */
LLVMValueRef ew_test_named(const struct ew_job *job, const char *name);

#endif
