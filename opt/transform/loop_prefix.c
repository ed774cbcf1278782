#include "opt/transform/loop_prefix.h"

static void keep_incoming(LLVMValueRef phi, LLVMBasicBlockRef block, bool keep_it)
{
    for (unsigned i = LLVMCountIncoming(phi); i-- > 0;)
        if ((LLVMGetIncomingBlock(phi, i) == block) != keep_it)
            ew_host_remove_incoming(phi, i);
}

void ew_copy_loop_prefix(struct ew_job *job, struct ew_arena *arena,
                         const LLVMBasicBlockRef *blocks, size_t count, LLVMBasicBlockRef preheader,
                         ew_copied_blocks *copied)
{
    LLVMBasicBlockRef *copies = EW_NEW(arena, LLVMBasicBlockRef, count);
    ew_host_copy_blocks(blocks, count, copies);
    struct ew_map is_copy = {0};
    for (size_t i = 0; i < count; i++)
        ew_map_mark(arena, &is_copy, ew_key_of(copies[i]));

    /* What leaves the copies takes the originals' values, for the repair to sort out. */
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(copies[i]);
        ew_redirect(copies[i], copies[0], blocks[0]);
        LLVMSetMetadata(terminator, ew_metadata_kind(job->context, "llvm.loop"), NULL);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, s);
            if (!ew_map_has(&is_copy, ew_key_of(next)))
                EW_EACH_PHI (phi, next)
                    LLVMAddIncoming(phi, &(LLVMValueRef){ew_incoming_from(phi, blocks[i])},
                                    &copies[i], 1);
        }
        EW_PUSH(arena, *copied, (struct ew_copied_block){blocks[i], copies[i]});
    }
    ew_redirect(preheader, blocks[0], copies[0]);
    EW_EACH_PHI (phi, blocks[0])
        keep_incoming(phi, preheader, false);
    EW_EACH_PHI (phi, copies[0])
        keep_incoming(phi, preheader, true);
}
