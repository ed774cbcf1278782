#include "profdata/io/process_pools.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/lines.h"
#include "profdata/abi/layout.h"

#include <glob.h>
#include <inttypes.h>

/* Reads the memory map of any live thread: /proc/PID/maps is empty once the main thread has
 * exited. */
static int find_thread(struct ew_arena *arena, uint64_t pid, const char **thread,
                       struct ew_bytes *maps, struct ew_error *error)
{
    glob_t threads;
    if (glob(ew_format(arena, "/proc/%" PRIu64 "/task/*", pid), 0, NULL, &threads) != 0)
        return ew_fail(error, "there is no process %" PRIu64 "; check --pid", pid);
    int status = 0;
    *maps = (struct ew_bytes){0};
    for (size_t i = 0; i < threads.gl_pathc && maps->size == 0; i++) {
        *thread = ew_format(arena, "%s", threads.gl_pathv[i]);
        status = ew_file_read(arena, ew_format(arena, "%s/maps", *thread), maps, error);
    }
    globfree(&threads);
    return status;
}

int ew_pools_of_process(struct ew_arena *arena, uint64_t pid, ew_strings *paths,
                        struct ew_error *error)
{
    const char *thread = NULL;
    struct ew_bytes maps;
    if (find_thread(arena, pid, &thread, &maps, error) != 0)
        return -1;
    size_t before = paths->count;
    ew_lines lines = ew_split_lines(arena, maps);
    EW_EACH (line, lines) {
        const char *path = strchr(ew_copy(arena, line->data, line->size), '/');
        if (path && ew_ends_with(path, EW_POOL_SUFFIX " (deleted)"))
            return ew_fail(error,
                           "%s: the profile of process %" PRIu64 " was deleted; it is saved again "
                           "at the program's exit or dump. To start afresh, use 'edgewise reset'",
                           ew_path_directory(arena, path), pid);
        if (!path || !ew_ends_with(path, EW_POOL_SUFFIX))
            continue;
        /* For a process in a container, the path is relative to its root. After a plain chroot, it
         * is relative to ours. */
        const char *inside = ew_format(arena, "%s/root%s", thread, path);
        EW_PUSH(arena, *paths, ew_is_regular_file(inside) ? inside : path);
    }
    if (paths->count == before)
        return ew_fail(error,
                       "process %" PRIu64 " is writing no profile; was it built with edgewise-cc "
                       "--coverage or -fprofile-generate?",
                       pid);
    return 0;
}
