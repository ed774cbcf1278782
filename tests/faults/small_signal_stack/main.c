#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>

#define UNCOUNTED __attribute__((no_profile_instrument_function))

enum { PAGE_BYTES = 4096, STACK_BYTES = 1 << 16, LEFT_BYTES = 640 };
static char *limit;
static volatile int hits;

__attribute__((noinline)) static void count(void)
{
    hits++; /* expect: 1 */
}

UNCOUNTED static void handle(int number)
{
    volatile char *filler =
        __builtin_alloca((char *)__builtin_frame_address(0) - limit - LEFT_BYTES);
    *filler = (char)number;
    count();
    *filler = 0;
}

UNCOUNTED static void *raise_on_small_stack(void *unused)
{
    char *memory =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory, PAGE_BYTES, PROT_NONE);
    limit = memory + PAGE_BYTES;
    sigaltstack(&(stack_t){.ss_sp = limit, .ss_size = STACK_BYTES - PAGE_BYTES}, NULL);
    raise(SIGUSR1);
    return unused;
}

int main(void)
{
    pthread_t thread;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_ONSTACK}, NULL);
    pthread_create(&thread, NULL, raise_on_small_stack, NULL);
    return pthread_join(thread, NULL);
}
