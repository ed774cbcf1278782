/* Exit points: instructions that may not return, or may return twice.
 *
 * The counts before an exit point cannot be derived from those after it, or the reverse. */
#ifndef EW_INSTRUMENT_SOURCE_MAY_NOT_RETURN_H
#define EW_INSTRUMENT_SOURCE_MAY_NOT_RETURN_H

#include "base/map.h"
#include "ir/values.h"

/* The functions of a module that always return. A zeroed one knows of none. */
struct ew_returning {
    struct ew_map functions;
};

/* A function always returns if it has no exit point, no recursion, and no loop that waits for
 * another thread or has no exit. Cost: O(instructions). */
struct ew_returning ew_returning_find(struct ew_job *job);

/* Whether calls to the function are sure to run this body, or one from the same source. */
bool ew_has_final_body(LLVMValueRef function);

/* Whether this is a call that may exit, block, throw, longjmp or fork. Such a call may also return
 * on another thread. */
bool ew_call_may_not_return(const struct ew_returning *returning, LLVMValueRef instruction);

/* Whether this is an exit point: such a call, or a volatile store, which LLVM too assumes may
 * trap. */
bool ew_may_not_return(const struct ew_returning *returning, LLVMValueRef instruction);

/* setjmp, vfork, and a coroutine's suspension. */
bool ew_returns_twice(LLVMValueRef instruction);

/* A volatile or atomic access, or a fence. */
bool ew_synchronizes(LLVMValueRef instruction);

#endif
