#include <pthread.h>
#include <ucontext.h>

enum { TRIPS = 3000000 };
static _Thread_local volatile int hits;
static ucontext_t fibers[2], schedulers[2];
static char stacks[2][1 << 16];
static volatile int limit = TRIPS;

static void fiber(int self)
{
    swapcontext(&fibers[self], &schedulers[self]); /* expect: 2 */
    for (int i = 0; i < limit; i++)
        __asm__ volatile("" ::: "memory"); /* expect: 6000000 */
}

static void *resume(void *self)
{
    hits++; /* expect: 2 */
    swapcontext(&schedulers[(long)self], &fibers[(long)self]);
    return NULL;
}

int main(void)
{
    for (int i = 0; i < 2; i++) {
        getcontext(&fibers[i]);
        fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        fibers[i].uc_link = &schedulers[i];
        makecontext(&fibers[i], (void (*)(void))fiber, 1, i);
        swapcontext(&schedulers[i], &fibers[i]);
    }
    pthread_t threads[2];
    for (long i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, resume, (void *)i);
    return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
