#include "cli/pgo/stage.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/lines.h"
#include "cli/pgo/flags.h"
#include "pipeline/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *ew_stage_path(const struct ew_stage *stage, const char *name)
{
    return ew_format(stage->arena, "%s/%s", stage->directory, name);
}

void ew_stage_set_flags(const struct ew_stage *stage, ew_strings flags, const char *profiles)
{
    setenv(EW_FLAGS_VARIABLE, ew_flags_for_driver(stage->arena, flags), true);
    setenv("EDGEWISE_PROFILE_DIR", ew_stage_path(stage, profiles), true);
}

static void print_end_of_log(struct ew_arena *arena, const char *log)
{
    enum { LINES = 15 };
    ew_lines lines = ew_split_lines(arena, ew_file_read_if_regular(arena, log));
    for (size_t i = lines.count > LINES ? lines.count - LINES : 0; i < lines.count; i++)
        fprintf(stderr, "  | %.*s\n", (int)lines.at[i].size, (const char *)lines.at[i].data);
}

static const char *log_of(const struct ew_stage *stage, const char *name)
{
    return ew_format(stage->arena, "%s/%s.log", stage->directory, name);
}

const char *ew_stage_find_in_log(const struct ew_stage *stage, const char *name, const char *text)
{
    struct ew_bytes log = {0};
    ew_file_map(log_of(stage, name), &log, &(struct ew_error){0});
    const uint8_t *found = log.size ? memmem(log.data, log.size, text, strlen(text)) : NULL;
    size_t left = found ? (size_t)(log.data + log.size - found) : 0;
    const uint8_t *end = found ? memchr(found, '\n', left) : NULL;
    const char *line =
        found ? ew_copy(stage->arena, found, end ? (size_t)(end - found) : left) : NULL;
    ew_file_unmap(log);
    return line;
}

struct display {
    const char *heading, *progress;
    int log;
};

static void redraw_heading(void *context, double seconds)
{
    const struct display *display = context;
    size_t compiles = ew_activities_count(display->progress);
    fprintf(stderr, "\033[K%s: %.0f s%s%.0zu\r", display->heading, seconds,
            compiles ? ", compiler runs: " : "", compiles);
}

/* The output goes by way of the log even when it is shown, so that it can be searched. */
static void show_new_output(void *context, double seconds)
{
    const struct display *display = context;
    char buffer[4096];
    (void)seconds;
    for (ssize_t size; (size = read(display->log, buffer, sizeof buffer)) > 0;)
        fwrite(buffer, 1, (size_t)size, stdout);
    fflush(stdout);
}

static const char *next_heading(struct ew_stage *stage, const char *doing)
{
    return ew_format(stage->arena, "[%u/%u] %s", ++stage->step, stage->steps, doing);
}

void ew_stage_announce(struct ew_stage *stage, const char *doing)
{
    fprintf(stderr, "%s\n", next_heading(stage, doing));
}

static struct ew_ending run_showing(struct ew_stage *stage, struct ew_step_request request,
                                    int output)
{
    struct display display = {.progress = ew_stage_path(stage, "progress"), .log = -1};
    struct ew_child child = {.arguments = (const char *[]){"/bin/sh", "-c", request.command, NULL},
                             .output = output,
                             .limit_seconds = request.limit_seconds,
                             .context = &display};
    if (request.doing && !stage->verbose && isatty(STDERR_FILENO)) {
        display.heading = next_heading(stage, request.doing);
        child.tick = redraw_heading;
    } else if (request.doing) {
        ew_stage_announce(stage, request.doing);
    }
    if (stage->verbose &&
        (display.log = open(log_of(stage, request.name), O_RDONLY | O_CLOEXEC)) >= 0)
        child.tick = show_new_output;
    struct ew_ending ending = ew_child_run(&child);
    if (display.heading)
        fprintf(stderr, "\033[K%s: %.1f s\n", display.heading, ending.seconds);
    if (display.log >= 0) {
        show_new_output(&display, 0);
        close(display.log);
    }
    return ending;
}

int ew_stage_run(struct ew_stage *stage, struct ew_step_request request, struct ew_ending *ending)
{
    const char *log = log_of(stage, request.name);
    *ending = (struct ew_ending){.status = -1};
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (output < 0)
        return ew_fail(stage->error, "%s: cannot write: %s", log, strerror(errno));
    *ending = run_showing(stage, request, output);
    close(output);
    if (ew_children_signal())
        return ew_fail(stage->error, "stopped by signal %d", ew_children_signal());
    if (access(log, F_OK) != 0)
        return ew_fail(stage->error,
                       "'%s' removed %s, which this command needs; have it spare that directory",
                       request.command, stage->directory);
    if (ending->status == 0)
        return 0;
    if (ending->status == -1)
        return ew_fail(stage->error, "'%s' %s", request.command,
                       ending->is_overdue ? "took too long" : "could not be started");
    if (!stage->verbose && !request.may_fail)
        print_end_of_log(stage->arena, log);
    bool exited = WIFEXITED(ending->status);
    return ew_fail(stage->error, "'%s' %s %d; its output is in %s", request.command,
                   exited ? "ended with status" : "was killed by signal",
                   exited ? WEXITSTATUS(ending->status) : WTERMSIG(ending->status), log);
}

/* Programs that run during a build, such as configure tests, count into a discarded directory. */
int ew_stage_build(struct ew_stage *stage, struct ew_step_request request, ew_strings flags,
                   struct ew_build_run *run)
{
    const char *progress = ew_stage_path(stage, "progress");
    struct ew_ending ending;
    ew_activities_forget(stage->arena, progress);
    if (ew_file_write(progress, (struct ew_bytes){0}, stage->error) != 0)
        return -1;
    *run = (struct ew_build_run){.start_ns = ew_modified_ns(progress)};
    ew_stage_set_flags(stage, flags, "discarded");
    setenv(EW_PROGRESS_VARIABLE, progress, true);
    int status = ew_stage_run(stage, request, &ending);
    run->seconds = ending.seconds;
    run->activities = ew_activities_read(stage->arena, progress);
    EW_EACH (activity, run->activities)
        run->facts |= activity->facts;
    if (status != 0 || run->activities.count > 0)
        return status;
    return ew_fail(stage->error,
                   "'%s' compiled nothing with Edgewise; make it start from scratch, as 'make "
                   "clean all' does, and take its compiler from $CC or from PATH",
                   request.command);
}
