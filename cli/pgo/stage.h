/* Runs the user's commands for `edgewise pgo`, keeps their output and shows their progress. */
#ifndef EW_CLI_PGO_STAGE_H
#define EW_CLI_PGO_STAGE_H

#include "base/error.h"
#include "cli/pgo/children.h"
#include "pipeline/activity.h"

#define EW_STAGE_DIRECTORY "edgewise-pgo"

struct ew_stage {
    struct ew_arena *arena;
    const char *directory; /* for logs and raw profiles; absolute */
    bool verbose;
    unsigned step, steps;
    struct ew_error *error;
};

const char *ew_stage_path(const struct ew_stage *stage, const char *name);

/* The flags that the driver adds to every command from now on, and where programs write counts. */
void ew_stage_set_flags(const struct ew_stage *stage, ew_strings flags, const char *profiles);

struct ew_step_request {
    const char *name; /* the output goes to NAME.log */
    const char *command;
    /* If this is set, the command is the next step, and this says what it does. */
    const char *doing;
    bool may_fail; /* a failure is no news, so the end of the log is not shown */
    double limit_seconds;
};

/* Runs a shell command. `ending` is filled in even if it fails. */
int ew_stage_run(struct ew_stage *stage, struct ew_step_request request, struct ew_ending *ending);

/* Announces the next step, for one that is more than a command. */
void ew_stage_announce(struct ew_stage *stage, const char *doing);

/* The rest of the first line of a step's log that contains `text`, starting at `text`; or NULL. */
const char *ew_stage_find_in_log(const struct ew_stage *stage, const char *name, const char *text);

/* What a build command did. */
struct ew_build_run {
    uint64_t start_ns; /* by the file system's clock */
    double seconds;
    ew_activities activities;
    unsigned facts; /* of all activities */
};

/* Like ew_stage_run, with these flags. It is an error if the driver never ran. */
int ew_stage_build(struct ew_stage *stage, struct ew_step_request request, ew_strings flags,
                   struct ew_build_run *run);

#endif
