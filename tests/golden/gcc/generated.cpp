// A comment gives the number of branch outcomes on its line; other lines have none.
// clang-format off
#include "generated.h"
#define FAR_HEADER "far.h"
#include FAR_HEADER

int level = 1;
int far_or_null;
Both *member;
void Text::may_throw() { if (level > 9) throw level; } // 2

static int statics(int n)
{
    static const Text name = "if (a ? b : c)";
    thread_local Text own;
    static int far = far_call(n) +
                     1;
    static int either = n > 0 ? small("a") : 7; // 2
    static int hidden = far_choice(n); // 2
    return name.first + own.first + far + either + hidden;
}

static Text &only() { static Text text; return text; }

static long casts(Both *both)
{
    Right *right = both;
    auto *back = static_cast<Both *>(right);
    if (auto *left = dynamic_cast<Left *>(right)) // 2
        level += left->left != 0;
    Both *near = chosen; // 2
    Both *far = far_pointer; // 2
    level = by_default(both); // 2
    return back->right + (near == far);
}

static void arrays(int n)
{
    Text local[3];
    Text *many = new Text[n];
    delete[] many;
    Text *one = new Text("a");
    if (n > 1) delete one; // 2
    Left *spare = new Left;
    delete far_choice_of(n, spare); // 2
    spare = far_or_null(member); // 2
    far_when(n) far_call(n); // 2
    Pair pairs[] = {
        {"one", 1},
        {"two", 2}};
    level += count(pairs) + count<Text>({"a",
                                         "b"});
}

static int temporaries(int n)
{
    int sum = n > 1 ? small("a") : small("z"); // 2
    sum += n > 1 && small("a"); // 4
    if (n > 0 && small("a")) // 6, as the value is tested again after the clean-up
        sum++;
    (n > 1 || sum > 1) && n < 5 && far_call(n); // 8
    if (n ? level : sum) far_call(n); // 4
    return sum;
}

static int scopes(int n)
{
    for (int i = 0; i < n; i++) { // 2
        Text text;
        if (i == 5) // 2
            continue; // missed
        if (i == 6) // 2
            break; // missed
        Text::may_throw();
    }
    Text last;
    Text::may_throw();
    return n;
}

static int handlers(int n)
{
    try {
        Text::may_throw();
    } catch (...) { // missed
        if (n > 1) // 2 missed
            n--; // missed
        far_when(n) n++; // 2 missed
    }
    try {
        Text::may_throw();
    } FAR_CATCH(int) { // missed
        n++; // missed
    }
    return n;
}

struct Members {
    Text texts[2];
    int size = level ? 3 : 5;
    explicit Members(Both *both) : owner(both) { member = owner; } // 2
    ~Members()
    {
    }
    Both *owner;
};

template <class T> T larger(T a, T b)
{
    return a < b || a == 0 ? b : a; // 4
}

int main()
{
    Both both;
    Members members(&both);
    statics(2);
    statics(2);
    only();
    casts(&both);
    arrays(2);
    temporaries(2);
    scopes(2);
    handlers(2);
    larger(1, 2);
    larger(2.0, 1.0);
}
