/* The commands of `edgewise`, and what they share. */
#ifndef EW_CLI_COMMAND_H
#define EW_CLI_COMMAND_H

#include "profdata/io/inputs.h"

#include <argp.h>

/* Each returns an exit status, or -1 with `error` set. `argv[0]` is the command's full name. */
typedef int ew_command_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error);
ew_command_main ew_explain_main, ew_export_main, ew_import_main, ew_pgo_main, ew_merge_main,
    ew_overlap_main, ew_report_main, ew_reset_main, ew_show_main, ew_snapshot_main, ew_tests_main;

/* Appends the options with long names of a parser and its children. */
typedef EW_VECTOR(struct argp_option) ew_options;
void ew_list_options(struct ew_arena *arena, const struct argp *parser, ew_options *options);

/* Ends the program with a suggestion if a long option is mistyped. */
void ew_check_spelling(struct ew_arena *arena, const struct argp *parser, int argc, char **argv);

/* Parses options with argp, and returns the operands. */
ew_strings ew_parse_arguments(struct ew_arena *arena, const struct argp *parser, int argc,
                              char **argv, void *input);

/* Each gives the value of an option, or a usage error. */
uint64_t ew_parse_number(const struct argp_state *state, const char *text);
size_t ew_parse_choice(const struct argp_state *state, const char *const *names, size_t count,
                       const char *what, const char *text);
double ew_parse_percentage(const struct argp_state *state, const char *text);

/* Adds each path to `inputs`. It is an error if one of them holds no profile. */
int ew_add_inputs(struct ew_inputs *inputs, ew_strings paths, struct ew_error *error);

#endif
