/* edgewise snapshot */
#include "cli/command.h"
#include "profdata/io/process_pools.h"
#include "profdata/io/save.h"
#include "profdata/model/loss.h"

struct options {
    const char *output, *since;
    uint64_t pid;
};

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'o')
        options->output = value;
    else if (key == 's')
        options->since = value;
    else if (key == 'p')
        options->pid = ew_parse_number(state, value);
    else if (key == ARGP_KEY_SUCCESS && !options->output)
        argp_error(state, "name the output with -o FILE");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE", 0, "Write the snapshot here, as a merged profile", 0},
            {"since", 's', "FILE", 0, "Keep only the counts since this earlier snapshot", 0},
            {"pid", 'p', "PID", 0, "Read the profiles that this process is writing to", 0},
            {0}},
    .parser = take_option,
    .args_doc = "[DIRECTORY...]",
    .doc =
        "Reads the counts so far of programs that may still be running, without disturbing them. "
        "By default it searches the current directory."
        "\vExample: edgewise snapshot --pid 4242 --since before.ewprof -o request.ewprof"};

int ew_snapshot_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {0};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    if (options.pid && ew_pools_of_process(arena, options.pid, &paths, error) != 0)
        return -1;
    if (paths.count == 0)
        EW_PUSH(arena, paths, ".");
    struct ew_inputs inputs = {.arena = arena, .raw_only = true};
    static struct ew_profile profile, earlier;
    if (ew_add_inputs(&inputs, paths, error) != 0 ||
        ew_inputs_load(&inputs, &profile, error) != 0 ||
        (options.since && ew_profile_load(&earlier, options.since, error) != 0))
        return -1;
    ew_warn_of_losses(profile.losses);
    ew_profile_subtract(&profile, &earlier);
    return ew_profile_save(&profile, options.output, error);
}
