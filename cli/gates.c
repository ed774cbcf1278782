#include "cli/gates.h"

#include "base/os/file.h"

#include <stdlib.h>

int ew_gate_on_losses(unsigned losses)
{
    if (losses)
        fputs("edgewise: the gate fails because counts are missing; collect them again after "
              "'edgewise reset', or pass --allow-lost-counts\n",
              stderr);
    return losses ? EW_EXIT_GATE : EXIT_SUCCESS;
}

int ew_report_matches(struct ew_arena *arena, const struct ew_profile *profile,
                      ew_found_journals found, struct ew_match_report report,
                      struct ew_error *error)
{
    struct ew_writer out = {.arena = arena};
    double used = ew_write_match_report(&out, profile, found, report.top, report.json);
    if (ew_file_write(NULL, ew_written(&out), error) != 0)
        return -1;
    if (used >= report.fail_under)
        return 0;
    fprintf(stderr, "edgewise: %.2f%% of the profile matches, which is under %g%%; train again\n",
            used, report.fail_under);
    return EW_EXIT_GATE;
}
