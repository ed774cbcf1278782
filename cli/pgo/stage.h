/* Runs the user's commands for `edgewise pgo`, in an environment where every usual name for a
 * compiler means our driver. */
#ifndef EW_CLI_PGO_STAGE_H
#define EW_CLI_PGO_STAGE_H

#include "base/arena.h"
#include "base/error.h"

struct ew_stage {
    struct ew_arena *arena;
    const char *directory; /* for logs and raw profiles; absolute */
    bool verbose;
    unsigned step, steps;
    struct ew_error *error;
};

/* Sets up the directory, and changes this process's environment. */
int ew_stage_prepare(struct ew_stage *stage);

/* Removes what an earlier run left in the directory under this name. */
int ew_stage_remove(const struct ew_stage *stage, const char *name);

/* The flags that the driver adds to every command from now on, and where programs write counts. */
void ew_stage_set_flags(const struct ew_stage *stage, ew_strings flags, const char *profiles);

struct ew_step_result {
    size_t compiles; /* how often the driver ran */
    double seconds;
};

/* Runs a shell command as the next step, with its output in `name`.log, and shows its progress. */
int ew_stage_step(struct ew_stage *stage, const char *doing, const char *name, const char *command,
                  struct ew_step_result *result);

/* The rest of the first line of a step's log that contains `text`, starting at `text`; or NULL. */
const char *ew_stage_find_in_log(const struct ew_stage *stage, const char *name, const char *text);

/* As the next step, runs a command `runs` times and stores each wall time in `seconds`. */
int ew_stage_time(struct ew_stage *stage, const char *command, double *seconds, size_t runs);

#endif
