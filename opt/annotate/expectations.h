/* The __builtin_expect of a branch, before LLVM has lowered it to weights. */
#ifndef EW_OPT_ANNOTATE_EXPECTATIONS_H
#define EW_OPT_ANNOTATE_EXPECTATIONS_H

#include "ir/graph.h"

/* The successor of a two-way branch that the programmer expects, or -1. */
int ew_expected_successor(LLVMValueRef terminator);

/* Removes it, since its lowering would overwrite the branch's weights. */
void ew_drop_expectation(LLVMValueRef terminator);

#endif
