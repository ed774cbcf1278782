/* edgewise export */
#include "coverage/export.h"
#include "base/path.h"
#include "base/process.h"
#include "cli/sources.h"

#include <stdlib.h>

enum { OLDEST_GCOV = 9, NEWEST_GCOV = 16 };

struct options {
    struct ew_survey survey;
    const char *version, *tool;
};

enum { OPTION_VERSION = 256, OPTION_TOOL };

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->survey;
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

/* gcov's first line is "gcov (VENDOR) MAJOR.MINOR.PATCH ...". */
static const char *ask_version(struct ew_arena *arena, const char *tool)
{
    struct ew_bytes output;
    if (!ew_process_output(arena, (const char *const[]){tool, "--version", NULL}, &output))
        return NULL;
    char *line = ew_copy(arena, output.data, strcspn((const char *)output.data, "\n"));
    const char *after_vendor = strstr(line, ") ");
    return after_vendor && !strstr(line, "LLVM") ? after_vendor + 2 : NULL;
}

static int find_version_word(struct ew_arena *arena, const struct options *options, uint32_t *word,
                             struct ew_error *error)
{
    const char *version = options->version
                              ? options->version
                              : ask_version(arena, options->tool ? options->tool : "gcov");
    if (!version && options->tool)
        return ew_fail(error, "%s: does not answer --version as GNU gcov does; use --gcov-version",
                       options->tool);
    version = version ? version : "12.2";
    char *end;
    unsigned long major = strtoul(version, &end, 10),
                  minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 10;
    if (major < OLDEST_GCOV || major > NEWEST_GCOV || minor > 9)
        return ew_fail(
            error,
            "cannot write for gcov '%s'; give --gcov-version a MAJOR.MINOR from %d.1 to %d.9",
            version, OLDEST_GCOV, NEWEST_GCOV);
    *word =
        (uint32_t)(('A' + major / 10) << 24 | ('0' + major % 10) << 16 | ('0' + minor) << 8 | '*');
    return 0;
}

int ew_export_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    static struct options options;
    struct ew_survey *survey = &options.survey;
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    uint32_t version;
    size_t written;
    if (find_version_word(arena, &options, &version, error) != 0 ||
        ew_survey_paths(arena, survey, paths, error) != 0 ||
        ew_export_gcov(survey, version, ew_path_real(arena, "."), &written, error) != 0)
        return -1;
    EW_EACH (source, survey->locator.answers)
        ew_warn_of_source(source->path, source->state);
    if (written == 0)
        return ew_fail(error, "found nothing to export; build with edgewise-cc --coverage, and "
                              "name the build directory or run this there");
    printf("wrote %zu .gcno and .gcda pair%s\n", written, written == 1 ? "" : "s");
    return EXIT_SUCCESS;
}
