// A handler's first line counts when it is entered, and throwing is no branch.
#include <stdexcept>
#include <string>

int sink;

static void raise(int kind)
{
    std::string name(40, 'x'); // count 3; outcomes
    if (kind == 1)
        throw 1;
    if (kind == 2)
        throw std::runtime_error(name); // count 1; outcomes
    sink++;                             // count 1
}

static void handle(int kind)
{
    try {
        raise(kind);                   // count 3; outcomes
        sink++;                        // count 1
    } catch (char) {                   // outcomes
        sink++;                        // count 0
    } catch (int) {                    // count 1
        sink++;                        // count 1
    } catch (const std::exception &) { // count 1
        sink++;                        // count 1
    }
    sink++; // count 3
}

struct Member {
    explicit Member(int n) // calls 2
    try : text(n, 'x') {
        sink++; // count 1
    } catch (...) {
        sink++; // count 1
    }
    std::string text;
};

static void whole_function(int n) // calls 2
try {
    Member member(n); // count 2
    sink++;           // count 1
} catch (...) {
    sink++; // count 1
}

// Clang leaves out these handlers, and its own count of what follows them.
static void cannot_throw(int n)
{
    if (n) {
        try {
            sink++; // count 2
        } catch (...) {
            sink--; // count 0
        }
    }
    sink++; // count 3
    try {
        sink++;
    } catch (int) {
        do
            sink--; // count 0
        while (n--);
    }
    while (n-- > 0 && sink) { // count 6; outcomes 3 3 3 0
        try {
            sink++; // count 3
        } catch (int) {
        }
    }
    sink++; // count 3
}

int main()
{
    for (int kind = 1; kind < 3; kind++)
        handle(kind);
    for (int n = 0; n < 3; n++)
        cannot_throw(n);
    handle(0);
    whole_function(1);
    whole_function(-1);
}
