/* The processes that `edgewise pgo` starts, and their end when it gets a signal.
 *
 * They stay in our process group, so that they can use the terminal. We adopt their orphans, and so
 * can find even a server that has left that group. */
#ifndef EW_CLI_PGO_CHILDREN_H
#define EW_CLI_PGO_CHILDREN_H

#include "base/arena.h"

/* From now on, a signal that would end this process is put off until ew_children_obey_signal. */
void ew_children_watch(struct ew_arena *arena);

/* The signal that has come, or 0. */
int ew_children_signal(void);

/* If a signal has come, ends all descendants and then this process by it. */
void ew_children_obey_signal(void);

struct ew_child {
    const char *const *arguments;
    int output;           /* for both streams */
    double limit_seconds; /* or 0 */
    /* Called ten times a second, unless it is NULL. */
    void (*tick)(void *context, double seconds);
    void *context;
};

struct ew_ending {
    int status; /* as waitpid reports it; -1 if it did not start */
    bool is_overdue;
    double seconds, cpu_seconds;
    uint64_t peak_bytes; /* of its largest process */
};

/* Runs a program. At a signal or at the limit, all descendants are ended. */
struct ew_ending ew_child_run(const struct ew_child *child);

#endif
