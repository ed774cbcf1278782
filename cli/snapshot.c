/* edgewise snapshot */
#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"
#include "cli/command.h"
#include "profdata/layout.h"
#include "profdata/loss.h"
#include "profdata/save.h"

#include <glob.h>
#include <inttypes.h>

struct options {
    const char *output, *since;
    uint64_t pid;
};

static error_t take_option(int key, char *value, struct argp_state *state)
{
    struct options *options = state->input;
    if (key == 'o')
        options->output = value;
    else if (key == 's')
        options->since = value;
    else if (key == 'p')
        options->pid = ew_parse_number(state, value);
    else if (key == ARGP_KEY_SUCCESS && !options->output)
        argp_error(state, "name the output with -o FILE");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE", 0, "Write the snapshot here, as a merged profile", 0},
            {"since", 's', "FILE", 0, "Keep only the counts since this earlier snapshot", 0},
            {"pid", 'p', "PID", 0, "Read the profiles that this process is writing to", 0},
            {0}},
    .parser = take_option,
    .args_doc = "[DIRECTORY...]",
    .doc =
        "Reads the counts so far of programs that may still be running, without disturbing them. "
        "By default it searches the current directory."
        "\vExample: edgewise snapshot --pid 4242 --since before.ewprof -o request.ewprof"};

/* Any live thread will do. The process's own entry is empty once its first thread has ended. */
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

static int add_mapped_pools(struct ew_arena *arena, uint64_t pid, ew_strings *paths,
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
        /* In a container the path starts at its root. After a chroot, it still starts at ours. */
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

int ew_snapshot_main(struct ew_arena *arena, int argc, char **argv, struct ew_error *error)
{
    struct options options = {0};
    ew_strings paths = ew_parse_arguments(arena, &parser, argc, argv, &options);
    if (options.pid && add_mapped_pools(arena, options.pid, &paths, error) != 0)
        return -1;
    if (paths.count == 0)
        EW_PUSH(arena, paths, ".");
    struct ew_inputs inputs = {.arena = arena, .raw_only = true};
    static struct ew_profile profile, earlier;
    if (ew_add_inputs(&inputs, paths, error) != 0 ||
        ew_inputs_load(&inputs, &profile, error) != 0 ||
        (options.since && ew_profile_load(&earlier, options.since, error) != 0))
        return -1;
    ew_warn_of_losses(profile.losses);
    ew_profile_subtract(&profile, &earlier);
    return ew_profile_save(&profile, options.output, error);
}
