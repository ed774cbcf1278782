/* Usage: run_redis COMMANDS. Runs the server, whose main the flags rename, with a thread that sends
 * it the file over a socket in the current directory and prints a digest of the replies. */
#undef main

#include "rounds.h"

#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET "redis.socket"

int redis_main(int argc, char **argv);

static int connect_when_ready(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = SOCKET};
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    require(fd >= 0, "making a socket");
    while (connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        usleep(1000);
    return fd;
}

/* Sends a batch for each read, which is as deep as a client usually pipelines. Every batch ends
 * some command, so a reply is always due. The last command is QUIT. */
static void *be_client(void *path)
{
    enum { BATCH_BYTES = 4096 };
    static char replies[1 << 26];
    size_t size, sent = 0, received = 0;
    char *commands = read_file(path, &size);
    int fd = connect_when_ready();
    for (ssize_t got = 1; got > 0; received += (size_t)got) {
        size_t batch = size - sent < BATCH_BYTES ? size - sent : BATCH_BYTES;
        require(batch == 0 || write(fd, commands + sent, batch) == (ssize_t)batch, "sending");
        sent += batch;
        got = read(fd, replies + received, sizeof replies - 1 - received);
        require(got >= 0, "receiving");
    }
    require(sent == size && !strstr(replies, "\n-"), "a command");
    printf("%zu bytes, %" PRIx64 "\n", received, digest(0, replies, received));
    free(commands);
    kill(getpid(), SIGTERM);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    static const char *const words[] = {"redis-server", "--port",           "0", "--unixsocket",
                                        SOCKET,         "--save",           "",  "--logfile",
                                        "/dev/null",    "--set-proc-title", "no"};
    enum { COUNT = sizeof words / sizeof words[0] };
    static char *arguments[COUNT + 1];
    for (int i = 0; i < COUNT; i++)
        arguments[i] = strdup(words[i]); /* the server writes to them */
    pthread_t client;
    require(pthread_create(&client, NULL, be_client, argv[1]) == 0, "starting the client");
    return redis_main(COUNT, arguments);
}
