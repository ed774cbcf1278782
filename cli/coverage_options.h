/* The options and the survey that `report` and `export` share. */
#ifndef EW_CLI_COVERAGE_OPTIONS_H
#define EW_CLI_COVERAGE_OPTIONS_H

#include "cli/command.h"
#include "coverage/read/inputs.h"

/* A child parser, whose input is the survey. */
extern const struct argp ew_source_options;

/* Surveys `paths`, or the current directory if there are none. */
int ew_find_coverage_inputs(struct ew_arena *arena, struct ew_coverage_inputs *coverage_inputs,
                            ew_strings paths, struct ew_error *error);

#endif
