/* Merges Edgewise profiles. */
#include "profdata/io/save.h"
#include "profdata/merge/kinds.h"
#include "profdata/merge/merge.h"
#include "profdata/model/loss.h"

static int account(void *job, int status, const struct ew_error *error)
{
    return ew_merge_account(job, status, error);
}

int ew_merge_own(struct ew_merge_job *job, struct ew_error *error)
{
    struct ew_inputs inputs = {.arena = job->arena};
    EW_RESERVE(job->arena, inputs.list, job->inputs.count);
    EW_EACH (input, job->inputs) {
        size_t first = inputs.list.count;
        if (ew_inputs_add_found(&inputs, &input->found, error) != 0)
            return -1;
        for (size_t i = first; i < inputs.list.count; i++)
            inputs.list.at[i].weight = input->weight;
    }
    struct ew_sum sum = {.account = account, .context = job};
    bool failed = ew_sum_load(&sum, &inputs, error) != 0 || ew_merge_check_any(job, error) != 0 ||
                  (job->request->text ? ew_sum_save_text : ew_sum_save)(&sum, job->request->output,
                                                                        error) != 0;
    ew_warn_of_losses(sum.held.losses);
    ew_sum_free(&sum);
    return failed ? -1 : 0;
}
