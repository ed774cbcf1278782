/* edgewise tests */
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "cli/config.h"
#include "cli/meson.h"
#include "coverage/impact/selection.h"
#include "coverage/tests/minimal.h"
#include "coverage/tests/places.h"
#include "coverage/tests/runners.h"
#include "profdata/io/test_inputs.h"
#include "profdata/model/loss.h"

#include <stdlib.h>

struct options {
    struct ew_arena *arena;
    struct ew_change_request change;
    const struct ew_runner *runner;
    const char *among, *meson, *output;
    bool minimal;
    ew_strings paths, places;
};

enum { OPTION_DIFF = 256, OPTION_IGNORE, OPTION_MINIMAL, OPTION_AMONG, OPTION_MESON };

static const struct ew_runner *find_runner(const struct argp_state *state, const char *name)
{
    const char *names[EW_RUNNER_COUNT];
    for (size_t i = 0; i < EW_RUNNER_COUNT; i++)
        names[i] = ew_runners[i].name;
    return &ew_runners[ew_parse_choice(state, names, EW_RUNNER_COUNT, "format", name)];
}

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == OPTION_DIFF)
        options->change.revision = value;
    else if (key == OPTION_IGNORE)
        EW_PUSH(options->arena, options->change.ignored, value);
    else if (key == OPTION_MINIMAL)
        options->minimal = true;
    else if (key == OPTION_AMONG)
        options->among = value;
    else if (key == OPTION_MESON)
        options->meson = value;
    else if (key == 'f')
        options->runner = find_runner(state, value);
    else if (key == 'o')
        options->output = value;
    else if (key == 'j')
        ew_parallel_limit((unsigned)ew_parse_number(state, value));
    else if (key == ARGP_KEY_SUCCESS && options->minimal && options->change.revision)
        argp_error(state, "--minimal and --diff ask different things; give one of them");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"diff", OPTION_DIFF, "REVISION", 0,
             "The tests that the changes since a git revision need", 0},
            {"ignore", OPTION_IGNORE, "PATTERN", 0,
             "With --diff: no test is built from these files, or reads them", 0},
            {"minimal", OPTION_MINIMAL, NULL, 0,
             "A small set of tests with the coverage of them all", 0},
            {"among", OPTION_AMONG, "FILE", 0,
             "Choose among these tests, one on a line; --diff and --minimal take all that have no "
             "record",
             0},
            {"format", 'f', "NAME", 0,
             "names (default), null or skipped; or ctest, gtest or meson, for arguments to pass "
             "through xargs",
             0},
            {"output", 'o', "FILE", 0, "Write here, not to standard output", 0},
            {"jobs", 'j', "N", 0, "Use N threads (default: one for each core)", 0},
            {"meson-wrapper", OPTION_MESON, "DIR", 0,
             "For 'meson test --wrapper': run the command after -- under its name in this build "
             "directory",
             0},
            {0}},
    .parser = take_option,
    .args_doc = "[PLACE...] [PATH...]",
    .doc = "Prints the tests that ran a PLACE: FILE:LINE, FILE:FIRST-LAST, FILE, FUNCTION or "
           "FILE:FUNCTION. "
           "Without one it prints all. A test has a record if it ran with EDGEWISE_TEST=NAME or "
           "called "
           "edgewise_test. A PATH is a directory to search (default: $EDGEWISE_PROFILE_DIR, or the "
           "current "
           "one) or a profile."
           "\vExample: edgewise tests --diff main --format ctest build | xargs ctest --test-dir "
           "build"};

static bool is_profile(struct ew_arena *arena, const char *word)
{
    struct ew_found_input found;
    return ew_is_directory(word) || ew_kind_of_name(word) & (EW_RAW_FILE | EW_MERGED_FILE) ||
           (ew_is_regular_file(word) &&
            ew_discover(arena, word, 0, &found, &(struct ew_error){0}) == 0 &&
            ew_kind_of_profile(&found, word) == EW_MERGED_FILE);
}

static int sort_operands(struct options *options, ew_strings operands, struct ew_error *error)
{
    const char *chosen = getenv("EDGEWISE_PROFILE_DIR");
    EW_EACH (word, operands) {
        ew_strings *list = is_profile(options->arena, *word) ? &options->paths : &options->places;
        EW_PUSH(options->arena, *list, *word);
    }
    if (options->paths.count == 0)
        EW_PUSH(options->arena, options->paths, chosen && *chosen ? chosen : ".");
    if (options->places.count > 0 && (options->minimal || options->change.revision))
        return ew_fail(error,
                       "%s: no such directory or profile; with --diff and --minimal, name "
                       "only where the records are",
                       options->places.at[0]);
    return 0;
}

/* A merged profile in a directory holds the same entries as the raw ones, and they count once. */
static int open_records(const struct options *options, struct ew_test_index *index,
                        struct ew_error *error)
{
    struct ew_inputs inputs = {.arena = options->arena};
    if (ew_add_inputs(&inputs, options->paths, error) != 0 ||
        ew_test_index_open(index, inputs.list, error) != 0)
        return -1;
    if (index->roster.names.count == 0)
        return ew_fail_without_tests(error);
    ew_warn_of_losses(index->store.losses);
    for (size_t i = 0; index->has_waste && i < inputs.list.count; i++)
        if (inputs.list.at[i].raw_file_count > 0)
            ew_tidy_test_log(inputs.list.at[i].path);
    return 0;
}

static int choose_tests(const struct options *options, struct ew_test_index *index,
                        struct ew_bits *tests, struct ew_error *error)
{
    *tests = ew_bits_new(options->arena, index->roster.names.count);
    if (options->places.count == 0 && !options->minimal && !options->change.revision) {
        ew_bits_fill(*tests, index->roster.names.count);
        return 0;
    }
    if (ew_test_index_complete(index, error) != 0)
        return -1;
    if (options->minimal)
        *tests = ew_minimal_tests(options->arena, index);
    EW_EACH (place, options->places)
        if (ew_tests_of_place(options->arena, index, *place, *tests, error) != 0)
            return -1;
    return options->change.revision
               ? ew_select_tests(options->arena, index, &options->change, *tests, error)
               : 0;
}

/* All tests that there are, as far as is known. */
static int list_tests(const struct options *options, ew_strings *names, struct ew_error *error)
{
    struct ew_bytes text;
    if (options->among) {
        if (ew_file_read(options->arena, options->among, &text, error) != 0)
            return -1;
        *names = ew_test_names_parse(options->arena, text);
        return 0;
    }
    if (!options->runner->needs_all_names)
        return 0;
    *names = (ew_strings){0};
    EW_EACH (path, options->paths)
        if (ew_is_meson_build(options->arena, *path))
            return ew_meson_test_names(options->arena, *path, names, error);
    return ew_is_meson_build(options->arena, ".")
               ? ew_meson_test_names(options->arena, ".", names, error)
               : ew_fail(error, "Meson must be given the tests that have no record too; name its "
                                "build directory, or list all tests with --among");
}

static struct ew_test_choice divide(const struct options *options, ew_strings all,
                                    ew_strings recorded, struct ew_bits tests)
{
    struct ew_test_choice choice = {0};
    struct ew_map seen = {0};
    EW_EACH (name, all) {
        const char **found =
            (const char **)bsearch((const void *)name, (const void *)recorded.at, recorded.count,
                                   sizeof *name, ew_compare_strings);
        bool is_chosen =
            found ? ew_bits_have(tests, (size_t)(found - recorded.at)) : options->places.count == 0;
        ew_strings *list = is_chosen ? &choice.chosen : &choice.skipped;
        if (ew_map_mark(options->arena, &seen, ew_string_key(*name)))
            EW_PUSH(options->arena, *list, *name);
    }
    return choice;
}

int ew_tests_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    static struct ew_test_index index;
    struct options options = {.arena = arena, .runner = ew_runners};
    ew_strings operands;
    struct ew_bits tests;
    if (ew_parse_configured(arena, "tests", &parser, argc, argv, &options, &operands, error) != 0)
        return -1;
    if (options.meson)
        return operands.count > 0 ? ew_meson_run_test(arena, options.meson, operands, error)
                                  : ew_fail(error, "--meson-wrapper needs a command after --");
    if (sort_operands(&options, operands, error) != 0 || open_records(&options, &index, error) != 0)
        return -1;
    ew_strings all = index.roster.names;
    options.change.profiles = options.paths;
    if (list_tests(&options, &all, error) != 0 ||
        choose_tests(&options, &index, &tests, error) != 0)
        return -1;
    struct ew_test_choice choice = divide(&options, all, index.roster.names, tests);
    struct ew_writer out = {.arena = arena};
    options.runner->write(&out, &choice);
    if (options.change.revision)
        fprintf(stderr, "edgewise: the changes need %zu of %zu tests%s\n", choice.chosen.count,
                choice.chosen.count + choice.skipped.count,
                all.at == index.roster.names.at ? ", and any that have no record" : "");
    return ew_file_write(options.output, ew_written(&out), error);
}
