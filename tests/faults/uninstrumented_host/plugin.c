#include <sched.h>

static _Atomic int hits;

__attribute__((noinline)) static void step(void)
{
    hits++; /* expect: 1400000 */
}

void run(void)
{
    sched_yield();
    for (int i = 0; i < 1000; i++)
        step();
}
