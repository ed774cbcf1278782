/* edgewise report */
#include "base/os/file.h"
#include "cli/coverage_options.h"
#include "cli/gates.h"
#include "cli/report_gates.h"
#include "coverage/read/tracefile.h"
#include "coverage/write/format.h"

static const struct format {
    const char *name;
    const struct ew_format *stream; /* if NULL, `write` is used */
    int (*write)(const struct ew_report *report, const char *path, struct ew_error *error);
} formats[] = {{"summary", NULL, ew_write_summary},
               {"annotated", &ew_annotated_format, NULL},
               {"lcov", &ew_lcov_format, NULL},
               {"lcov2", &ew_lcov2_format, NULL},
               {"cobertura", &ew_cobertura_format, NULL},
               {"json", &ew_json_format, NULL},
               {"html", NULL, ew_write_site}};

struct options {
    struct ew_arena *arena;
    struct ew_coverage_inputs coverage_inputs;
    struct ew_gather_options gather;
    const struct format *format;
    const char *output, *diff, *baseline;
    struct ew_report_gates gates;
};

enum {
    OPTION_DIFF = 256,
    OPTION_BASELINE,
    OPTION_NO_MARKERS,
    OPTION_EXCLUDE_MACRO,
    OPTION_MANGLED,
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

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->coverage_inputs;
    else if (key == 'f')
        options->format = find_format(state, value);
    else if (key == 'o')
        options->output = value;
    else if (key == 'i')
        EW_PUSH(options->arena, options->gather.include, value);
    else if (key == 'x')
        EW_PUSH(options->arena, options->gather.exclude, value);
    else if (key == OPTION_EXCLUDE_MACRO)
        EW_PUSH(options->arena, options->gather.macros, value);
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
    else if (key == ARGP_KEY_SUCCESS && ew_any_gate(options->gates.of_changed) && !options->diff)
        argp_error(state, "--fail-under-diff needs --diff");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"format", 'f', "NAME", 0,
             "summary (default), annotated, lcov, lcov2, cobertura, json or html", 0},
            {"output", 'o', "PATH", 0,
             "Write here, not to standard output; for html, a directory (default: coverage-html)",
             0},
            {"include", 'i', "PATTERN", 0, "Show only files that match one such pattern", 0},
            {"exclude", 'x', "PATTERN", 0, "Leave out files that match", 0},
            {"exclude-macro", OPTION_EXCLUDE_MACRO, "NAME", 0,
             "Leave out the branches of macros that match, such as assert or 'CHECK*'", 0},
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
        "Reports the coverage of builds by Edgewise, gcc or clang. A PATH is a directory to search "
        "(default: the current one), a profile, or a .gcno or .gcda file."
        "\vExample: edgewise report --format html -o coverage --exclude tests"};

static int write_report(const struct options *options, const struct ew_report *report,
                        struct ew_error *error)
{
    const struct format *format = options->format;
    if (format->stream)
        return ew_write_report(report, format->stream, options->output, error);
    if (format->write != ew_write_site)
        return format->write(report, options->output, error);
    const char *directory = options->output ? options->output : "coverage-html";
    if (ew_write_site(report, directory, error) != 0)
        return -1;
    printf("wrote %s/index.html\n", directory);
    return 0;
}

int ew_report_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    static struct options options;
    static struct ew_report report;
    static struct ew_coverage baseline;
    struct ew_diff diff = {0};
    options = (struct options){.arena = arena, .format = &formats[0]};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    if (ew_find_coverage_inputs(arena, &options.coverage_inputs, paths, error) != 0 ||
        ew_gather(&options.coverage_inputs, &options.gather, &report, error) != 0 ||
        (options.diff &&
         ew_diff_load(arena, options.diff,
                      (struct ew_diff_places){.root = report.root, .sources = report.paths}, &diff,
                      error) != 0) ||
        (options.baseline && ew_tracefile_read(&baseline, options.baseline, error) != 0) ||
        write_report(&options, &report, error) != 0)
        return -1;

    struct ew_writer lists = {.arena = arena};
    struct ew_totals changed =
        options.diff ? ew_write_changed_code(&lists, &report, &diff) : (struct ew_totals){0};
    ew_warn_of_unmeasured_changes(&report, &options.gather, &diff);
    if (options.baseline)
        ew_write_baseline_changes(&lists, &report, &baseline, &diff);
    bool stdout_is_taken =
        options.format->stream && (!options.output || strcmp(options.output, "-") == 0);
    if (lists.count > 0)
        fwrite(lists.at, 1, lists.count, stdout_is_taken ? stderr : stdout);
    return ew_check_report_gates(&options.gates, &report, &diff, changed);
}
