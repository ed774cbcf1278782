#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void (*run)(void);
static pthread_barrier_t turn;
static int loads;

static void *worker(void *unused)
{
    for (int i = 0; i < loads; i++) {
        pthread_barrier_wait(&turn);
        run();
        pthread_barrier_wait(&turn);
    }
    return unused;
}

/* Usage: host LOADS PLUGINS. With one plugin, it is unloaded each time. */
int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    loads = (int)strtol(argv[1], NULL, 10);
    int plugins = (int)strtol(argv[2], NULL, 10);
    pthread_t thread;
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&thread, NULL, worker, NULL);
    for (int i = 0; i < loads; i++) {
        char name[32];
        snprintf(name, sizeof name, "./plugin%d.so", i % plugins);
        void *plugin = dlopen(name, RTLD_NOW);
        if (!plugin)
            return fprintf(stderr, "%s\n", dlerror());
        run = (void (*)(void))dlsym(plugin, "run");
        pthread_barrier_wait(&turn);
        run();
        pthread_barrier_wait(&turn);
        if (plugins == 1)
            dlclose(plugin);
    }
    return pthread_join(thread, NULL);
}
