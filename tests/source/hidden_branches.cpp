// The compiler's own tests and loops are no branches, and do not multiply a line's count.
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Left {
    virtual ~Left() = default;
};
struct Right {
    virtual ~Right() = default;
};
struct Both : Left, Right {
};

static int once(int n)
{
    static const std::string name(n, 'x'); // count 2; outcomes
    thread_local std::string other = name; // count 2; outcomes
    return other.size() + n * 3 / n;       // count 2; outcomes
}

int main(int argc, char **)
{
    std::map<std::string, int> numbers{{"one", 1}, {"two", 2}}; // count 1; outcomes
    Both both;
    Right *right = &both;                                        // count 1; outcomes
    Left *left = dynamic_cast<Left *>(right);                    // count 1; outcomes
    delete new std::string;                                      // count 1; outcomes
    auto *many = new std::string[argc + 2];                      // count 1; outcomes
    delete[] many;                                               // count 1; outcomes
    std::string four[4];                                         // count 1; outcomes
    int zeros[100] = {argc};                                     // count 1; outcomes
    auto copy = [four] { return four[0]; };                      // count 1; outcomes
    for (const auto &entry : numbers)                            // outcomes 2 1
        zeros[1] += entry.second;                                // count 2; outcomes
    std::string chosen = left ? copy() + "a" : std::string("b"); // count 1; outcomes 1 0
    return once(1) - once(1);
} // count 1
