#include "shapes.h"

#include <stdlib.h>

static int offset = 3;
static const int *const through = squares;

int classify(int n)
{
    if (n < 0)
        return -1; /* negative */
    if (n == 0) { return 0; }
    if (n > 100) {
        int half = n / 2;
        n = half;
    } else if (n == 7)
        NOTE(n);
    return n;
}

int choose(int n)
{
    int result = 0;
    switch (n) {
    case 1:
        result = 10;
        break;
        ON(2)
        result = 20;
    case 3:
        result += 5;
        break;
    default:
        result = -1;
    }
    return result;
}

int limited(int n)
{
    if (n > 0) {
        char buffer[TWICE_LIMIT];
        return sizeof buffer;
    }
    return offset + abs(n);
}

int size_of(const struct point *point)
{
    return sizeof *point;
}

int coloured(int n)
{
    if (n == 0)
        return COLOUR(RED);
    if (n == 1)
        return JOIN(SIZE_, BIG);
    return through[n];
}

int counted(int n)
{
    if (n > 0)
        goto late;
    static int start = 5;
    start++;
late:
    return start;
}

int jump(int n)
{
    if (n > 0)
        goto out;
    n = 4;
    n *= 2;
out:
    return n;
}

int featured(int n)
{
    if (n > 0) {
#if FEATURE
        n += 1;
#else
        n += 2;
#endif
    }
    return n;
}

int listed(int n)
{
    static const int primes[] = {
#include "primes.inc"
    };
    return primes[n];
}

int where(void)
{
    return WHERE();
}
