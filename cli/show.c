/* edgewise show */
#include "base/os/file.h"
#include "cli/command.h"
#include "cli/gates.h"
#include "profdata/model/loss.h"
#include "profdata/tools/listing.h"

struct options {
    const char *function, *build;
    double fail_under;
    uint64_t top;
    bool json, allows_losses;
};

enum { OPTION_JSON = 256, OPTION_MATCH, OPTION_FAIL_UNDER, OPTION_ALLOW_LOSSES };

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'f')
        options->function = value;
    else if (key == 'n')
        options->top = ew_parse_number(state, value);
    else if (key == OPTION_JSON)
        options->json = true;
    else if (key == OPTION_MATCH)
        options->build = value ? value : ".";
    else if (key == OPTION_FAIL_UNDER)
        options->fail_under = ew_parse_percentage(state, value);
    else if (key == OPTION_ALLOW_LOSSES)
        options->allows_losses = true;
    else if (key == ARGP_KEY_SUCCESS && options->fail_under > 0 && !options->build)
        argp_error(state, "--fail-under needs --match");
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "name at least one profile or directory");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"top", 'n', "N", 0, "List the N hottest functions (default 10)", 0},
            {"function", 'f', "NAME", 0,
             "List the blocks and edges of the functions with this "
             "name, mangled or not; * and ? are wildcards",
             0},
            {"match", OPTION_MATCH, "PATH", OPTION_ARG_OPTIONAL,
             "Say how much of the profile the -fprofile-use build in PATH (default .) could use",
             0},
            {"fail-under", OPTION_FAIL_UNDER, "PERCENT", 0,
             "With --match, exit with 3 if less of the profile's weight matched", 0},
            EW_ALLOW_LOSSES_OPTION(OPTION_ALLOW_LOSSES, 0),
            {"json", OPTION_JSON, NULL, 0, "Print JSON", 0},
            {0}},
    .parser = take_option,
    .args_doc = "INPUT...",
    .doc = "Prints a summary of profiles and their hottest functions, or one function in full."
           "\vExample: edgewise show app.ewprof --function main"};

static int show_matches(struct ew_arena *arena, struct options *options,
                        const struct ew_inputs *inputs, struct ew_error *error)
{
    static struct ew_profile profile;
    ew_found_journals found = {0};
    if (ew_inputs_load(inputs, &profile, error) != 0 ||
        ew_journals_find(arena, (ew_strings){.at = &options->build, .count = 1}, 0, &found,
                         error) != 0)
        return -1;
    ew_profile_sort(&profile);
    ew_warn_of_losses(profile.losses);
    int status = ew_report_matches(
        arena, &profile, found,
        (struct ew_match_report){options->top, options->fail_under, options->json}, error);
    return status == 0 && options->fail_under > 0 && !options->allows_losses
               ? ew_gate_on_losses(profile.losses)
               : status;
}

int ew_show_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {.top = 10};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    struct ew_inputs inputs = {.arena = arena};
    if (ew_add_inputs(&inputs, paths, error) != 0)
        return -1;
    if (options.build)
        return show_matches(arena, &options, &inputs, error);

    static struct ew_top_functions top;
    top = (struct ew_top_functions){.pattern = options.function, .top = options.top};
    if (ew_top_functions_find(&top, &inputs, error) != 0)
        return -1;
    ew_warn_of_losses(top.losses);
    if (options.function && top.chosen.count == 0)
        return ew_fail(error, "%s: has no function named '%s'; try a pattern such as '*%s*'",
                       paths.at[0], options.function, options.function);
    struct ew_writer out = {.arena = arena};
    if ((options.json ? ew_show_as_json : ew_show_as_text)(&out, &top, error) != 0)
        return -1;
    return ew_file_write(NULL, ew_written(&out), error);
}
