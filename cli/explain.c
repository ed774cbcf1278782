/* edgewise explain */
#include "base/demangle.h"
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/explanation.h"
#include "cli/journals.h"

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

typedef EW_VECTOR(struct ew_explanation) explanations;

/* A copy of a function has its name and a suffix, such as .llvm.123. */
static bool is_meant(struct ew_arena *arena, const char *symbol, const char *wanted)
{
    return ew_name_matches(ew_copy(arena, symbol, strcspn(symbol, ".")), wanted) ||
           strcmp(symbol, wanted) == 0;
}

static struct ew_explanation *add_explanation(struct ew_arena *arena, explanations *list,
                                              const char *path, const char *symbol)
{
    EW_PUSH(arena, *list,
            (struct ew_explanation){.name = ew_demangle(arena, symbol), .path = path});
    return &list->at[list->count - 1];
}

/* A file may hold several static functions of one name. Each has a layout, and the first gets the
 * loops. */
static void gather_file(struct ew_arena *arena, const struct ew_found_journal *file,
                        const char *wanted, explanations *list)
{
    struct ew_map first_of_symbol = {0};
    EW_EACH (layout, file->journal.layouts) {
        if (!is_meant(arena, layout->function, wanted))
            continue;
        uint32_t *first = ew_map_slot(arena, &first_of_symbol, ew_string_key(layout->function));
        *first = EW_MIN(*first, (uint32_t)list->count);
        add_explanation(arena, list, file->path, layout->function)->layout = layout;
    }
    EW_EACH (loop, file->journal.loops) {
        if (!is_meant(arena, loop->function, wanted))
            continue;
        uint32_t *first = ew_map_slot(arena, &first_of_symbol, ew_string_key(loop->function));
        if (*first >= list->count) {
            *first = (uint32_t)list->count;
            add_explanation(arena, list, file->path, loop->function);
        }
        EW_PUSH(arena, list->at[*first].loops, *loop);
    }
}

static int fail_absent(struct ew_arena *arena, ew_found_journals found, const char *wanted,
                       struct ew_error *error)
{
    EW_EACH (file, found)
        EW_EACH (match, file->journal.matches)
            if (is_meant(arena, match->name, wanted))
                return ew_fail(
                    error,
                    "%s: '%s' has counts, but was inlined or is too small or too cool to lay out; "
                    "explain a function that calls it, or see 'edgewise show --function'",
                    file->path, wanted);
    return ew_fail(error,
                   "no function named '%s' ran in training and was optimized here; try a pattern "
                   "such as '*%s*'",
                   wanted, wanted);
}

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
    explanations list = {0};
    EW_EACH (file, found)
        gather_file(arena, file, operands.at[0], &list);
    if (list.count == 0)
        return fail_absent(arena, found, operands.at[0], error);
    struct ew_writer out = {.arena = arena};
    EW_EACH (explanation, list) {
        ew_text(&out, explanation == list.at ? "" : "\n");
        (options.dot ? ew_explain_as_dot : ew_explain_as_text)(&out, explanation);
    }
    return ew_file_write(options.output, ew_written(&out), error);
}
