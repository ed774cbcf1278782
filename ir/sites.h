/* Sites whose values are sampled in training: indirect calls, and copies, fills and comparisons
 * of a size that is not constant. Both builds number them alike, in the function's order. */
#ifndef EW_IR_SITES_H
#define EW_IR_SITES_H

#include "ir/values.h"
#include "profdata/model/function.h"

struct ew_ir_site {
    LLVMValueRef call, value;
    enum ew_site_kind kind;
};
typedef EW_VECTOR(struct ew_ir_site) ew_ir_sites;

ew_ir_sites ew_ir_sites_find(struct ew_arena *arena, LLVMValueRef function);

#endif
