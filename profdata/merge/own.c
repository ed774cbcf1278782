/* Merges Edgewise profiles. */
#include "profdata/io/save.h"
#include "profdata/io/test_inputs.h"
#include "profdata/merge/kinds.h"
#include "profdata/merge/merge.h"
#include "profdata/model/loss.h"
#include "profdata/tests/roster.h"

static int account(void *job, int status, const struct ew_error *error)
{
    return ew_merge_account(job, status, error);
}

static int add_tests(const struct ew_merge_request *request, ew_input_list inputs,
                     struct ew_test_store *store, struct ew_sum *sum, struct ew_error *error)
{
    if (!sum->held.has_tests)
        return 0;
    if (request->text) {
        ew_warn("the text form has no place for the records of tests, so they are left out");
        return 0;
    }
    EW_EACH (input, inputs) {
        if (ew_test_store_add(store, input, error) == 0)
            continue;
        if (!request->skip_damaged)
            return -1;
        ew_warn("left out the records of all tests, since some would be incomplete: %s",
                error->message);
        return 0;
    }
    ew_test_store_prune(store);
    sum->tests = ew_test_store_section(store);
    return 0;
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
    struct ew_test_store store = {0};
    bool failed = ew_sum_load(&sum, &inputs, error) != 0 || ew_merge_check_any(job, error) != 0 ||
                  add_tests(job->request, inputs.list, &store, &sum, error) != 0 ||
                  (job->request->text ? ew_sum_save_text : ew_sum_save)(&sum, job->request->output,
                                                                        error) != 0;
    ew_warn_of_losses(sum.held.losses);
    ew_sum_free(&sum);
    ew_test_store_free(&store);
    return failed ? -1 : 0;
}
