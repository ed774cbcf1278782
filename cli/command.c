#include "cli/command.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

ew_strings ew_parse_arguments(struct ew_arena *arena, const struct argp *parser, int argc,
                              char **argv, void *input)
{
    int first = argc;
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
