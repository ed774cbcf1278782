/* Merges LLVM profiles. Each worker sums into a profile of its own.
 *
 * If each worker took a large file, memory would hold as many large sums. So those files are read
 * one at a time, and each worker takes a share of the names. */
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "profdata/llvm/formats.h"
#include "profdata/merge/kinds.h"
#include "profdata/merge/merge.h"

enum { LARGE_BYTES = 4 << 20 };

struct file {
    const struct ew_merge_input *input;
    const char *path;
    bool is_put_off;
};

struct llvm_merge {
    struct ew_merge_job *job;
    EW_VECTOR(struct file) files;
    struct ew_llvm_profile sums[EW_MOST_WORKERS];
    struct ew_llvm_profile trials[EW_MOST_WORKERS];
};

struct reading {
    struct ew_llvm_input input;
    struct ew_llvm_profile *profiles; /* by share */
    uint32_t shares;                  /* 0 to read the file whole, on this thread */
};

static int read_share(void *context, struct ew_task task)
{
    const struct reading *r = context;
    struct ew_llvm_input input = r->input;
    input.profile = &r->profiles[task.index];
    input.scratch = task.scratch;
    input.error = task.error;
    return ew_llvm_read_share(&input, (struct ew_llvm_share){(uint32_t)task.index, r->shares});
}

static int read_into(struct ew_llvm_profile *profiles, struct reading r)
{
    r.input.profile = r.profiles = profiles;
    return r.shares ? ew_parallel("merging", r.shares, read_share, &r, r.input.error)
                    : ew_llvm_read(&r.input);
}

/* A dry run, so that damage adds no counts. */
static int try_reading(struct ew_llvm_profile *trials, struct reading r)
{
    uint32_t count = EW_MAX(r.shares, 1);
    for (uint32_t i = 0; i < count; i++) {
        trials[i].first_path = NULL;
        trials[i].flags = 0;
    }
    r.input.weight = 0;
    int status = read_into(trials, r);
    for (uint32_t i = 0; status != 0 && i < count; i++)
        ew_llvm_free(&trials[i]);
    return status;
}

static bool is_large_and_indexed(struct ew_bytes file)
{
    struct ew_reader in = ew_read(file);
    return file.size >= LARGE_BYTES && ew_get_u64(&in) == EW_LLVM_INDEXED_MAGIC;
}

static int add_contents(struct llvm_merge *m, unsigned worker, struct reading r)
{
    int status = m->job->request->skip_damaged ? try_reading(&m->trials[worker], r) : 0;
    /* An error from this read always fails the merge: after a dry run it can only be a conflict
     * with another input. */
    return status == 0 && read_into(&m->sums[worker], r) != 0
               ? -1
               : ew_merge_account(m->job, status, r.input.error);
}

/* Puts off a large file the first time, and reads it on all workers the second. */
static int add_file(void *context, struct ew_task task)
{
    struct llvm_merge *m = context;
    struct file *file = &m->files.at[task.index];
    struct reading r = {.input = {NULL, task.scratch, file->input->found.piped, file->input->weight,
                                  file->path, task.error}};
    bool mapped = !r.input.file.data;
    if (mapped && ew_file_map(file->path, &r.input.file, task.error) != 0)
        return ew_merge_account(m->job, -1, task.error);
    bool is_large = is_large_and_indexed(r.input.file);
    if (is_large && file->is_put_off)
        r.shares = (uint32_t)ew_parallel_workers(EW_MOST_WORKERS);
    file->is_put_off = is_large && !file->is_put_off;
    int status = file->is_put_off ? 0 : add_contents(m, task.worker, r);
    if (mapped)
        ew_file_unmap(r.input.file);
    return status;
}

static int add_files(struct llvm_merge *m, struct ew_error *error)
{
    int status = ew_parallel("merging", m->files.count, add_file, m, error);
    struct ew_arena scratch = {0};
    for (size_t i = 0; status == 0 && i < m->files.count; i++) {
        if (m->files.at[i].is_put_off)
            status = add_file(m, (struct ew_task){.index = i, .scratch = &scratch, .error = error});
        ew_arena_free(&scratch);
    }
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        ew_llvm_free(&m->trials[worker]);
    return status;
}

int ew_merge_llvm(struct ew_merge_job *job, struct ew_error *error)
{
    struct llvm_merge *m = EW_NEW(job->arena, struct llvm_merge, 1);
    m->job = job;
    EW_RESERVE(job->arena, m->files, job->inputs.count);
    EW_EACH (input, job->inputs)
        EW_EACH (file, input->found.files)
            EW_PUSH(job->arena, m->files, (struct file){.input = input, .path = *file});
    if (add_files(m, error) != 0 || ew_merge_check_any(job, error) != 0)
        return -1;
    for (int worker = 1; worker < EW_MOST_WORKERS; worker++)
        if (ew_llvm_adopt(&m->sums[0], &m->sums[worker], error) != 0)
            return -1;
    ew_llvm_finish(&m->sums[0], job->request->sparse);
    struct ew_writer out = {.arena = job->arena};
    (job->request->text ? ew_llvm_write_text : ew_llvm_write_indexed)(&out, &m->sums[0]);
    return ew_file_write(job->request->output, ew_written(&out), error);
}
