/* Does what each argument says, in turn. */
#include <dlfcn.h>
#include <edgewise.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile _Thread_local int sink;

static void first(void)
{
    sink = 1; /* in first */
}

static void second(void)
{
    sink = 2; /* in second */
}

static void third(void)
{
    sink = 3; /* in third */
}

static void *work(void *unused)
{
    for (int i = 0; i < 100000; i++)
        first();
    return unused;
}

static void run_threads(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void run_children(void)
{
    for (int i = 0; i < 50; i++) {
        if (fork() == 0) {
            second();
            _exit(0);
        }
        wait(NULL);
    }
}

/* A thread counts all the while, and each of its counts must go to just one test. */
static void switch_often(void)
{
    pthread_t thread;
    edgewise_test("busy");
    pthread_create(&thread, NULL, work, NULL);
    for (int i = 0; i < 100; i++)
        edgewise_test(i % 2 ? "busy odd" : "busy even");
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } actions[] = {{"1", first},
                   {"2", second},
                   {"3", third},
                   {"threads", run_threads},
                   {"children", run_children},
                   {"abort", abort},
                   {"switch", switch_often}};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        for (size_t a = 0; a < sizeof actions / sizeof *actions; a++)
            if (strcmp(word, actions[a].name) == 0)
                actions[a].run();
        if (word[0] == '=')
            edgewise_test(word[1] ? word + 1 : NULL);
        else if (word[0] == '!' && system(word + 1) != 0) // NOLINT(bugprone-command-processor)
            return 1;
        else if (word[0] == '@')
            ((void (*)(void))dlsym(dlopen(word + 1, RTLD_NOW), "in_library"))();
        else if (strcmp(word, "kill") == 0)
            raise(SIGKILL);
    }
}
