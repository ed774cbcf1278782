/* Our own profiles. Each worker sums into a profile of its own. */
#include "base/parallel.h"
#include "merge/kinds.h"
#include "profdata/inputs.h"

struct own_merge {
    struct ew_merge_job *job;
    struct ew_inputs inputs;
    struct ew_profile sums[EW_MOST_WORKERS];
    struct ew_loader loaders[EW_MOST_WORKERS];
};

static int add_one(void *context, struct ew_task task)
{
    struct own_merge *m = context;
    struct ew_loader *loader = &m->loaders[task.worker];
    loader->profile = &m->sums[task.worker];
    int status = ew_loader_add(loader, &m->inputs.list.at[task.index], task.error);
    return ew_merge_account(m->job, status, task.error);
}

int ew_merge_own(struct ew_merge_job *job, struct ew_error *error)
{
    struct own_merge *m = EW_NEW(job->arena, struct own_merge, 1);
    m->job = job;
    m->inputs.arena = job->arena;
    EW_RESERVE(job->arena, m->inputs.list, job->inputs.count);
    EW_EACH (input, job->inputs) {
        size_t first = m->inputs.list.count;
        if (input->is_directory || input->piped.data)
            ew_inputs_add_listing(&m->inputs, input->files);
        else if (ew_inputs_add(&m->inputs, input->path, error) != 0)
            return -1;
        for (size_t i = first; i < m->inputs.list.count; i++) {
            m->inputs.list.at[i].weight = input->weight;
            m->inputs.list.at[i].piped = input->piped;
        }
    }
    if (ew_parallel("merging", m->inputs.list.count, add_one, m, error) != 0 ||
        ew_merge_check_any(job, error) != 0)
        return -1;
    ew_loader_finish(&m->loaders[0]);
    for (int worker = 1; worker < EW_MOST_WORKERS; worker++) {
        ew_loader_finish(&m->loaders[worker]);
        ew_profile_absorb(&m->sums[0], &m->sums[worker]);
        ew_profile_free(&m->sums[worker]);
    }
    return ew_merged_save(&m->sums[0], job->request->output, error);
}
