/* The options and the survey that `report` and `export` share. */
#ifndef EW_CLI_SOURCES_H
#define EW_CLI_SOURCES_H

#include "cli/command.h"
#include "coverage/survey.h"

/* A child parser, whose input is the survey. */
extern const struct argp ew_source_options;

/* Surveys `paths`, or the current directory if there are none. */
int ew_survey_paths(struct ew_arena *arena, struct ew_survey *survey, ew_strings paths,
                    struct ew_error *error);

#endif
