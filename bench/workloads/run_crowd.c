/* Usage: run_crowd THREADS COMMAND. Each thread queries a SQLite database of its own; while they
 * are all alive, the command runs. */
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>

static pthread_barrier_t barrier;

static void *work(void *unused)
{
    sqlite3 *db;
    if (sqlite3_open(":memory:", &db) != SQLITE_OK ||
        sqlite3_exec(db,
                     "create table t(a primary key, b); insert into t values (1, 'x'), (2, 'y');"
                     "select b, count(*) from t where a > 0 group by b order by 2",
                     NULL, NULL, NULL) != SQLITE_OK)
        abort();
    sqlite3_close(db);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

int main(int argc, char **argv)
{
    static pthread_t threads[10000];
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > 10000)
        return 2;
    pthread_barrier_init(&barrier, NULL, (unsigned)count + 1);
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, NULL) != 0)
            return 1;
    pthread_barrier_wait(&barrier);
    int status = system(argv[2]); // NOLINT(bugprone-command-processor): its purpose
    pthread_barrier_wait(&barrier);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return status != 0;
}
