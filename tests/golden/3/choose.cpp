#define LARGER(a, b) ((a) > (b) ? (a) : (b))

inline int unused() { return 1; }

static int choose(int a, int b, int c)
{
    switch (a) {
    case 1:
        return LARGER(b, c);
    }
    return (a || b) && c;
}

int main(int argc, char **)
{
    for (int i = 0; i < 6; i++)
        choose(i & 3, i & 4, i > argc);
}
