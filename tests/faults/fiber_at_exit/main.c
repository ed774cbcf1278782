#include <pthread.h>
#include <ucontext.h>
#include <unistd.h>

void task(void (*yield)(void), _Atomic int *resumed);

static ucontext_t fiber, home;
static char stack[1 << 16];
static _Atomic int resumed;

static void yield(void)
{
    swapcontext(&fiber, &home);
}

static void enter(void)
{
    task(yield, &resumed);
}

static void *resume(void *unused)
{
    swapcontext(&home, &fiber);
    return unused;
}

int main(void)
{
    pthread_t worker;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, enter, 0);
    resume(NULL);
    pthread_create(&worker, NULL, resume, NULL);
    while (!resumed)
        usleep(1000);
    return 0;
}
