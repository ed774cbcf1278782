#include "base/os/parallel.h"

#include "base/os/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

static unsigned worker_limit;

void ew_parallel_limit(unsigned workers)
{
    worker_limit = workers;
}

struct pool {
    const char *doing;
    size_t count;
    ew_task_function *run;
    void *context;
    atomic_size_t next, first_failed;
    atomic_uint next_worker;
    pthread_mutex_t lock;
    struct ew_error *error;
    double next_draw_seconds; /* 0 if there is no terminal */
    bool drew;
};

static void show_progress(struct pool *pool, size_t done)
{
    if (pool->next_draw_seconds == 0 || ew_now_seconds() < pool->next_draw_seconds)
        return;
    fprintf(stderr, "\033[K%s %zu/%zu\r", pool->doing, done, pool->count);
    pool->next_draw_seconds = ew_now_seconds() + REDRAW_SECONDS;
    pool->drew = true;
}

static void *work(void *argument)
{
    struct pool *pool = argument;
    struct ew_arena scratch = {0};
    struct ew_error error;
    struct ew_task task = {.worker = pool->next_worker++, .scratch = &scratch, .error = &error};
    while ((task.index = pool->next++) < pool->first_failed) {
        if (task.worker == 0)
            show_progress(pool, task.index);
        if (pool->run(pool->context, task) != 0) {
            pthread_mutex_lock(&pool->lock);
            if (task.index < pool->first_failed) {
                pool->first_failed = task.index;
                *pool->error = error;
            }
            pthread_mutex_unlock(&pool->lock);
        }
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
    return NULL;
}

size_t ew_parallel_workers(size_t tasks)
{
    cpu_set_t cores;
    size_t workers = worker_limit;
    if (workers == 0)
        workers = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                                  : EW_MOST_WORKERS;
    return EW_MIN(workers, EW_MIN(tasks, EW_MOST_WORKERS));
}

int ew_parallel(const char *doing, size_t count, ew_task_function *run, void *context,
                struct ew_error *error)
{
    struct pool pool = {.doing = doing,
                        .count = count,
                        .run = run,
                        .context = context,
                        .first_failed = count,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .error = error,
                        .next_draw_seconds =
                            isatty(STDERR_FILENO) ? ew_now_seconds() + QUIET_SECONDS : 0};
    pthread_t helpers[EW_MOST_WORKERS];
    size_t started = 0, wanted = ew_parallel_workers(count);
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, work, &pool) == 0)
        started++;
    work(&pool);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    if (pool.drew)
        fputs("\033[K", stderr);
    return pool.first_failed < count ? -1 : 0;
}
