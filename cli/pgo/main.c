/* edgewise pgo */
#include "cli/command.h"
#include "cli/pgo/loop.h"
#include "cli/pgo/stage.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    OPTION_RUNS = 256,
    OPTION_NO_LTO,
    OPTION_FAIL_UNDER,
    OPTION_ALLOW_LOSSES,
    OPTION_PARTIAL,
    OPTION_RESTART,
    OPTION_TUNE,
    OPTION_BUDGET,
    OPTION_MEMORY,
    OPTION_MARCH,
    MOST_RUNS = 10000,
    USUAL_BUDGET_SECONDS = 1800
};

/* A whole number above 0, times what its one-letter suffix is worth; 0 if it is anything else. */
static uint64_t parse_amount(const char *text, const char *suffixes, const uint64_t *worth)
{
    char *end;
    uint64_t amount = isdigit((unsigned char)*text) ? strtoull(text, &end, 10) : 0;
    const char *suffix = amount && strlen(end) <= 1 ? strchr(suffixes, *end) : NULL;
    return suffix ? ew_multiply_saturating(amount, worth[suffix - suffixes]) : 0;
}

static uint64_t parse_seconds(const struct argp_state *state, const char *text)
{
    uint64_t seconds = parse_amount(text, "smh", (const uint64_t[]){1, 60, 3600, 1});
    if (seconds == 0)
        argp_error(state, "'%s' is not a time such as 90s, 20m or 2h", text);
    return seconds;
}

static struct ew_memory_limit parse_memory(const struct argp_state *state, const char *text)
{
    struct ew_memory_limit limit = {
        .bytes = parse_amount(text, "KMG", (const uint64_t[]){1 << 10, 1 << 20, 1 << 30, 0}),
        .percent = parse_amount(text, "%", (const uint64_t[]){1, 0})};
    if (limit.bytes == 0 && limit.percent < 100)
        argp_error(state, "'%s' is not a size such as 500M or 2G, or a share from 100%% up", text);
    return limit;
}

static void check_options(const struct argp_state *state, const struct ew_pgo_options *options)
{
    if (!options->build || !(options->train || options->profile))
        argp_error(state, "give --build, and --train or --profile");
    if (options->runs == 0 || options->runs > MOST_RUNS)
        argp_error(state, "--runs must be from 1 to %d", MOST_RUNS);
    if (options->profile && (!*options->profile || strcmp(options->profile, "-") == 0))
        argp_error(state, "--profile needs the name of a file");
    if (options->tunes && !options->train && !options->measure)
        argp_error(state, "--tune needs a command to time; give --measure or --train");
    if (!options->tunes && (options->budget_seconds || options->memory.bytes ||
                            options->memory.percent || options->march))
        argp_error(state, "--budget, --max-memory and --march go with --tune");
}

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct ew_pgo_options *options = state->input;
    if (key == 'b')
        options->build = value;
    else if (key == 't')
        options->train = value;
    else if (key == 'm')
        options->measure = value;
    else if (key == 'p')
        options->profile = value;
    else if (key == 'v')
        options->verbose = true;
    else if (key == OPTION_NO_LTO)
        options->no_lto = true;
    else if (key == OPTION_ALLOW_LOSSES)
        options->allows_losses = true;
    else if (key == OPTION_PARTIAL)
        options->is_partly_trained = true;
    else if (key == OPTION_RESTART)
        options->restarts = true;
    else if (key == OPTION_RUNS)
        options->runs = ew_parse_number(state, value);
    else if (key == OPTION_FAIL_UNDER)
        options->report.fail_under = ew_parse_percentage(state, value);
    else if (key == OPTION_TUNE)
        options->tunes = true;
    else if (key == OPTION_BUDGET)
        options->budget_seconds = parse_seconds(state, value);
    else if (key == OPTION_MEMORY)
        options->memory = parse_memory(state, value);
    else if (key == OPTION_MARCH)
        options->march = value;
    else if (key == ARGP_KEY_ARG)
        argp_error(state, "'%s' is no option; put each command in quotes", value);
    else if (key == ARGP_KEY_END)
        check_options(state, options);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"build", 'b', "COMMAND", 0, "Builds the project from scratch", 0},
            {"train", 't', "COMMAND", 0, "Runs it on typical input", 0},
            {"measure", 'm', "COMMAND", 0, "Time this before and after", 0},
            {"runs", OPTION_RUNS, "N", 0, "How often to time it (default 7)", 0},
            {"profile", 'p', "FILE", 0,
             "Keep the profile here (default edgewise-pgo/profile.ewprof); without --train, use "
             "this one",
             0},
            {"fail-under", OPTION_FAIL_UNDER, "PERCENT", 0,
             "Exit with 3 if less of the profile's weight matches", 0},
            EW_ALLOW_LOSSES_OPTION(OPTION_ALLOW_LOSSES, 0),
            {"partial-training", OPTION_PARTIAL, NULL, 0,
             "Do not take code that training missed for cold", 0},
            {"no-lto", OPTION_NO_LTO, NULL, 0, "Do not try ThinLTO and lld", 0},
            {"restart", OPTION_RESTART, NULL, 0, "Do not go on from where the last run failed", 0},
            {"verbose", 'v', NULL, 0, "Show the commands' output", 0},
            {NULL, 0, NULL, 0, "Tuning:", 1},
            {"tune", OPTION_TUNE, NULL, 0,
             "Time other heaps and flags on --measure, or else on --train, and keep what is faster",
             1},
            {"budget", OPTION_BUDGET, "TIME", 0, "How long that may take (default 30m)", 1},
            {"max-memory", OPTION_MEMORY, "SIZE", 0,
             "Keep nothing with a higher peak: a size such as 500M, or a share of the untuned peak "
             "(default 150%, or 32M more)",
             1},
            {"march", OPTION_MARCH, "NAME", 0, "Also try this instruction set", 1},
            {0}},
    .parser = take_option,
    .doc = "Builds a project for training, trains it, and builds it again with the profile. The "
           "commands are run by the shell, with Edgewise as the compiler."
           "\vExample: edgewise pgo --build 'make clean all' --train './app typical.txt' --measure "
           "'./app other.txt'"};

int ew_pgo_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct ew_pgo_options options = {.runs = 7, .report.top = 10};
    ew_parse_arguments(arena, &parser, argc, argv, &options);
    options.profile = options.profile ? options.profile : EW_STAGE_DIRECTORY "/profile.ewprof";
    options.budget_seconds = options.budget_seconds ? options.budget_seconds : USUAL_BUDGET_SECONDS;
    return ew_pgo_run(arena, &options, error);
}
