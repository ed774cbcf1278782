/* Reads 16 bytes or more at once, of which the program may own only some, and finds a lane among
 * them.
 *
 * A load past the end of an object is undefined in IR, whatever becomes of the extra bytes. So the
 * load is inline assembly, of which the optimizer knows only that it reads near its argument. The
 * rest is ordinary vector IR, in the forms that SSE2 and NEON do best. */
#ifndef EW_IR_WIDE_H
#define EW_IR_WIDE_H

#include "ir/values.h"

enum { EW_VECTOR_BYTES = 16, EW_MOST_LANES = 64 };

/* NULL, or why the function must not read bytes that its source does not. */
const char *ew_wide_obstacle(LLVMValueRef function);

/* Whether `size_bytes` bytes from `address` on lie in one page, whatever the size of pages. */
LLVMValueRef ew_build_within_page(struct ew_job *job, LLVMValueRef address, unsigned size_bytes);

/* `lanes` is 16 times a power of two. */
LLVMValueRef ew_build_wide_load(struct ew_job *job, LLVMValueRef address, unsigned lanes);
bool ew_is_wide_load(LLVMValueRef instruction);

LLVMValueRef ew_build_splat(struct ew_job *job, LLVMValueRef element, unsigned lanes);

/* A vector of truth values as an integer, which is 0 if none is true. */
LLVMValueRef ew_build_lane_mask(struct ew_job *job, LLVMValueRef truths);

/* How many lanes of a mask come before its first true one, or after its last, as an i64. */
LLVMValueRef ew_build_false_lanes(struct ew_job *job, LLVMValueRef mask, bool from_last);

#endif
