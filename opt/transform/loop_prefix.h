/* Runs the first part of a loop's first trip in copies of its blocks, ahead of the loop.
 *
 *     head: if (done) goto out;           if (done) goto out;
 *     body: ...                 =>  body: ...
 *           goto head;              head: if (!done) goto body;
 *
 * Copying up to an exit rotates the loop, and copying all of it peels a trip. The copies keep their
 * branch weights, so each block's count is divided between it and its copy. */
#ifndef EW_OPT_TRANSFORM_LOOP_PREFIX_H
#define EW_OPT_TRANSFORM_LOOP_PREFIX_H

#include "ir/ssa.h"

/* `blocks` starts with the header, and holds all that leads to its others within a trip. None may
 * be a landing pad or have its address taken. `preheader` is the only way into the
 * loop. Appends to `copied`, which ew_ssa_repair must be given afterwards. */
void ew_copy_loop_prefix(struct ew_job *job, struct ew_arena *arena,
                         const LLVMBasicBlockRef *blocks, size_t count, LLVMBasicBlockRef preheader,
                         ew_copied_blocks *copied);

#endif
