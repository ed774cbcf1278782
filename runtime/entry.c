/* Everything by which a program enters the runtime, but for the samplers. runtime/exports lists the
 * names. */
#include "runtime/core/binary.h"
#include "runtime/core/lifetime.h"
#include "runtime/core/recording.h"
#include "runtime/core/sandbox.h"
#include "runtime/core/threads.h"
#include "runtime/linux/process.h"

#include <linux/prctl.h>
#include <sys/syscall.h>

/* Returns a thread's word, and keeps the caller's registers so that the test before the call costs
 * the caller little. The runtime is built to use no vector registers; only starting runs zlib,
 * which does. */
__attribute__((used, preserve_most)) static uint64_t attach(void) __asm__("ew_attach");
__attribute__((preserve_most)) static uint64_t attach(void)
{
    return EW_BIAS + (uintptr_t)ew_thread_counters();
}

__attribute__((used, preserve_most)) static void start_early(void) __asm__("ew_start_early");
__attribute__((preserve_most)) static void start_early(void)
{
    ew_start(!ew_link_facts.is_library);
}

/* Generated code calls this from assembly (instrument/emit/access.c), with the stack aligned any
 * way. */
#ifdef __x86_64__
#define EACH_SSE_REGISTER(code) ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" code "\n.endr\n"
/* The result is in r11, and all other registers are kept. The caller has stepped over its red zone.
 */
__attribute__((naked)) void __edgewise_attach(void)
{
    __asm__(".cfi_def_cfa_offset 136\n .cfi_offset %rip, -136\n"
            "push %rbp\n .cfi_def_cfa_offset 144\n .cfi_offset %rbp, -144\n"
            "mov %rsp, %rbp\n .cfi_def_cfa_register %rbp\n push %rax\n and $-16, %rsp\n"
            "cmpb $0, ew_has_started(%rip)\n jne 1f\n sub $256, %rsp\n");
    __asm__(EACH_SSE_REGISTER("movaps %xmm\\n, 16 * \\n(%rsp)"));
    __asm__("call ew_start_early");
    __asm__(EACH_SSE_REGISTER("movaps 16 * \\n(%rsp), %xmm\\n"));
    __asm__("1: call ew_attach\n mov %rax, %r11\n mov -8(%rbp), %rax\n"
            "leave\n .cfi_def_cfa %rsp, 136\n ret $128");
}
#else
__attribute__((preserve_most)) uint64_t __edgewise_attach(void)
{
    start_early();
    return attach();
}
#endif

static bool has_modules(void)
{
    return &ew_first_module[0] != &ew_modules_end[0];
}

static void on_load(void)
{
    if (!has_modules())
        return;
    ew_start(!ew_link_facts.is_library || ew_sys_is_starting_program());
    ew_threads_finish_start();
}

/* Priority 0: before the program's first constructor, and after its last destructor. */
__attribute__((used, section(".init_array.00000"))) static void (*constructor)(void) = on_load;
__attribute__((used, section(".fini_array.00000"))) static void (*destructor)(void) = ew_finish;

#define TEXT_OF(number) #number
#define PEER_NOTE(protocol)                                                                        \
    ".pushsection .note.edgewise, \"a\", %note\n .balign 4\n .long 9, 4, " TEXT_OF(                \
        protocol) "\n"                                                                             \
                  ".asciz \"Edgewise\"\n .balign 4\n .long ew_serve - .\n .popsection"
__asm__(PEER_NOTE(EW_PEER_PROTOCOL));

void __edgewise_dump(void)
{
    ew_peers_ask(EW_DUMP, NULL);
}

void __edgewise_reset(void)
{
    ew_peers_ask(EW_RESET, NULL);
}

int __edgewise_test(const char *name, char label[128])
{
    _Static_assert(2 * sizeof(struct ew_test_label) < 128, "edgewise.h has room for the label");
    struct ew_test_switch request = {0};
    if (!ew_naming_for(name, &request.next))
        return false;
    ew_peers_ask(EW_SWITCH_TEST, &request);
    ew_naming_print(&request.next.label, label);
    return true;
}

void __gcov_dump(void) __attribute__((weak, alias("__edgewise_dump")));
void __gcov_reset(void) __attribute__((weak, alias("__edgewise_reset")));

/* ---- The linker sends this binary's calls of prctl and syscall here: see core/sandbox.h. They
 * jump on, so that a raw vfork or clone finds the stack as its caller left it. */

static void enter_sandbox(void)
{
    ew_serve(EW_ENTER_SANDBOX, NULL);
    if (ew_may_ask_peers())
        ew_peers_ask(EW_ENTER_SANDBOX, NULL);
}

long __real_prctl(long option, long a, long b, long c, long d, long e, long f);
long __real_syscall(long number, long a, long b, long c, long d, long e, long f);

__attribute__((weak)) long __wrap_prctl(long option, long a, long b, long c, long d, long e, long f)
{
    if ((int)option == PR_SET_SECCOMP)
        enter_sandbox();
    __attribute__((musttail)) return __real_prctl(option, a, b, c, d, e, f);
}

__attribute__((weak)) long __wrap_syscall(long number, long a, long b, long c, long d, long e,
                                          long f)
{
    if ((int)number == SYS_seccomp || ((int)number == SYS_prctl && (int)a == PR_SET_SECCOMP))
        enter_sandbox();
    __attribute__((musttail)) return __real_syscall(number, a, b, c, d, e, f);
}
