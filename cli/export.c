/* edgewise export */
#include "coverage/write/export.h"
#include "base/os/path.h"
#include "cli/config.h"
#include "cli/coverage_options.h"
#include "profdata/gcov/version.h"

#include <stdlib.h>

struct options {
    struct ew_coverage_inputs coverage_inputs;
    const char *version, *tool;
};

enum { OPTION_VERSION = 256, OPTION_TOOL };

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->coverage_inputs;
    else if (key == 'f')
        ew_parse_choice(state, (const char *[]){"gcov"}, 1, "format", value);
    else if (key == OPTION_VERSION)
        options->version = value;
    else if (key == OPTION_TOOL)
        options->tool = value;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"format", 'f', "NAME", 0, "gcov, the default", 0},
            {"gcov-version", OPTION_VERSION, "MAJOR.MINOR", 0,
             "Write for this gcov (default: the one installed, else 12.2)", 0},
            {"gcov-tool", OPTION_TOOL, "PROGRAM", 0, "Write for the version of this gcov", 0},
            {0}},
    .parser = take_option,
    .children = (const struct argp_child[]){{&ew_source_options, 0, NULL, 0}, {0}},
    .args_doc = "[PATH...]",
    .doc = "Writes .gcno and .gcda files beside the objects of a --coverage build, for gcov, "
           "llvm-cov, lcov and gcovr. "
           "A PATH is a directory to search (default: the current one) or a profile."
           "\vExample: edgewise export --format gcov && gcovr"};

int ew_export_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    static struct options options;
    struct ew_coverage_inputs *coverage_inputs = &options.coverage_inputs;
    ew_strings paths;
    uint32_t version;
    size_t written;
    if (ew_parse_configured(arena, "export", &parser, argc, argv, &options, &paths, error) != 0 ||
        ew_gcov_version_word(arena, options.version, options.tool, &version, error) != 0 ||
        ew_find_coverage_inputs(arena, coverage_inputs, paths, error) != 0 ||
        ew_export_gcov(coverage_inputs, version, ew_path_real(arena, "."), &written, error) != 0)
        return -1;
    if (written == 0)
        return ew_fail(error, "found nothing to export; build with edgewise-cc --coverage, and "
                              "name the build directory or run this there");
    printf("wrote %zu .gcno and .gcda pair%s\n", written, written == 1 ? "" : "s");
    return EXIT_SUCCESS;
}
