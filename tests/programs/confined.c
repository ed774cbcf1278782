/* Carries out its arguments in order, to put the runtime in the situations that servers make.
 * Tests count the calls of work(). Exit status 77 means that a step itself failed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <edgewise.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

void install_filter(const char *how); /* filter.c */

static volatile long sink;
static void (*in_library)(void);
static pthread_barrier_t all_alive;

__attribute__((noinline)) static void work(void)
{
    sink++;
    if (in_library)
        in_library();
}

static void check(int succeeded)
{
    if (!succeeded)
        _exit(77);
}

static void *repeat(void *times)
{
    for (long left = (long)times; left > 0; left--)
        work();
    return NULL;
}

static void *work_and_wait(void *unused)
{
    work();
    pthread_barrier_wait(&all_alive);
    return unused;
}

static void in_thread(long times)
{
    pthread_t thread;
    check(pthread_create(&thread, NULL, repeat, (void *)times) == 0);
    pthread_join(thread, NULL);
}

static void in_child(long times)
{
    int status = 0;
    if (fork() == 0) {
        repeat((void *)times);
        _exit(0);
    }
    wait(&status);
    if (status != 0)
        _exit(1);
}

static void crowd(long size)
{
    static pthread_t threads[20000];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    pthread_barrier_init(&all_alive, NULL, (unsigned)size);
    for (long i = 0; i < size; i++)
        check(pthread_create(&threads[i], &small, work_and_wait, NULL) == 0);
    for (long i = 0; i < size; i++)
        pthread_join(threads[i], NULL);
}

static void limit(int resource, rlim_t most)
{
    struct rlimit now;
    getrlimit(resource, &now);
    check(setrlimit(resource, &(struct rlimit){most, now.rlim_max}) == 0);
}

static void load(void *library)
{
    check(library != NULL);
    in_library = (void (*)(void))dlsym(library, "in_library");
}

static void reuse_descriptors(const char *path)
{
    closefrom(0);
    for (int fd = 0; fd < 3; fd++)
        check(open(path, O_WRONLY | O_CREAT | O_APPEND, 0666) == fd);
}

#define ON(name) if (strcmp(step, name) == 0)

static void carry_out(const char *step, const char *text, long number)
{
    ON("calls") repeat((void *)number);
    ON("thread") in_thread(number);
    ON("child") in_child(number);
    ON("crowd") crowd(number);
    ON("daemon") if (fork() != 0) exit(0);
    ON("setuid") check(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    ON("seteuid") check(seteuid((uid_t)number) == 0);
    ON("chroot") check(chroot(text) == 0 && chdir("/") == 0);
    ON("descriptors") limit(RLIMIT_NOFILE, (rlim_t)number);
    ON("megabytes") limit(RLIMIT_AS, (rlim_t)number << 20);
    ON("allocate") check((sink = (long)malloc(((size_t)number << 20) + 1)) != 0);
    ON("reuse") reuse_descriptors(text);
    ON("filter") install_filter(text);
    ON("dlopen") load(dlopen(text, RTLD_NOW));
    ON("dlmopen") load(dlmopen(LM_ID_NEWLM, text, RTLD_NOW));
    ON("sh") check(system(text) == 0); // NOLINT(bugprone-command-processor)
    ON("sleep") usleep((useconds_t)number * 1000);
    ON("dump") edgewise_dump();
    ON("reset") edgewise_reset();
    ON("kill") raise(SIGKILL);
}

/* Each argument is STEP or STEP=VALUE. */
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char *value = argv[i];
        const char *step = strsep(&value, "=");
        carry_out(step, value ? value : "", value ? strtol(value, NULL, 10) : 0);
    }
    return 0;
}
