/* edgewise merge */
#include "base/path.h"
#include "cli/command.h"

struct options {
    const char *output;
};

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'o')
        options->output = value;
    else if (key == ARGP_KEY_SUCCESS && !options->output)
        argp_error(state, "name the output with -o FILE");
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "name at least one profile or directory");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){{"output", 'o', "FILE", 0, "Write the merged profile here", 0},
                                     {0}},
    .parser = take_option,
    .args_doc = "INPUT...",
    .doc = "Adds profiles together. An INPUT is a merged profile, or a directory that is searched "
           "for profiles."
           "\vExample: edgewise merge -o app.ewprof raw"};

int ew_merge_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {0};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    /* Left in an input directory by the same command, the output would be counted twice. */
    struct ew_inputs inputs = {.arena = arena, .passed_over = ew_path_real(arena, options.output)};
    static struct ew_profile profile;
    if (ew_add_inputs(&inputs, paths, error) != 0 || ew_inputs_load(&inputs, &profile, error) != 0)
        return -1;
    return ew_merged_save(&profile, options.output, error);
}
