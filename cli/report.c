/* edgewise report */
#include "base/os/file.h"
#include "cli/coverage_options.h"
#include "cli/gates.h"
#include "coverage/read/tracefile.h"
#include "coverage/write/changes.h"
#include "coverage/write/format.h"

#include <inttypes.h>
#include <stdlib.h>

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

/* There is one threshold for each ew_measure, then one for changed lines. */
enum { CHANGED_LINES = EW_MEASURE_COUNT, THRESHOLD_COUNT };

struct options {
    struct ew_arena *arena;
    struct ew_coverage_inputs coverage_inputs;
    struct ew_gather_options gather;
    const struct format *format;
    const char *output, *diff, *baseline;
    double least[THRESHOLD_COUNT];
    bool allows_losses;
};

enum {
    OPTION_DIFF = 256,
    OPTION_BASELINE,
    OPTION_NO_MARKERS,
    OPTION_EXCLUDE_MACRO,
    OPTION_MANGLED,
    OPTION_ALLOW_LOSSES,
    OPTION_FAIL_UNDER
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
        options->allows_losses = true;
    else if (key >= OPTION_FAIL_UNDER && key < OPTION_FAIL_UNDER + THRESHOLD_COUNT)
        options->least[key - OPTION_FAIL_UNDER] = ew_parse_percentage(state, value);
    else if (key == ARGP_KEY_SUCCESS && options->least[CHANGED_LINES] > 0 && !options->diff)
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
             "List the lines that ran in this LCOV file and no longer do", 1},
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
            {"fail-under-diff", OPTION_FAIL_UNDER + CHANGED_LINES, "PERCENT", 0,
             "The same for changed lines", 1},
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

/* A gate must not pass for lack of anything to measure. */
static bool has_measured(const struct options *options, const struct ew_report *report,
                         const struct ew_diff *diff)
{
    static const char *const cures[EW_MEASURE_COUNT] = {
        [EW_CONDITIONS] = "no condition was measured; build with -fcondition-coverage",
        [EW_REGIONS] = "no region was measured; build with edgewise-cc"};
    bool has_all = true;
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        if (cures[m] && options->least[m] > 0 && report->totals.of[m].total == 0) {
            fprintf(stderr, "edgewise: the gate fails because %s\n", cures[m]);
            has_all = false;
        }
    }
    EW_EACH (path, report->stale) {
        if (options->least[CHANGED_LINES] > 0 && ew_diff_find(diff, *path)) {
            fprintf(stderr,
                    "edgewise: the gate fails because %s has no counts since its change; rebuild "
                    "and run again\n",
                    *path);
            has_all = false;
        }
    }
    return has_all;
}

static int check_thresholds(const struct options *options, const struct ew_report *report,
                            struct ew_ratio changed)
{
    int status = EXIT_SUCCESS;
    bool is_gate = false;
    fflush(stdout);
    for (int t = 0; t < THRESHOLD_COUNT; t++) {
        is_gate |= options->least[t] > 0;
        struct ew_ratio ratio = t == CHANGED_LINES ? changed : report->totals.of[t];
        if (ratio.total == 0 || 100 * (double)ratio.hit / (double)ratio.total >= options->least[t])
            continue;
        fprintf(stderr,
                "edgewise: %" PRIu64 " of %" PRIu64
                " %s are covered, which is under the required %g%%\n",
                ratio.hit, ratio.total, t == CHANGED_LINES ? "changed lines" : ew_measure_names[t],
                options->least[t]);
        status = EW_EXIT_GATE;
    }
    return is_gate && !options->allows_losses && report->losses ? ew_gate_on_losses(report->losses)
                                                                : status;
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
        (options.diff && ew_diff_load(arena, options.diff, report.root, &diff, error) != 0) ||
        (options.baseline && ew_tracefile_read(&baseline, options.baseline, error) != 0) ||
        write_report(&options, &report, error) != 0)
        return -1;

    struct ew_writer lists = {.arena = arena};
    struct ew_ratio changed =
        options.diff ? ew_write_changed_lines(&lists, &report, &diff) : (struct ew_ratio){0};
    if (options.baseline)
        ew_write_lost_lines(&lists, &report, &baseline, &diff);
    bool stdout_is_taken =
        options.format->stream && (!options.output || strcmp(options.output, "-") == 0);
    if (lists.count > 0)
        fwrite(lists.at, 1, lists.count, stdout_is_taken ? stderr : stdout);
    int status = check_thresholds(&options, &report, changed);
    return has_measured(&options, &report, &diff) ? status : EW_EXIT_GATE;
}
