#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static volatile int hits, forever = 1;
static sigjmp_buf rescue;
static char signal_stack[1 << 16];

static void on_fault(int number)
{
    hits++; /* expect: 3 */
    siglongjmp(rescue, number);
}

__attribute__((noinline)) static void descend(void)
{
    if (forever)
        descend();
    hits++; /* expect: 0 */
}

int main(void)
{
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, NULL);
    for (volatile int i = 0; i < 3; i++) {
        if (sigsetjmp(rescue, 1) == 0) {
            descend(); /* expect: 3 */
            hits++;    /* expect: 0 */
        }
    }
    return 0; /* expect: 1 */
}
