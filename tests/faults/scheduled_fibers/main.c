#define _GNU_SOURCE
#include <sched.h>

void schedule(void (*task)(void (*yield)(void)));

static volatile int limit = 3000000;

__attribute__((noinline)) static void wait_a_while(void (*yield)(void))
{
    yield(); /* expect: 2 */
    __asm__ volatile("");
}

static void task(void (*yield)(void))
{
    wait_a_while(yield); /* expect: 2 */
    for (int i = 0; i < limit; i++)
        sched_getcpu(); /* expect: 6000000 */
}

int main(void)
{
    schedule(task);
    return 0;
}
