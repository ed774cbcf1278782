// Templates, virtual calls, containers and exceptions. Usage: shapes [ROUNDS [FAIL_AT]]
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual long area() const = 0;
};

template <int sides> struct Polygon : Shape {
    explicit Polygon(long length) : size(length)
    {
    }
    long area() const override
    {
        return size > 50 ? sides * size : size * size;
    }
    long size;
};

template <class Number> Number larger(Number a, Number b)
{
    if (a < b)
        return b;
    return a;
}

__attribute__((noinline)) void complain(long round)
{
    throw std::runtime_error("round " + std::to_string(round));
}

__attribute__((noinline)) long measure(const std::vector<std::unique_ptr<Shape>> &shapes,
                                       long round, long fail_at)
{
    std::string label = "shapes of round " + std::to_string(round);
    long total = 0;
    for (const auto &shape : shapes) {
        if (total == fail_at) {
            std::printf("%s: %ld %ld %zu\n", label.c_str(), total, round, shapes.size());
            std::printf("%s: %ld %ld %zu\n", label.c_str(), round, total, label.size());
            complain(round);
        }
        total += shape->area();
    }
    return total + long(label.size());
}

int main(int argc, char **argv)
{
    std::vector<std::unique_ptr<Shape>> shapes;
    std::map<long, double> best;
    long total = 0, fail_at = argc > 2 ? std::stol(argv[2]) : -1;
    for (long round = 0, rounds = argc > 1 ? std::stol(argv[1]) : 2000; round < rounds; round++) {
        if (round % 10 == 0)
            shapes.push_back(std::make_unique<Polygon<3>>(round % 70));
        else
            shapes.push_back(std::make_unique<Polygon<4>>(round % 90));
        try {
            total = larger(total, measure(shapes, round, fail_at));
            if (round % 400 == 7)
                complain(round);
            best[round % 17] = larger(best[round % 17], double(total % 1000));
        } catch (const std::logic_error &) {
            return 1;
        } catch (const std::exception &error) {
            std::printf("caught %s\n", error.what());
        }
    }
    std::printf("%ld %g\n", total, best[3]);
}
