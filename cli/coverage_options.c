#include "cli/coverage_options.h"

#include "base/os/parallel.h"
#include "base/os/path.h"
#include "profdata/model/loss.h"

enum { OPTION_SYSTEM_HEADERS = 512 };

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct ew_coverage_inputs *coverage_inputs = state->input;
    if (key == 'r')
        coverage_inputs->locator.root = value;
    else if (key == OPTION_SYSTEM_HEADERS)
        coverage_inputs->locator.system_headers = true;
    else if (key == 'j')
        ew_parallel_limit((unsigned)ew_parse_number(state, value));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp ew_source_options = {
    .options =
        (const struct argp_option[]){
            {"root", 'r', "DIR", 0,
             "Where the sources are now, if they have moved; names are shown relative to it", 0},
            {"system-headers", OPTION_SYSTEM_HEADERS, NULL, 0, "Take in system headers too", 0},
            {"jobs", 'j', "N", 0, "Use N threads (default: one for each core)", 0},
            {0}},
    .parser = take_option};

int ew_find_coverage_inputs(struct ew_arena *arena, struct ew_coverage_inputs *coverage_inputs,
                            ew_strings paths, struct ew_error *error)
{
    const char *root = coverage_inputs->locator.root;
    if (root && !ew_is_directory(root))
        return ew_fail(error, "%s: no such directory; --root names the top of the sources", root);
    coverage_inputs->locator.root = root ? ew_path_real(arena, root) : NULL;
    if (paths.count == 0)
        EW_PUSH(arena, paths, ".");
    int status = ew_coverage_inputs_find(coverage_inputs, paths, error);
    ew_warn_of_losses(coverage_inputs->profile.losses);
    return status;
}
