#include <pthread.h>
#include <ucontext.h>

static ucontext_t fibers[2], homes[2];
static char stacks[2][1 << 16];
static pthread_barrier_t both_ready;
static void (*the_task)(void (*yield)(void));
static long starting;

static void yield(void)
{
    swapcontext(&fibers[starting], &homes[starting]);
}

static void enter(void)
{
    the_task(yield);
}

static void *resume(void *index)
{
    pthread_barrier_wait(&both_ready);
    swapcontext(&homes[(long)index], &fibers[(long)index]);
    return NULL;
}

void schedule(void (*task)(void (*yield)(void)))
{
    pthread_t threads[2];
    the_task = task;
    pthread_barrier_init(&both_ready, NULL, 2);
    for (starting = 0; starting < 2; starting++) {
        ucontext_t *fiber = &fibers[starting];
        getcontext(fiber);
        fiber->uc_stack = (stack_t){.ss_sp = stacks[starting], .ss_size = sizeof stacks[0]};
        fiber->uc_link = &homes[starting];
        makecontext(fiber, enter, 0);
        swapcontext(&homes[starting], fiber);
    }
    for (long i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, resume, (void *)i);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
