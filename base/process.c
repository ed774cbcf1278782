#include "base/process.h"

#include "base/file.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool ew_process_output(struct ew_arena *arena, const char *const *arguments,
                       struct ew_bytes *output)
{
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    bool started =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    bool read = ew_file_read_all(arena, ends[0], 0, output);
    close(ends[0]);
    return started && waitpid(child, &status, 0) == child && status == 0 && read;
}
