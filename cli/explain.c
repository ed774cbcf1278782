/* edgewise explain */
#include "profdata/tools/explain.h"
#include "base/os/file.h"
#include "cli/command.h"

struct options {
    const char *output;
    bool dot;
};

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'o')
        options->output = value;
    else if (key == 'f')
        options->dot = ew_parse_choice(state, (const char *[]){"text", "dot"}, 2, "format", value);
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "name a function");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"format", 'f', "FORMAT", 0, "text (the default), or dot for Graphviz", 0},
            {"output", 'o', "FILE", 0, "Write here, not to standard output", 0},
            {0}},
    .parser = take_option,
    .args_doc = "FUNCTION [PATH...]",
    .doc = "Shows what -fprofile-use did to a function: its graph, the order of its blocks before "
           "and after, "
           "and why each loop was or was not rotated. It reads the objects and programs in each "
           "PATH, or in the "
           "current directory. FUNCTION may be mangled or not, and may hold * and ?."
           "\vExample: edgewise explain main --format dot | dot -Tsvg >main.svg"};

int ew_explain_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {0};
    ew_strings operands = ew_parse_arguments(arena, &parser, argc, argv, &options);
    if (operands.count == 1)
        EW_PUSH(arena, operands, ".");
    ew_found_journals found = {0};
    if (ew_journals_find(arena, (ew_strings){.at = operands.at + 1, .count = operands.count - 1}, 0,
                         &found, error) != 0)
        return -1;
    struct ew_writer out = {.arena = arena};
    if (ew_explain(&out, found, operands.at[0], options.dot, error) != 0)
        return -1;
    return ew_file_write(options.output, ew_written(&out), error);
}
