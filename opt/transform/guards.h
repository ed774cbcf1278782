/* Keeps branch weights true where LLVM rotates a loop that has several exits.
 *
 * Rotation copies the header's test ahead of the loop, as a guard. LLVM takes that test for the
 * only way out, and has the guard leave once in as few as 128 entries. If the loop is mostly left
 * by a `break`, and the guard would end an outer loop, all of that outer loop then seems far colder
 * than it is. With the test's own weights on both copies, every later block keeps its count. */
#ifndef EW_OPT_TRANSFORM_GUARDS_H
#define EW_OPT_TRANSFORM_GUARDS_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Asks for this in a function, also when a link optimizes it again. */
void ew_watch_guards(LLVMValueRef function);

/* Before LLVM's pass, given the terminator of a loop's header and how many blocks leave the loop.
 * Returns the weights to restore, or NULL. */
LLVMValueRef ew_weights_to_keep(LLVMValueRef test, size_t exiting_count);

/* After it. `entry` is the terminator of what was the loop's preheader. */
void ew_weigh_guard(LLVMValueRef entry, LLVMValueRef test, LLVMValueRef weights);

#ifdef __cplusplus
}
#endif

#endif
