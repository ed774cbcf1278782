/* Everything by which a program enters the runtime. runtime/exports lists the names. */
#include "runtime/binary.h"
#include "runtime/peers.h"
#include "runtime/place.h"
#include "runtime/threads.h"
#include "runtime/tls.h"

#include <sched.h>

extern void *__dso_handle __attribute__((weak, visibility("hidden")));
extern int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                             void *dso_handle) __attribute__((weak));

/* Keeps the caller's integer registers, so that the test before it costs its caller little. */
__attribute__((used, preserve_most)) static uint64_t attach(void) __asm__("ew_attach");
__attribute__((preserve_most)) static uint64_t attach(void)
{
    const uint64_t *thread = ew_this_thread();
    if (*thread == 0)
        ew_threads_attach();
    return *thread;
}

#ifdef __x86_64__
/* Called from assembly (instrument/access.c), with the stack aligned any way. It keeps r11 and
 * the SSE registers too. */
#define EACH_SSE_REGISTER(code) ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" code "\n.endr\n"
__attribute__((naked)) void __edgewise_attach(void)
{
    __asm__("push %rbp\n mov %rsp, %rbp\n push %r11\n and $-16, %rsp\n sub $256, %rsp\n");
    __asm__(EACH_SSE_REGISTER("movaps %xmm\\n, 16 * \\n(%rsp)"));
    __asm__("call ew_attach");
    __asm__(EACH_SSE_REGISTER("movaps 16 * \\n(%rsp), %xmm\\n"));
    __asm__("mov -8(%rbp), %r11\n leave\n ret");
}
#else
__attribute__((preserve_most)) uint64_t __edgewise_attach(void) __attribute__((alias("ew_attach")));
#endif

static bool has_modules(void)
{
    return &ew_first_module[0] != &ew_modules_end[0];
}

/* Attaching now settles the directory before the program can leave it or drop privileges. */
static void on_load(void)
{
    if (!has_modules())
        return;
    ew_threads_attach();
    if (__register_atfork)
        __register_atfork(NULL, NULL, ew_threads_follow_fork, &__dso_handle ? __dso_handle : NULL);
}

static void on_unload(void)
{
    if (has_modules())
        ew_threads_finish();
}

/* Priority 0: before the program's first constructor, and after its last destructor. */
__attribute__((used, section(".init_array.00000"))) static void (*constructor)(void) = on_load;
__attribute__((used, section(".fini_array.00000"))) static void (*destructor)(void) = on_unload;

const char *ew_serve(enum ew_request request)
{
    if (request == EW_DUMP)
        ew_threads_dump();
    else if (request == EW_RESET)
        ew_threads_reset();
    else if (request == EW_FOLLOW_FORK)
        ew_threads_follow_fork();
    return request == EW_TELL_ORIGIN ? ew_place_origin() : NULL;
}

void __edgewise_dump(void)
{
    ew_peers_ask(EW_DUMP);
}

void __edgewise_reset(void)
{
    ew_peers_ask(EW_RESET);
}

void __gcov_dump(void) __attribute__((weak, alias("__edgewise_dump")));
void __gcov_reset(void) __attribute__((weak, alias("__edgewise_reset")));

/* Generated code calls these around the ways to fork that bypass pthread_atfork. */
void __edgewise_after_fork(long result)
{
    if (result == 0)
        ew_peers_ask(EW_FOLLOW_FORK);
}

void __edgewise_after_syscall(long result, long number)
{
#ifdef SYS_fork
    if (number == SYS_fork)
        __edgewise_after_fork(result);
#endif
    if (number == SYS_clone || number == SYS_clone3)
        __edgewise_after_fork(result);
}

struct clone_start {
    int (*function)(void *);
    void *argument;
};

static int start_cloned_process(void *start)
{
    const struct clone_start *real = start;
    ew_peers_ask(EW_FOLLOW_FORK);
    return real->function(real->argument);
}

/* `start[0]` is what clone will be given, and `start[1]` is room in the caller's frame. */
void __edgewise_before_clone(struct clone_start start[2], int flags)
{
    if (flags & CLONE_VM || !start[0].function)
        return;
    start[1] = start[0];
    start[0] = (struct clone_start){start_cloned_process, &start[1]};
}
