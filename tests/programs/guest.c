/* Prints what a runtime could disturb: errno, descriptors, signals and the heap. */
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

__attribute__((noinline)) static void *counted(void *unused)
{
    return unused;
}

__attribute__((no_profile_instrument_function)) static void *start(void *unused)
{
    errno = 77;
    counted(unused);
    printf("errno %d\n", errno);
    return unused;
}

/* Usage: guest [n | COMMAND]. With n, it has no descriptors left when its thread starts. */
int main(int argc, char **argv)
{
    printf("errno %d, heap %zu, next descriptor %d\n", errno, mallinfo2().uordblks, dup(0));
    if (argc > 1 && argv[1][0] == 'n')
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
    else if (argc > 1 && system(argv[1]) != 0) // NOLINT(bugprone-command-processor)
        return 1;
    pthread_t thread;
    pthread_create(&thread, NULL, start, NULL);
    pthread_join(thread, NULL);
    sigset_t blocked, pending;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("%d%d%d ", action.sa_handler == SIG_DFL, sigismember(&blocked, number),
               sigismember(&pending, number));
    }
    return 42;
}
