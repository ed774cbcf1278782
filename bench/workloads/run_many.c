/* Usage: run_many threads|children COUNT. All are alive at once. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int ends[2];

static void *wait_for_end(void *unused)
{
    char byte;
    if (read(ends[0], &byte, 1) != 0)
        abort();
    return unused;
}

int main(int argc, char **argv)
{
    static pthread_t threads[20000];
    long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0, started = 0;
    pthread_attr_t small;
    if (count < 1 || count > 20000 || pipe(ends) != 0 || pthread_attr_init(&small) != 0 ||
        pthread_attr_setstacksize(&small, 1 << 16) != 0)
        return 2;
    for (long i = 0; i < count; i++) {
        pid_t child = argv[1][0] == 'c' ? fork() : 1;
        if (child == 0) {
            close(ends[1]);
            _exit(wait_for_end(NULL) != NULL);
        }
        if (child < 0 || (argv[1][0] == 't' &&
                          pthread_create(&threads[started++], &small, wait_for_end, NULL) != 0))
            return 1;
    }
    close(ends[1]);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    while (wait(NULL) > 0)
        ;
    return 0;
}
