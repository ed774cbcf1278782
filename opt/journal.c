#include "opt/journal.h"

#include "ir/embed.h"
#include "ir/values.h"
#include "profdata/format/frame.h"

#include <llvm-c/DebugInfo.h>

bool ew_journal_commit(struct ew_job *job, const struct ew_writer *entries)
{
    if (entries->count == 0 || job->settings.disabled[EW_STEP_JOURNAL])
        return false;
    struct ew_writer frame = {.arena = &job->arena};
    ew_frame_write(&frame, EW_FRAME_JOURNAL, ew_written(entries));
    ew_embed_unloaded(job, EW_JOURNAL_SECTION, ew_written(&frame));
    return true;
}

void ew_remark(struct ew_job *job, LLVMValueRef instruction, const char *text)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    job->remarks.arena = &job->arena;
    ew_journal_put_remark(
        &job->remarks, &(struct ew_remark_entry){ew_name_of(function), text,
                                                 location ? LLVMDILocationGetLine(location) : 0});
}
