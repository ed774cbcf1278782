/* What follows a call that did not return did not run, and what leads to a dead end did. */
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf back;
int sink;

static void leave(int really)
{
    if (really)
        longjmp(back, 1);
}

static void serve(void)
{
    sink = 0; // count 1
    for (;;) {
        leave(sink == 2); // count 3
        sink++;           // count 2
    }
}

static void wait_if(int n)
{
    if (n) {
        sink = 0; // count 1
        while (1)
            leave(++sink == 2); // count 2
    }
    sink = 9; // count 1
}

static void spin(void)
{
    sink = 0; // count 1
top:
    leave(++sink == 4); // count 4
    goto top;           // count 3
}

int main(void)
{
    if (!setjmp(back))
        serve();
    wait_if(0);
    if (!setjmp(back))
        wait_if(1);
    if (!setjmp(back))
        spin();
    if (sink)    // count 1; outcomes 1 0
        exit(0); // count 1
    return 1;    // count 0
}
