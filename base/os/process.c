#include "base/os/process.h"

#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t ew_process_start(const char *const *arguments, int out, int errors)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (out >= 0)
        posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    if (errors >= 0)
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    pid_t child;
    int failure =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure ? -1 : child;
}

int ew_process_wait(pid_t child)
{
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* Starts a program with its standard output on a pipe. Returns the read end, or -1. */
static int start_piped(const char *const *arguments, bool with_errors, pid_t *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    *child = ew_process_start(arguments, ends[1], with_errors ? ends[1] : -1);
    close(ends[1]);
    return ends[0];
}

static bool collect(struct ew_arena *arena, const char *const *arguments, bool with_errors,
                    struct ew_bytes *output)
{
    pid_t child;
    int fd = start_piped(arguments, with_errors, &child);
    if (fd < 0)
        return false;
    bool read = ew_file_read_all(arena, fd, 0, output);
    close(fd);
    return ew_process_wait(child) == 0 && read;
}

bool ew_process_output(struct ew_arena *arena, const char *const *arguments,
                       struct ew_bytes *output)
{
    return collect(arena, arguments, false, output);
}

bool ew_process_all_output(struct ew_arena *arena, const char *const *arguments,
                           struct ew_bytes *output)
{
    return collect(arena, arguments, true, output);
}

bool ew_process_lines(const char *const *arguments, void (*take)(void *context, char *line),
                      void *context)
{
    pid_t child;
    int fd = start_piped(arguments, false, &child);
    if (fd < 0)
        return false;
    FILE *stream = ew_must(fdopen(fd, "r"));
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stream)) > 0;) {
        line[length - (line[length - 1] == '\n')] = '\0';
        take(context, line);
    }
    free(line);
    fclose(stream);
    return ew_process_wait(child) == 0;
}
