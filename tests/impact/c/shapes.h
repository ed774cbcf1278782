#ifndef SHAPES_H
#define SHAPES_H

#define LIMIT 10
#define TWICE_LIMIT (2 * LIMIT)
#define COLOUR_RED 1
#define COLOUR(name) COLOUR_##name
#define JOIN(a, b) a##b
#define SIZE_BIG 8
#define FEATURE 1
#define WHERE() __LINE__
#define ON(value) case value:
#define NOTE(n) n += 1

struct point {
    char x, y;
};

extern const int squares[];

static inline int doubled(int n)
{
    return 2 * n;
}

int classify(int n), choose(int n), limited(int n), size_of(const struct point *point);
int coloured(int n), counted(int n), where(void), jump(int n), featured(int n), listed(int n);

#endif
