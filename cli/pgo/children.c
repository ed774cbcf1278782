#include "cli/pgo/children.h"

#include "base/map.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/process.h"

#include <dirent.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static const struct timespec TICK = {.tv_nsec = 100000000};

/* How long processes get to clean up, before they are killed. */
static const double GRACE_SECONDS = 2;

static volatile sig_atomic_t received;

/* Children of a shell that became this program. They are not ours to end. */
static struct ew_map inherited;

struct process {
    pid_t id, parent;
};
typedef EW_VECTOR(struct process) process_list;

static process_list list_living(struct ew_arena *arena)
{
    process_list living = {0};
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        struct ew_bytes line = {0};
        if (id > 0)
            line = ew_file_read_if_regular(arena, ew_format(arena, "/proc/%d/stat", id));
        /* "ID (NAME) STATE PARENT ..." */
        const char *rest = line.size ? strrchr((const char *)line.data, ')') : NULL;
        if (rest && strlen(rest) > strlen(") S ") && rest[2] != 'Z')
            EW_PUSH(arena, living, (struct process){id, (pid_t)strtol(rest + 3, NULL, 10)});
    }
    if (all)
        closedir(all);
    return living;
}

/* Adds the descendants of this process to `found`, and returns how many there are. */
static size_t signal_descendants(struct ew_arena *arena, struct ew_map *found, int signal)
{
    process_list living = list_living(arena);
    size_t count = 0;
    for (size_t before = SIZE_MAX; before != count;) {
        before = count;
        EW_EACH (process, living) {
            bool descends =
                process->parent == getpid() || ew_map_has(found, (uint64_t)process->parent);
            if (descends &&
                (found == &inherited || !ew_map_has(&inherited, (uint64_t)process->id)) &&
                ew_map_mark(arena, found, (uint64_t)process->id) && kill(process->id, signal) == 0)
                count++;
        }
    }
    return count;
}

static void end_descendants(int signal)
{
    double start = ew_now_seconds();
    for (size_t left = 1; left > 0 && ew_now_seconds() < start + 2 * GRACE_SECONDS;) {
        struct ew_arena arena = {0};
        left = signal_descendants(&arena, &(struct ew_map){0}, signal);
        ew_arena_free(&arena);
        if (left > 0)
            nanosleep(&TICK, NULL);
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        signal = ew_now_seconds() < start + GRACE_SECONDS ? 0 : SIGKILL;
    }
}

static void note_signal(int signal)
{
    if (signal != SIGCHLD)
        received = signal;
}

void ew_children_watch(struct ew_arena *arena)
{
    signal_descendants(arena, &inherited, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGCHLD, &action, NULL);
    for (size_t i = 0; i < EW_LENGTH(ENDING_SIGNALS); i++)
        if (sigaction(ENDING_SIGNALS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(ENDING_SIGNALS[i], &action, NULL);
}

int ew_children_signal(void)
{
    return received;
}

void ew_children_obey_signal(void)
{
    if (!received)
        return;
    end_descendants(received);
    fflush(NULL);
    signal(received, SIG_DFL);
    raise(received);
}

/* A child's peak memory starts at its parent's, so ours is made as small as it can be. */
static void forget_own_peak(void)
{
    malloc_trim(0);
    FILE *control = fopen("/proc/self/clear_refs", "we");
    if (control) {
        fputs("5", control);
        fclose(control);
    }
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Also reaps the orphans that we have adopted. */
static bool has_ended(pid_t id, struct ew_ending *ending)
{
    struct rusage usage;
    int status;
    for (pid_t ended; (ended = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        if (ended != id)
            continue;
        ending->status = status;
        ending->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        ending->peak_bytes = (uint64_t)usage.ru_maxrss << 10;
        return true;
    }
    return false;
}

struct ew_ending ew_child_run(const struct ew_child *child)
{
    struct ew_ending ending = {.status = -1};
    forget_own_peak();
    double start = ew_now_seconds();
    pid_t id = received ? -1 : ew_process_start(child->arguments, child->output, child->output);
    if (id < 0)
        return ending;
    sigset_t held, usual, awake;
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    sigprocmask(SIG_BLOCK, &held, &usual);
    awake = usual;
    sigdelset(&awake, SIGCHLD);
    while (!has_ended(id, &ending) && !received && !ending.is_overdue) {
        if (child->tick)
            child->tick(child->context, ew_now_seconds() - start);
        ppoll(NULL, 0, &TICK, &awake);
        ending.is_overdue =
            child->limit_seconds > 0 && ew_now_seconds() - start > child->limit_seconds;
    }
    ending.seconds = ew_now_seconds() - start;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (received || ending.status == -1)
        end_descendants(received ? received : SIGTERM);
    return ending;
}
