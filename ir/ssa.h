/* Restores SSA form after blocks were copied.
 *
 * Each instruction of a copied block now has two definitions. They can meet only at the iterated
 * dominance frontier of the two blocks (Cytron et al., 1991). A phi is made there only when some
 * use reaches it, and one that turns out to have a single value is removed again.
 *
 * Cost: for each copied instruction, the blocks between its uses and its definitions. */
#ifndef EW_IR_SSA_H
#define EW_IR_SSA_H

#include "ir/graph.h"

/* `copy` has the same instructions as `original`, in the same order. Uses that are to take either,
 * according to the path, still name the original's. */
struct ew_copied_block {
    LLVMBasicBlockRef original, copy;
};
typedef EW_VECTOR(struct ew_copied_block) ew_copied_blocks;

/* Also removes the function's dead blocks. None of the copied ones may be among them. */
void ew_ssa_repair(struct ew_job *job, LLVMValueRef function, ew_copied_blocks blocks);

#endif
