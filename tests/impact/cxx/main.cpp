#include "shapes.hpp"

#include <edgewise.h>
#include <stdio.h>

using namespace shapes;

int shapes::scaled(int n, int factor) { return n * factor; }

namespace {

int registered;
struct Registrar {
    explicit Registrar(int n) { registered += n; }
};
Registrar registrar(3);

int build_table() { return 11; }

int lookup()
{
    static const int table = build_table();
    return table;
}

int derived()
{
    static const int more = lookup() + 1;
    return more;
}

struct Mask {
    int bits;
};
Mask operator|(Mask a, Mask b) { return {a.bits | b.bits}; }
int joined() { return (Mask{1} | Mask{2}).bits; }
int mask()
{
    static const Mask both = Mask{4} | Mask{8};
    return both.bits;
}

int cache;
void fill() { cache = 13; }
int cached()
{
    if (!cache)
        fill();
    return cache;
}

int apply(int n)
{
    auto add = [](int m) {
        return m + 100;
    };
    try {
        if (n < 0)
            throw n;
    } catch (int) {
        return -5;
    }
    return n > 0 ? add(n) : 0;
}

int array_size()
{
    char cells[area(3)];
    return sizeof cells;
}

int sides_of(const Shape &shape) { return shape.sides(); }
int by_int() { return larger(1, 2); }
int by_char() { return larger('b', 'a'); }
int overloaded() { return kind(1); }
int defaulted() { return scaled(4); }
int text() { return R"(a /* b */ })"[5]; }

} // namespace

#define TEST(name, value) edgewise_test(#name), printf(#name " %d\n", value)

int main()
{
    TEST(by_int, by_int());
    TEST(by_char, by_char());
    TEST(array, array_size());
    TEST(overloaded, overloaded());
    TEST(defaulted, defaulted());
    TEST(virtual, sides_of(Square()));
    TEST(corners, Square().corners());
    TEST(equal, Square() == Square());
    TEST(registered, registered);
    TEST(lookup1, lookup());
    TEST(lookup2, lookup());
    TEST(derived1, derived());
    TEST(derived2, derived());
    TEST(joined, joined());
    TEST(mask1, mask());
    TEST(mask2, mask());
    TEST(cached1, cached());
    TEST(cached2, cached());
    TEST(zero, apply(0));
    TEST(lambda, apply(1));
    TEST(thrown, apply(-1));
    TEST(text, text());
}
