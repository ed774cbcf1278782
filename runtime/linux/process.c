#include "runtime/linux/process.h"

#include "base/hash.h"
#include "runtime/linux/file.h"
#include "runtime/linux/syscall.h"

#include <elf.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

/* glibc's reserved names, which programs do not replace. */
extern char **__environ;
extern unsigned long __getauxval(unsigned long type);
extern void *__libc_stack_end __attribute__((weak)); /* it is the loader's, not the C library's */
extern void *__dso_handle __attribute__((weak, visibility("hidden")));
extern int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                             void *dso_handle);

static char **environment(void)
{
    if (__environ || !&__libc_stack_end || !__libc_stack_end)
        return __environ;
    /* The C library has not started yet. The kernel left argc, argv, then the environment. */
    char **stack = (char **)__libc_stack_end;
    return stack + 2 + (size_t)stack[0];
}

const char *ew_sys_variable(const char *name_and_sign)
{
    for (char **entry = environment(); entry && *entry; entry++) {
        const char *value = ew_text_after(*entry, name_and_sign);
        if (value)
            return *value && !__getauxval(AT_SECURE) ? value : NULL;
    }
    return NULL;
}

void ew_sys_current_directory(struct ew_text *path)
{
    path->data[0] = '\0';
    long size = EW_SYS(SYS_getcwd, path->data, sizeof path->data);
    ew_text_cut(path, size > 0 && path->data[0] == '/' ? (size_t)size - 1 : 0);
}

uint64_t ew_sys_pid(void)
{
    return (uint64_t)EW_SYS(SYS_getpid);
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    EW_SYS(SYS_clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t ew_sys_now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t ew_sys_wall_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint64_t ew_sys_image_number(void)
{
    enum { RANDOM_BYTES = 16 };
    return ew_hash((const void *)__getauxval(AT_RANDOM), RANDOM_BYTES, 0) | 1;
}

uint64_t ew_sys_unique_number(void)
{
    uint64_t moment[] = {ew_sys_now_ns(), ew_sys_pid()};
    return ew_hash(moment, sizeof moment, ew_sys_image_number()) | 1;
}

uint64_t ew_sys_boot_number(void)
{
    char id[36];
    int fd = ew_sys_open_regular("/proc/sys/kernel/random/boot_id", O_RDONLY,
                                 &(struct ew_file_facts){0});
    if (fd < 0)
        return ew_sys_unique_number();
    int status = ew_sys_read_at(fd, id, sizeof id, 0);
    ew_sys_close(fd);
    return status == 0 ? ew_hash(id, sizeof id, 0) : ew_sys_unique_number();
}

static uint64_t limit_on(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    EW_SYS(SYS_prlimit64, 0, resource, NULL, &limit);
    return limit.rlim_cur;
}

uint64_t ew_sys_file_size_limit(void)
{
    return limit_on(RLIMIT_FSIZE);
}

uint64_t ew_sys_address_space_limit(void)
{
    return limit_on(RLIMIT_AS);
}

bool ew_sys_has_children(void)
{
    siginfo_t ignored;
    return EW_SYS(SYS_waitid, P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT | __WALL) != -ECHILD;
}

/* The loader's first calls stand right at the base of the stack. dlopen's own frames take more. */
bool ew_sys_is_starting_program(void)
{
    enum { MOST_DEPTH_BYTES = 512 };
    return &__libc_stack_end &&
           (uintptr_t)__libc_stack_end - (uintptr_t)__builtin_frame_address(0) < MOST_DEPTH_BYTES;
}

uint64_t ew_sys_block_signals(void)
{
    uint64_t all = UINT64_MAX, before = 0;
    EW_SYS(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    return before;
}

void ew_sys_restore_signals(uint64_t mask)
{
    EW_SYS(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

void ew_sys_at_fork(void (*before)(void), void (*in_child)(void))
{
    __register_atfork(before, NULL, in_child, &__dso_handle ? __dso_handle : NULL);
}

void ew_sys_yield(void)
{
    EW_SYS(SYS_sched_yield);
}

void ew_sys_exit(int status)
{
    for (;;)
        EW_SYS(SYS_exit_group, status);
}
