/* edgewise import */
#include "profdata/perf/import.h"
#include "cli/command.h"
#include "profdata/io/save.h"

struct options {
    struct ew_arena *arena;
    const char *output;
    ew_strings binaries;
};

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'o')
        options->output = value;
    else if (key == 'b')
        EW_PUSH(options->arena, options->binaries, value);
    else if (key == ARGP_KEY_SUCCESS && !options->output)
        argp_error(state, "name the output with -o PATH");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options = (const struct argp_option[]){{"output", 'o', "PATH", 0, "Write the profile here", 0},
                                            {"binary", 'b', "FILE", 0,
                                             "A program or library to take the samples of, or its "
                                             "debug file, wherever it ran; may be repeated "
                                             "(default: all that are still where they ran)",
                                             0},
                                            {0}},
    .parser = take_option,
    .args_doc = "[RECORDING...]",
    .doc = "Makes a profile from what perf recorded (default: perf.data; - is standard input) of "
           "code built with "
           "-fedgewise-sampling."
           "\vExample: perf record -e cpu-clock ./app && edgewise import -o app.ewprof"};

int ew_import_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    static struct ew_profile profile;
    struct options options = {.arena = arena};
    ew_strings recordings = ew_parse_arguments(arena, &parser, argc, argv, &options);
    if (recordings.count == 0)
        EW_PUSH(arena, recordings, "perf.data");
    if (ew_import_samples(arena, recordings, options.binaries, &profile, error) != 0)
        return -1;
    return ew_profile_save(&profile, options.output, error);
}
