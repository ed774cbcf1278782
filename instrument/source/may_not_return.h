/* Stops: instructions after which control may not go on, or may go on twice.
 * Nothing about the counts before a stop follows from those after it, or the reverse. */
#ifndef EW_INSTRUMENT_SOURCE_MAY_NOT_RETURN_H
#define EW_INSTRUMENT_SOURCE_MAY_NOT_RETURN_H

#include "base/map.h"
#include "ir/values.h"

/* The functions of a module that always return. A zeroed one knows of none. */
struct ew_returning {
    struct ew_map functions;
};

/* A function returns if it has no stop, no recursion, and no loop that waits for another
 * thread or has no way out. Cost: O(instructions). */
struct ew_returning ew_returning_find(struct ew_job *job);

/* Whether calls to the function are sure to run this body, or one from the same source. */
bool ew_has_final_body(LLVMValueRef function);

/* A call that may exit, block, throw, jump or fork. It may also come back on another thread. */
bool ew_call_may_not_return(const struct ew_returning *returning, LLVMValueRef instruction);

/* Those calls, and volatile stores, which LLVM too assumes may trap. */
bool ew_may_not_return(const struct ew_returning *returning, LLVMValueRef instruction);

/* setjmp, vfork, and a coroutine's suspension. */
bool ew_returns_twice(LLVMValueRef instruction);

/* A volatile or atomic access, or a fence. */
bool ew_synchronizes(LLVMValueRef instruction);

#endif
