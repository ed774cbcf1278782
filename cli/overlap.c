/* edgewise overlap */
#include "profdata/tools/overlap.h"
#include "base/os/file.h"
#include "cli/command.h"

struct options {
    uint64_t top;
    bool json;
};

enum { OPTION_JSON = 256 };

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'n')
        options->top = ew_parse_number(state, value);
    else if (key == OPTION_JSON)
        options->json = true;
    else if (key == ARGP_KEY_SUCCESS && state->argc - state->next != 2)
        argp_error(state, "name two profiles");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"top", 'n', "N", 0, "List the N functions that differ most (default 10)", 0},
            {"json", OPTION_JSON, NULL, 0, "Print JSON", 0},
            {0}},
    .parser = take_option,
    .args_doc = "FIRST SECOND",
    .doc = "Says how alike two Edgewise profiles are, whatever their lengths: 100% if their block "
           "counts are in proportion."
           "\vExample: edgewise overlap training.ewprof production.ewprof"};

int ew_overlap_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {.top = 10};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    struct ew_inputs inputs[2] = {{.arena = arena}, {.arena = arena}};
    static struct ew_overlap overlap;
    overlap.top = options.top;
    for (size_t side = 0; side < 2 && side < paths.count; side++)
        if (ew_inputs_add(&inputs[side], paths.at[side], error) != 0)
            return -1;
    if (ew_overlap_find(&overlap, inputs, error) != 0)
        return -1;

    struct ew_writer out = {.arena = arena};
    (options.json ? ew_overlap_as_json : ew_overlap_as_text)(&out, &overlap);
    return ew_file_write(NULL, ew_written(&out), error);
}
