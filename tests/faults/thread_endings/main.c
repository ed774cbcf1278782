#include <pthread.h>
#include <semaphore.h>
#include <threads.h>
#include <unistd.h>

static _Thread_local volatile int hits;
static pthread_key_t key;
static sem_t waiting;

static void last_words(void *again)
{
    hits++; /* expect: 30 */
    if (again == &key)
        pthread_setspecific(key, &waiting);
}

static int c11_thread(void *unused)
{
    (void)unused;
    pthread_setspecific(key, &key); /* expect: 15 */
    thrd_exit(0);
}

static void clean_up(void *unused)
{
    (void)unused;
    hits++; /* expect: 1 */
}

static void *blocked(void *unused)
{
    pthread_cleanup_push(clean_up, NULL);
    sem_post(&waiting); /* expect: 2 */
    pause();
    hits++; /* expect: 0 */
    pthread_cleanup_pop(0);
    return unused;
}

static void *outlive_main(void *main_thread)
{
    pthread_join(*(pthread_t *)main_thread, NULL);
    sleep(0); /* expect: 1 */
    _exit(0);
}

int main(void)
{
    static pthread_t self, cancelled, abandoned, last;
    pthread_key_create(&key, last_words);
    sem_init(&waiting, 0, 0);
    for (int i = 0; i < 15; i++) {
        thrd_t thread;
        thrd_create(&thread, c11_thread, NULL);
        thrd_join(thread, NULL);
    }
    pthread_create(&cancelled, NULL, blocked, NULL);
    pthread_create(&abandoned, NULL, blocked, NULL);
    sem_wait(&waiting);
    sem_wait(&waiting);
    pthread_cancel(cancelled);
    pthread_join(cancelled, NULL);
    self = pthread_self();
    pthread_create(&last, NULL, outlive_main, &self);
    pthread_exit(NULL); /* expect: 1 */
}
