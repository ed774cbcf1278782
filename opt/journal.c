#include "opt/journal.h"

#include "ir/embed.h"
#include "profdata/format/frame.h"

bool ew_journal_commit(struct ew_job *job, const struct ew_writer *entries)
{
    if (entries->count == 0 || job->settings.disabled[EW_STEP_JOURNAL])
        return false;
    struct ew_writer frame = {.arena = &job->arena};
    ew_frame_write(&frame, EW_FRAME_JOURNAL, ew_written(entries));
    ew_embed_unloaded(job, EW_JOURNAL_SECTION, ew_written(&frame));
    return true;
}
