#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLS = 5000000 };
static volatile int hits;
static _Alignas(16) char stack[1 << 16];

__attribute__((noinline)) static void step(void)
{
    hits++; /* expect: 30000000 */
}

static int work(void *unused)
{
    (void)unused;
    for (int i = 0; i < CALLS; i++)
        step();
    return 0;
}

static void race(long child)
{
    work(NULL);
    if (child == 0)
        _exit(0); /* expect: 2 */
    wait(NULL);   /* expect: 3 */
}

int main(void)
{
    race(_Fork());
    race(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
    race(clone(work, stack + sizeof stack, SIGCHLD, NULL));
    return 0;
}
