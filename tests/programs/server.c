/* Obeys one-letter commands from standard input, and answers each with its spinner's turns so far.
 */
#include <edgewise.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

void __gcov_dump(void), __gcov_reset(void);
void in_library(void);

static atomic_long turns;
static atomic_bool stopping;

__attribute__((noinline)) static void serve(void)
{
    in_library(); /* served */
}

__attribute__((noinline)) static void turn(long n)
{
    if (n % 3)
        turns++;
    else
        turns += 1;
}

static void *spin(void *unused)
{
    for (long n = 0; !stopping; n++)
        turn(n);
    return unused;
}

int main(void)
{
    pthread_t spinner = 0;
    for (int command; (command = getchar()) != EOF; fflush(stdout)) {
        if (command == 's')
            serve();
        else if (command == 'd' || command == 'D')
            (command == 'd' ? edgewise_dump : __gcov_dump)();
        else if (command == 'r' || command == 'R')
            (command == 'r' ? edgewise_reset : __gcov_reset)();
        else if (command == 'x')
            pthread_exit(NULL);
        else if (command == 't')
            pthread_create(&spinner, NULL, spin, NULL);
        else if (command == 'w')
            for (long until = turns + 100000; turns < until;)
                ;
        else if (command == 'j') {
            stopping = 1;
            pthread_join(spinner, NULL);
        }
        printf("%ld\n", (long)turns);
    }
    return 0;
}
