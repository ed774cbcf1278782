#include "profdata/merge/merge.h"

#include "base/os/parallel.h"
#include "base/os/path.h"
#include "profdata/merge/kinds.h"

static const struct merger {
    unsigned kinds;
    const char *description;
    int (*merge)(struct ew_merge_job *job, struct ew_error *error);
} MERGERS[] = {{EW_RAW_FILE | EW_MERGED_FILE, "an Edgewise profile", ew_merge_own},
               {EW_LLVM_FILE, "an LLVM profile", ew_merge_llvm},
               {EW_GCDA_FILE, "gcov data", ew_merge_gcda}};

struct sorter {
    struct ew_merge_job *job;
    const char *real_output, *first_path;
    struct ew_arena *arenas;     /* by worker */
    const struct merger *merger; /* NULL until a file's kind is known */
};

static int take_kind(struct sorter *s, enum ew_file_kind kind, const char *path,
                     struct ew_error *error)
{
    for (const struct merger *merger = MERGERS; merger != MERGERS + EW_LENGTH(MERGERS); merger++) {
        if (!(merger->kinds & kind) || merger == s->merger)
            continue;
        if (s->merger)
            return ew_fail(
                error,
                "%s is %s and %s is %s; they count different things, so merge each kind apart",
                s->first_path, s->merger->description, path, merger->description);
        s->merger = merger;
        s->first_path = path;
    }
    return 0;
}

/* Whether `path` is the output of an earlier run of this merge, which would be counted twice. */
static bool is_old_output(const struct sorter *s, const char *path)
{
    return strcmp(ew_path_base(path), ew_path_base(s->real_output)) == 0 &&
           strcmp(ew_path_real(s->job->arena, path), s->real_output) == 0;
}

static int discover(void *context, struct ew_task task)
{
    const struct sorter *s = context;
    const struct ew_weighted_path *named = &s->job->request->inputs.at[task.index];
    struct ew_merge_input *input = &s->job->inputs.at[task.index];
    input->weight = named->weight;
    return ew_discover(&s->arenas[task.worker], named->path,
                       EW_RAW_FILE | EW_MERGED_FILE | EW_LLVM_FILE | EW_GCDA_FILE, &input->found,
                       task.error);
}

static int sort_files(struct sorter *s, struct ew_found_input *found, struct ew_error *error)
{
    size_t kept = 0;
    EW_EACH (file, found->files) {
        if (found->is_directory && is_old_output(s, *file))
            continue;
        if (take_kind(s, ew_kind_of_profile(found, *file), *file, error) != 0)
            return -1;
        found->files.at[kept++] = *file;
    }
    found->files.count = kept;
    return kept > 0 ? 0 : ew_fail_empty_directory(error, found->path);
}

int ew_merge(struct ew_arena *arena, const struct ew_merge_request *request, struct ew_error *error)
{
    struct ew_merge_job job = {.arena = arena, .request = request};
    struct sorter sorter = {.job = &job,
                            .real_output = ew_path_real(arena, request->output),
                            .arenas = EW_NEW(arena, struct ew_arena, EW_MOST_WORKERS)};
    EW_RESERVE(arena, job.inputs, request->inputs.count);
    job.inputs.count = request->inputs.count;
    if (ew_parallel("searching", job.inputs.count, discover, &sorter, error) != 0)
        return -1;
    EW_EACH (input, job.inputs)
        if (sort_files(&sorter, &input->found, error) != 0)
            return -1;
    const struct merger *merger = sorter.merger ? sorter.merger : MERGERS;
    if (request->text && merger->kinds == EW_GCDA_FILE)
        return ew_fail(error, "gcov data has no text form; use 'edgewise-gcov' to read it");
    if (merger->merge(&job, error) != 0)
        return -1;
    if (job.skipped > 0)
        ew_warn("skipped %zu of %zu profiles", job.skipped, job.skipped + job.merged);
    return 0;
}

int ew_merge_account(struct ew_merge_job *job, int status, const struct ew_error *error)
{
    if (status != 0 && !job->request->skip_damaged)
        return -1;
    if (status != 0)
        ew_warn("skipped %s", error->message);
    ++*(status != 0 ? &job->skipped : &job->merged);
    return 0;
}

int ew_merge_check_any(const struct ew_merge_job *job, struct ew_error *error)
{
    return job->merged > 0 ? 0
                           : ew_fail(error, "no input could be read, so %s is left as it was",
                                     job->request->output);
}
