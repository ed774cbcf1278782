/* The branches of a macro are shown where it is used, and its definition has no lines. */
#include <assert.h>

#define LARGER(a, b) ((a) > (b) ? (a) : (b)) // no code
#define CLAMP(v) LARGER(v, 0)
#define RETURN_IF(c)                                                                               \
    do {                                                                                           \
        if (c)                                                                                     \
            return;                                                                                \
    } while (0)
#define TWICE(statement)                                                                           \
    for (int i = 0; i < 2; i++) {                                                                  \
        statement;                                                                                 \
    }
#define SET(to, v) ((to) = (v))
#define CLEAR(to) SET(to, 0)
#define RESET CLEAR(sink)
int sink;

static void end_in_macros(int n)
{
    for (int i = 0; i < n; i++)
        CLEAR(sink); // count 4
    while (n-- > 2)
        RESET; // count 2
    if (n > 9)
        CLEAR(sink); // count 0
    if (n)
        sink++;
    else
        RESET; // count 0
    switch (n)
    case 7:
        CLEAR(sink); // count 0
}

static void use(int n)
{
    sink = LARGER(n, 1); // count 3; outcomes 1 2
    sink = CLAMP(n);     // outcomes 2 1
    assert(n < 5);       // count 3; outcomes 3 0
    RETURN_IF(n == 0);   // count 3; outcomes 1 2
    TWICE(sink++)        // outcomes 4 2
    // no code
#if 0
    sink++; // no code
#endif
    sink--; // count 2
}

int main(void)
{
    for (int n = 0; n < 3; n++)
        use(n);
    end_in_macros(4);
}
