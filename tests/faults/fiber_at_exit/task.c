#include <sched.h>

void task(void (*yield)(void), _Atomic int *resumed)
{
    yield();      /* expect: 1 */
    *resumed = 1; /* expect: 1 */
    for (;;)
        sched_yield();
}
