#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int spawn(void);

static pthread_barrier_t turn;

static int hold_lock(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)object, (void)size, (void)unused;
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return 1;
}

static void *list_objects(void *unused)
{
    dl_iterate_phdr(hold_lock, NULL);
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&thread, NULL, list_objects, NULL);
    pthread_barrier_wait(&turn);
    int child = spawn(), status = 0;
    alarm(60);
    for (int i = 0; i < 5000000; i++)
        sched_getcpu(); /* expect: 10000000 */
    if (child == 0)
        exit(0); /* expect: 1 */
    wait(&status);
    pthread_barrier_wait(&turn);
    return pthread_join(thread, NULL) || status;
}
