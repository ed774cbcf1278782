#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local volatile int hits;

static void *spin(void *unused)
{
    for (int i = 0; i < 1000000; i++)
        hits++; /* expect: 22000000 */
    return unused;
}

static void *fork_often(void *unused)
{
    for (int i = 0; i < 10; i++) {
        if (fork() == 0) {
            pthread_t thread;
            pthread_create(&thread, NULL, spin, NULL); /* expect: 10 */
            spin(NULL);
            pthread_join(thread, NULL);
            exit(0);
        }
    }
    while (wait(NULL) > 0)
        hits++; /* expect: 10 */
    return unused;
}

int main(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, spin, NULL);
    pthread_create(&threads[1], NULL, fork_often, NULL);
    spin(NULL);
    return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
