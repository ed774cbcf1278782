#include "cli/command.h"

#include "base/os/path.h"
#include "base/text/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

void ew_list_options(struct ew_arena *arena, const struct argp *parser, ew_options *options)
{
    for (const struct argp_option *option = parser->options;
         option && (option->name || option->key || option->doc); option++)
        if (option->name)
            EW_PUSH(arena, *options, *option);
    for (const struct argp_child *child = parser->children; child && child->argp; child++)
        ew_list_options(arena, child->argp, options);
}

/* A word that resembles no option may be an option's value, so it is left to argp. */
void ew_check_spelling(struct ew_arena *arena, const struct argp *parser, int argc, char **argv)
{
    ew_strings names = {0};
    EW_PUSH(arena, names, "--help");
    EW_PUSH(arena, names, "--usage");
    ew_options options = {0};
    ew_list_options(arena, parser, &options);
    EW_EACH (option, options)
        EW_PUSH(arena, names, ew_format(arena, "--%s", option->name));
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        const char *word = ew_copy(arena, argv[i], strcspn(argv[i], "="));
        bool known = !ew_starts_with(word, "--");
        EW_EACH (name, names)
            known |= ew_starts_with(*name, word);
        const char *meant = known ? NULL : ew_suggest(names.at, names.count, word);
        if (meant) {
            struct ew_error error;
            ew_error_set(&error, "unknown option '%s'; did you mean '%s'?", word, meant);
            ew_print_error(argv[0], &error);
            exit(argp_err_exit_status);
        }
    }
}

ew_strings ew_parse_arguments(struct ew_arena *arena, const struct argp *parser, int argc,
                              char **argv, void *input)
{
    int first = argc;
    ew_check_spelling(arena, parser, argc, argv);
    argp_parse(parser, argc, argv, 0, &first, input);
    ew_strings operands = {0};
    for (int i = first; i < argc; i++)
        EW_PUSH(arena, operands, argv[i]);
    return operands;
}

uint64_t ew_parse_number(const struct argp_state *state, const char *text)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno)
        argp_error(state, "'%s' is not a whole number", text);
    return value;
}

size_t ew_parse_choice(const struct argp_state *state, const char *const *names, size_t count,
                       const char *what, const char *text)
{
    struct ew_error error;
    int index = ew_find_name(names, count, what, text, &error);
    if (index < 0)
        argp_error(state, "%s", error.message);
    return (size_t)EW_MAX(index, 0);
}

double ew_parse_percentage(const struct argp_state *state, const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 100))
        argp_error(state, "'%s' is not a percentage from 0 to 100", text);
    return percent;
}

int ew_add_inputs(struct ew_inputs *inputs, ew_strings paths, struct ew_error *error)
{
    EW_EACH (path, paths)
        if (ew_inputs_add(inputs, *path, error) != 0)
            return -1;
    return 0;
}
