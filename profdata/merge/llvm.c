/* Merges LLVM profiles. Each worker sums into a profile of its own. */
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "profdata/llvm/formats.h"
#include "profdata/merge/kinds.h"
#include "profdata/merge/merge.h"

struct file {
    const struct ew_merge_input *input;
    const char *path;
};

struct llvm_merge {
    struct ew_merge_job *job;
    EW_VECTOR(struct file) files;
    struct ew_llvm_profile sums[EW_MOST_WORKERS];
    struct ew_llvm_profile trials[EW_MOST_WORKERS];
};

static int add_one(void *context, struct ew_task task)
{
    struct llvm_merge *m = context;
    struct file file = m->files.at[task.index];
    struct ew_llvm_input input = {
        NULL, task.scratch, file.input->found.piped, file.input->weight, file.path, task.error};
    bool mapped = !input.file.data;
    int status = mapped ? ew_file_map(input.path, &input.file, task.error) : 0;
    mapped &= status == 0;
    if (status == 0 && m->job->request->skip_damaged) { /* dry run, so damage adds no counts */
        struct ew_llvm_input trial = input;
        trial.profile = &m->trials[task.worker];
        trial.profile->first_path = NULL;
        trial.profile->flags = trial.weight = 0;
        status = ew_llvm_read(&trial);
        if (status != 0)
            ew_llvm_free(trial.profile);
    }
    input.profile = &m->sums[task.worker];
    /* An error from this read always fails the merge: after a dry run it can only be a conflict
     * with another input. */
    status = status == 0 && ew_llvm_read(&input) != 0
                 ? -1
                 : ew_merge_account(m->job, status, task.error);
    if (mapped)
        ew_file_unmap(input.file);
    return status;
}

int ew_merge_llvm(struct ew_merge_job *job, struct ew_error *error)
{
    struct llvm_merge *m = EW_NEW(job->arena, struct llvm_merge, 1);
    m->job = job;
    EW_RESERVE(job->arena, m->files, job->inputs.count);
    EW_EACH (input, job->inputs)
        EW_EACH (file, input->found.files)
            EW_PUSH(job->arena, m->files, (struct file){input, *file});
    if (ew_parallel("merging", m->files.count, add_one, m, error) != 0 ||
        ew_merge_check_any(job, error) != 0)
        return -1;
    for (int worker = 1; worker < EW_MOST_WORKERS; worker++) {
        if (ew_llvm_absorb(&m->sums[0], &m->sums[worker], error) != 0)
            return -1;
        ew_llvm_free(&m->sums[worker]);
    }
    ew_llvm_finish(&m->sums[0], job->request->sparse);
    struct ew_writer out = {.arena = job->arena};
    (job->request->text ? ew_llvm_write_text : ew_llvm_write_indexed)(&out, &m->sums[0]);
    return ew_file_write(job->request->output, ew_written(&out), error);
}
