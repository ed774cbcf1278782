/* edgewise overlap */
#include "profdata/overlap.h"
#include "base/demangle.h"
#include "base/file.h"
#include "base/text.h"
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
    if (options.json)
        ew_text_format(&out, "{\"overlap\":%.9f,\"functions\":[", overlap.whole);
    else
        ew_text_format(&out, "overlap %.2f%%\n\n  first   second    alike  function\n",
                       100 * overlap.whole);
    for (size_t i = 0; i < overlap.functions.count; i++) {
        const struct ew_function_overlap *function = &overlap.functions.at[i];
        const char *name = ew_demangle(arena, function->name);
        if (options.json) {
            ew_text_json(&out, i ? ",\n{\"name\":" : "\n{\"name\":", name);
            ew_text_format(&out, ",\"first\":%.9f,\"second\":%.9f,\"alike\":%.9f}",
                           function->share[0], function->share[1], function->alike);
        } else {
            ew_text_format(&out, "%6.2f%% %7.2f%% %7.2f%%  %s\n", 100 * function->share[0],
                           100 * function->share[1], 100 * function->alike, name);
        }
    }
    ew_text(&out, options.json ? "]}\n" : "");
    return ew_file_write(NULL, ew_written(&out), error);
}
