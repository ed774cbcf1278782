/* edgewise report */
#include "base/os/file.h"
#include "base/os/path.h"
#include "cli/config.h"
#include "cli/coverage_options.h"
#include "cli/gates.h"
#include "cli/report_gates.h"
#include "cli/report_tests.h"
#include "coverage/read/git.h"
#include "coverage/read/tracefile.h"
#include "coverage/site/site.h"
#include "coverage/write/changes.h"
#include "coverage/write/format.h"

static const struct format {
    const char *name;
    const struct ew_format *stream; /* if NULL, `write` is used */
    int (*write)(const struct ew_report *report, const char *path, struct ew_error *error);
} formats[] = {{"summary", NULL, ew_write_summary},       {"annotated", &ew_annotated_format, NULL},
               {"lcov", &ew_lcov_format, NULL},           {"lcov2", &ew_lcov2_format, NULL},
               {"cobertura", &ew_cobertura_format, NULL}, {"sonarqube", &ew_sonarqube_format, NULL},
               {"coveralls", &ew_coveralls_format, NULL}, {"markdown", &ew_markdown_format, NULL},
               {"json", &ew_json_format, NULL},           {"html", NULL, ew_write_site}};

struct output {
    const struct format *format;
    const char *path; /* NULL is standard output */
};

struct options {
    struct ew_arena *arena;
    struct ew_coverage_inputs coverage_inputs;
    struct ew_gather_options gather;
    EW_VECTOR(struct output) outputs;
    const char *diff, *baseline;
    struct ew_report_gates gates;
    struct ew_report_tests tests;
};

enum {
    OPTION_DIFF = 256,
    OPTION_BASELINE,
    OPTION_NO_MARKERS,
    OPTION_EXCLUDE_MACRO,
    OPTION_EXCLUDE_LINES,
    OPTION_MANGLED,
    OPTION_TEST,
    OPTION_ALLOW_LOSSES,
    OPTION_ALLOW_STALE,
    OPTION_FAIL_UNDER, /* these two are followed by one for each measure */
    OPTION_FAIL_UNDER_DIFF = OPTION_FAIL_UNDER + EW_MEASURE_COUNT,
    OPTION_END = OPTION_FAIL_UNDER_DIFF + EW_MEASURE_COUNT
};

static const struct format *find_format(const struct argp_state *state, const char *name)
{
    const char *names[EW_LENGTH(formats)];
    for (size_t i = 0; i < EW_LENGTH(formats); i++)
        names[i] = formats[i].name;
    return &formats[ew_parse_choice(state, names, EW_LENGTH(names), "format", name)];
}

/* A format and a path make a pair, in either order. */
static struct output *open_output(struct options *options, bool for_format)
{
    struct output *last = &options->outputs.at[options->outputs.count - 1];
    if (for_format ? last->format != NULL : last->path != NULL)
        EW_PUSH(options->arena, options->outputs, (struct output){0});
    return &options->outputs.at[options->outputs.count - 1];
}

static void check_options(struct options *options, const struct argp_state *state)
{
    if (ew_any_gate(options->gates.of_changed) && !options->diff)
        argp_error(state, "--fail-under-diff needs --diff");
    struct ew_map taken = {0};
    EW_EACH (output, options->outputs) {
        output->format = output->format ? output->format : &formats[0];
        options->tests.are_shown |= output->format->write == ew_write_site;
        if (output->format->write == ew_write_site)
            output->path = output->path ? output->path : "coverage-html";
        else if (output->path && strcmp(output->path, "-") == 0)
            output->path = NULL;
        const char *place =
            output->path ? ew_path_real(options->arena, output->path) : "standard output";
        if (!ew_map_mark(options->arena, &taken, ew_string_key(place)))
            argp_error(state, "two formats would go to %s; give each its own -o PATH", place);
    }
}

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->coverage_inputs;
    else if (key == 'f')
        open_output(options, true)->format = find_format(state, value);
    else if (key == 'o')
        open_output(options, false)->path = value;
    else if (key == 'i')
        EW_PUSH(options->arena, options->gather.include, value);
    else if (key == 'x')
        EW_PUSH(options->arena, options->gather.exclude, value);
    else if (key == OPTION_EXCLUDE_MACRO)
        EW_PUSH(options->arena, options->gather.macros, value);
    else if (key == OPTION_EXCLUDE_LINES)
        EW_PUSH(options->arena, options->gather.lines, value);
    else if (key == OPTION_TEST)
        EW_PUSH(options->arena, options->tests.patterns, value);
    else if (key == OPTION_DIFF)
        options->diff = value;
    else if (key == OPTION_BASELINE)
        options->baseline = value;
    else if (key == OPTION_NO_MARKERS)
        options->gather.ignore_markers = true;
    else if (key == OPTION_MANGLED)
        options->gather.mangled = true;
    else if (key == OPTION_ALLOW_LOSSES)
        options->gates.allows_losses = true;
    else if (key == OPTION_ALLOW_STALE)
        options->gates.allows_stale = true;
    else if (key >= OPTION_FAIL_UNDER && key < OPTION_FAIL_UNDER_DIFF)
        options->gates.of_all[key - OPTION_FAIL_UNDER] = ew_parse_percentage(state, value);
    else if (key >= OPTION_FAIL_UNDER_DIFF && key < OPTION_END)
        options->gates.of_changed[key - OPTION_FAIL_UNDER_DIFF] = ew_parse_percentage(state, value);
    else if (key == ARGP_KEY_SUCCESS)
        check_options(options, state);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"format", 'f', "NAME", 0,
             "summary (default), annotated, lcov, lcov2, cobertura, sonarqube, coveralls, "
             "markdown, json or html; may be repeated, each with its --output",
             0},
            {"output", 'o', "PATH", 0,
             "Write here, not to standard output; for html, a directory (default: coverage-html)",
             0},
            {"include", 'i', "PATTERN", 0, "Show only files that match one such pattern", 0},
            {"exclude", 'x', "PATTERN", 0, "Leave out files that match", 0},
            {"exclude-macro", OPTION_EXCLUDE_MACRO, "NAME", 0,
             "Leave out the branches of macros that match, such as assert or 'CHECK*'", 0},
            {"exclude-lines", OPTION_EXCLUDE_LINES, "REGEX", 0,
             "Leave out the lines in which this is found, as by grep -E", 0},
            {"test", OPTION_TEST, "PATTERN", 0, "Count only what the named tests that match ran",
             0},
            {"no-markers", OPTION_NO_MARKERS, NULL, 0,
             "Ignore LCOV_EXCL_* and GCOVR_EXCL_* markers", 0},
            {"mangled", OPTION_MANGLED, NULL, 0, "Leave C++ names mangled", 0},
            {NULL, 0, NULL, 0, "For continuous integration:", 1},
            {"diff", OPTION_DIFF, "FILE|REVISION", 0,
             "List the lines changed by a unified diff, or since a git revision, that did not run",
             1},
            {"baseline", OPTION_BASELINE, "FILE", 0,
             "List the lines that have gained or lost coverage since this LCOV file", 1},
            {"fail-under", OPTION_FAIL_UNDER + EW_LINES, "PERCENT", 0,
             "Exit with 3 if fewer lines ran", 1},
            {"fail-under-branches", OPTION_FAIL_UNDER + EW_BRANCHES, "PERCENT", 0,
             "The same for branches", 1},
            {"fail-under-functions", OPTION_FAIL_UNDER + EW_FUNCTIONS, "PERCENT", 0,
             "The same for functions", 1},
            {"fail-under-conditions", OPTION_FAIL_UNDER + EW_CONDITIONS, "PERCENT", 0,
             "The same for conditions (MC/DC)", 1},
            {"fail-under-regions", OPTION_FAIL_UNDER + EW_REGIONS, "PERCENT", 0,
             "The same for regions", 1},
            {"fail-under-diff", OPTION_FAIL_UNDER_DIFF + EW_LINES, "PERCENT", 0,
             "The same for changed lines", 1},
            {"fail-under-diff-branches", OPTION_FAIL_UNDER_DIFF + EW_BRANCHES, "PERCENT", 0,
             "The same for changed branches", 1},
            {"allow-stale-counts", OPTION_ALLOW_STALE, NULL, 0,
             "Do not fail because a source has changed or gone since it was built", 1},
            EW_ALLOW_LOSSES_OPTION(OPTION_ALLOW_LOSSES, 1),
            {0}},
    .parser = take_option,
    .children = (const struct argp_child[]){{&ew_source_options, 0, NULL, 0}, {0}},
    .args_doc = "[PATH...]",
    .doc =
        "Reports the coverage of builds by Edgewise, gcc, clang or rustc. A PATH is a directory to "
        "search "
        "(default: the current one), a profile, a binary, a .gcno or .gcda file, or an LCOV file."
        "\vExample: edgewise report --format html -o coverage --exclude tests"};

static int write_output(struct output output, const struct ew_report *report,
                        struct ew_error *error)
{
    const struct format *format = output.format;
    return format->stream ? ew_write_report(report, format->stream, output.path, error)
                          : format->write(report, output.path, error);
}

/* What is meant for people stays out of the way of a format on standard output. */
static int write_outputs(const struct options *options, const struct ew_report *report,
                         struct ew_error *error)
{
    FILE *for_people = stdout;
    EW_EACH (output, options->outputs) {
        if (write_output(*output, report, error) != 0)
            return -1;
        for_people = output->format->stream && !output->path ? stderr : for_people;
    }
    EW_EACH (output, options->outputs)
        if (output->format->write == ew_write_site)
            fprintf(for_people, "wrote %s/index.html\n", output->path);
    struct ew_bytes lists = ew_review_lists(options->arena, report);
    if (lists.size > 0)
        fwrite(lists.data, 1, lists.size, for_people);
    return 0;
}

static bool needs_repository(const struct options *options)
{
    bool needs = options->diff != NULL;
    EW_EACH (output, options->outputs)
        needs |= output->format->stream == &ew_sonarqube_format ||
                 output->format->stream == &ew_coveralls_format;
    return needs;
}

int ew_report_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    static struct options options;
    static struct ew_report report;
    static struct ew_coverage baseline;
    ew_strings paths;
    options = (struct options){.arena = arena};
    EW_PUSH(arena, options.outputs, (struct output){0});
    if (ew_parse_configured(arena, "report", &parser, argc, argv, &options, &paths, error) != 0 ||
        ew_find_coverage_inputs(arena, &options.coverage_inputs, paths, error) != 0 ||
        ew_report_tests_load(&options.tests, &options.coverage_inputs, &report, error) != 0 ||
        ew_gather(&options.coverage_inputs, &options.gather, &report, error) != 0)
        return -1;

    report.repository = needs_repository(&options) ? ew_git_repository(arena, report.paths) : NULL;
    struct ew_diff_places places = {report.root, report.paths, report.repository, false};
    struct ew_diff diff = {0};
    if ((options.diff && ew_diff_load(arena, options.diff, places, &diff, error) != 0) ||
        (options.baseline && ew_tracefile_read(&baseline, options.baseline, error) != 0))
        return -1;
    ew_review(&report, &options.gather, options.diff ? &diff : NULL,
              options.baseline ? &baseline : NULL);
    return write_outputs(&options, &report, error) != 0
               ? -1
               : ew_check_report_gates(&options.gates, &report, &diff);
}
