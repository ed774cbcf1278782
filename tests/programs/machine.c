/* A small interpreter with most kinds of control flow in C. Usage: machine SEED */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#define MUST_TAIL __attribute__((musttail))
#else
#define MUST_TAIL
#endif

static unsigned seed;
static jmp_buf rescue;

static unsigned next(unsigned limit)
{
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % limit;
}

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static int by_computed_goto(const unsigned char *code)
{
    static void *const handlers[] = {&&stop, &&add, &&twice, &&skip};
    int value = 1;
    goto *handlers[*code++];
twice:
    value = clamp(value * 2, -999, 999); /* and on into add */
add:
    value++;
    goto *handlers[*code++];
skip:
    if (*code && value % 3 == 0)
        goto add;
    goto *handlers[*code++];
stop:
    return value;
}

static int by_switch(const unsigned char *code)
{
    for (int value = 1;; code++) {
        switch (*code + (value & 4)) {
        case 0:
        case 4:
            return value;
        case 1:
            value += 3; /* falls through */
        case 2:
        case 6:
            value ^= 5;
            continue;
        default:
            if (value > 40 || (value < 9 && code[1] == 2))
                break;
            value += 7;
        }
        value--;
    }
}

static int irreducible(int n)
{
    int steps = 0;
    if (n % 2)
        goto odd;
even:
    n /= 2;
    if (n == 0)
        return steps;
odd:
    steps++;
    if (--n > 0)
        goto even;
    return -steps;
}

static int count_down(int n, int sum);

static int count_down_odd(int n, int sum)
{
    MUST_TAIL return count_down(n - 1, sum + 2);
}

static int count_down(int n, int sum)
{
    if (n <= 0)
        return sum;
    if (n % 2)
        MUST_TAIL return count_down_odd(n, sum);
    return count_down(n - 1, sum + 1);
}

static int sum_positive(const int *values, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        if (values[i] > 0)
            sum += clamp(values[i], 2, 50);
    return sum;
}

static void check(int value)
{
    if (value % 97 == 0)
        longjmp(rescue, 1);
}

static int guarded(int value)
{
    if (setjmp(rescue))
        return 0;
    check(value);
    return 1;
}

int main(int argc, char **argv)
{
    int (*const engines[])(const unsigned char *) = {by_computed_goto, by_switch};
    long total = 0;
    seed = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
    for (int round = 0; round < 3000; round++) {
        unsigned char code[40], copy[40] = {0};
        int values[64];
        for (int i = 0; i < 64; i++) {
            code[i % 40] = (unsigned char)(1 + next(3));
            values[i] = (int)next(200) - 100;
        }
        memcpy(copy, code, next(39));
        total += engines[next(8) == 0](copy) + irreducible((int)next(500));
        total += count_down((int)next(30), 0) + sum_positive(values, (int)next(64));
        total += guarded((int)next(1000));
    }
    printf("%ld\n", total);
    return 0;
}
