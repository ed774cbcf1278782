#include <sys/time.h>

static volatile int done, mode = 1;

static int spin(void)
{
    int turns = 0;
    if (mode)
        turns = mode; /* expect: 0..1 */
    else
        turns = done; /* expect: 0 */
    turns += mode;    /* expect: 1 */
    while (!done)
        turns ^= mode; /* expect: 100000..99999999999 */
    return turns;      /* expect: 0 */
}

int main(void)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 50000}, 0);
    return spin(); /* expect: 1 */
}
