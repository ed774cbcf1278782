#include "cli/pgo/stage.h"

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/text/lines.h"
#include "base/text/text.h"
#include "pipeline/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *inside(const struct ew_stage *stage, const char *name)
{
    return ew_format(stage->arena, "%s/%s", stage->directory, name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int ew_stage_remove(const struct ew_stage *stage, const char *name)
{
    enum { OPEN_DIRECTORIES = 8 };
    const char *path = inside(stage, name);
    if (nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return ew_fail(stage->error, "%s: cannot remove: %s", path, strerror(errno));
    return 0;
}

static int add_link(const struct ew_stage *stage, const char *target, const char *name)
{
    const char *bin = inside(stage, "bin");
    if (symlink(target, ew_format(stage->arena, "%s/%s", bin, name)) == 0)
        return 0;
    return ew_fail(stage->error, "%s: cannot make links there: %s", bin, strerror(errno));
}

/* Links our LLVM's archive tools into bin/. CMake looks for them beside the compiler and then in
 * PATH, where an older LLVM's could not read the bitcode of an LTO build. */
static int link_archivers(const struct ew_stage *stage)
{
    static const char *const tools[] = {"llvm-ar", "llvm-ranlib", "llvm-nm"};
    for (size_t i = 0; i < EW_LENGTH(tools); i++) {
        const char *ask[] = {inside(stage, "bin/edgewise-cc"),
                             ew_format(stage->arena, "-print-prog-name=%s", tools[i]), NULL};
        struct ew_bytes answer;
        if (ew_process_output(stage->arena, ask, &answer) && answer.size > 0 &&
            answer.data[0] == '/' &&
            add_link(stage, ew_copy(stage->arena, answer.data, answer.size - 1), tools[i]) != 0)
            return -1;
    }
    return 0;
}

int ew_stage_prepare(struct ew_stage *stage)
{
    static const char *const names[2][4] = {{"edgewise-cc", "cc", "gcc", "clang"},
                                            {"edgewise-c++", "c++", "g++", "clang++"}};
    struct ew_arena *arena = stage->arena;
    const char *home = ew_path_directory(arena, ew_path_real(arena, "/proc/self/exe")),
               *bin = inside(stage, "bin");
    if (ew_stage_remove(stage, "discarded") != 0 || ew_stage_remove(stage, "bin") != 0 ||
        ew_make_directories(arena, bin, stage->error) != 0)
        return -1;
    for (int cxx = 0; cxx < 2; cxx++) {
        const char *driver = ew_format(arena, "%s/%s", home, names[cxx][0]);
        if (access(driver, X_OK) != 0)
            return ew_fail(stage->error,
                           "%s: is missing; install an Edgewise that was configured with LLVM",
                           driver);
        for (size_t i = 0; i < EW_LENGTH(names[cxx]); i++)
            if (add_link(stage, driver, names[cxx][i]) != 0)
                return -1;
        setenv(cxx ? "CXX" : "CC", names[cxx][0], true);
    }
    if (link_archivers(stage) != 0)
        return -1;
    const char *path = getenv("PATH");
    setenv("PATH", ew_format(arena, "%s:%s", bin, path ? path : "/usr/bin:/bin"), true);
    setenv(EW_PROGRESS_VARIABLE, inside(stage, "progress"), true);
    setenv("CCACHE_DISABLE", "1", true); /* ccache cannot see flags in the environment */
    return 0;
}

void ew_stage_set_flags(const struct ew_stage *stage, ew_strings flags, const char *profiles)
{
    struct ew_writer text = {.arena = stage->arena};
    EW_EACH (flag, flags)
        ew_text_quoted_argument(&text, *flag);
    ew_put_string(&text, "");
    setenv(EW_FLAGS_VARIABLE, (const char *)text.at, true);
    setenv("EDGEWISE_PROFILE_DIR", inside(stage, profiles), true);
}

static size_t count_compiles(const char *progress)
{
    struct stat status;
    return stat(progress, &status) == 0 ? (size_t)status.st_size : 0;
}

static void print_end_of_log(struct ew_arena *arena, const char *log)
{
    enum { LINES = 15 };
    struct ew_bytes text;
    struct ew_error ignored;
    ew_lines lines = ew_file_read(arena, log, &text, &ignored) == 0 ? ew_split_lines(arena, text)
                                                                    : (ew_lines){0};
    for (size_t i = lines.count > LINES ? lines.count - LINES : 0; i < lines.count; i++)
        fprintf(stderr, "  | %.*s\n", (int)lines.at[i].size, (const char *)lines.at[i].data);
}

/* With a heading and a terminal, redraws the step's line until the command ends. */
static int wait_showing(const struct ew_stage *stage, pid_t child, const char *heading,
                        double start)
{
    if (!heading || !isatty(STDERR_FILENO))
        return ew_process_wait(child);
    const char *progress = inside(stage, "progress");
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        size_t compiles = count_compiles(progress);
        fprintf(stderr, "\033[K%s: %.0f s%s%.0zu\r", heading, ew_now_seconds() - start,
                compiles ? ", compiler runs: " : "", compiles);
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    fputs("\033[K", stderr);
    return status;
}

static const char *log_of(const struct ew_stage *stage, const char *name)
{
    return inside(stage, ew_format(stage->arena, "%s.log", name));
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

/* The output goes by way of the log even when it is shown, so that it can be searched. */
static void show_new_output(int log)
{
    char buffer[4096];
    for (ssize_t size; (size = read(log, buffer, sizeof buffer)) > 0;)
        fwrite(buffer, 1, (size_t)size, stdout);
    fflush(stdout);
}

static int wait_echoing(pid_t child, const char *log)
{
    int status = -1, fd = open(log, O_RDONLY | O_CLOEXEC),
        exit_notice = (int)syscall(SYS_pidfd_open, child, 0);
    while (waitpid(child, &status, WNOHANG) == 0) {
        show_new_output(fd);
        poll(&(struct pollfd){.fd = exit_notice, .events = POLLIN}, 1, 100);
    }
    show_new_output(fd);
    close(exit_notice);
    close(fd);
    return status;
}

static int run_logged(const struct ew_stage *stage, const char *heading, const char *name,
                      const char *command, double *seconds)
{
    const char *log = log_of(stage, name);
    int fd = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return ew_fail(stage->error, "%s: cannot write: %s", log, strerror(errno));
    double start = ew_now_seconds();
    pid_t child = ew_process_start((const char *[]){"/bin/sh", "-c", command, NULL}, fd, fd);
    int status = child < 0        ? -1
                 : stage->verbose ? wait_echoing(child, log)
                                  : wait_showing(stage, child, heading, start);
    *seconds = ew_now_seconds() - start;
    close(fd);
    if (status == 0)
        return 0;
    if (!stage->verbose)
        print_end_of_log(stage->arena, log);
    return ew_fail(stage->error, "'%s' %s %d; its output is in %s", command,
                   WIFEXITED(status) ? "ended with status" : "was killed by signal",
                   WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), log);
}

static const char *begin_step(struct ew_stage *stage, const char *doing)
{
    const char *heading = ew_format(stage->arena, "[%u/%u] %s", ++stage->step, stage->steps, doing);
    if (stage->verbose || !isatty(STDERR_FILENO))
        fprintf(stderr, "%s\n", heading);
    return heading;
}

int ew_stage_step(struct ew_stage *stage, const char *doing, const char *name, const char *command,
                  struct ew_step_result *result)
{
    const char *heading = begin_step(stage, doing), *progress = inside(stage, "progress");
    unlink(progress);
    int status = run_logged(stage, heading, name, command, &result->seconds);
    result->compiles = count_compiles(progress);
    if (status == 0 && !stage->verbose && isatty(STDERR_FILENO))
        fprintf(stderr, "%s: %.1f s\n", heading, result->seconds);
    return status;
}

int ew_stage_time(struct ew_stage *stage, const char *command, double *seconds, size_t runs)
{
    fprintf(stderr, "[%u/%u] timing %zu runs\n", ++stage->step, stage->steps, runs);
    for (size_t run = 0; run < runs; run++)
        if (run_logged(stage, NULL, "measure", command, &seconds[run]) != 0)
            return -1;
    return 0;
}
