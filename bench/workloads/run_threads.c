/* Usage: run_threads THREADS. Each, on a core of its own, calls one small function. */
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

enum { CALLS = 100000000, MOST_THREADS = 2 };

__attribute__((noinline)) static uint32_t step(uint32_t value, uint32_t i)
{
    if (i % 8 == 0)
        return value * 33 + i;
    return value ^ i;
}

static void *work(void *slot)
{
    uint32_t *value = slot, local = 0;
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(*value, &own);
    sched_setaffinity(0, sizeof own, &own);
    for (uint32_t i = 0; i < CALLS; i++)
        local = step(local, i);
    *value = local;
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[MOST_THREADS];
    uint32_t values[MOST_THREADS] = {0, 1};
    int count = argc > 1 && argv[1][0] == '2' ? 2 : 1;
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, work, &values[i]);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return values[0] == values[count - 1] ? EXIT_SUCCESS : EXIT_FAILURE;
}
