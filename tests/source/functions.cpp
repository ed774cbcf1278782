// Every function that was written is listed, whether or not it has code of its own.
int sink;

struct Base {
    virtual ~Base();
    int used() // calls 1
    {
        return 0;
    }
    int unused(int n) // calls 0
    {
        if (n)        // count 0
            return 1; // count 0
        return 2;     // count 0
    }
};

Base::~Base() // calls 2
{             // count 2
} // count 2

struct Derived : Base {
    explicit Derived(int n) // calls 1
        : field(n ? 1 : 2)  // count 1; outcomes 1 0
    {
    }
    ~Derived() override;
    int field;
};

Derived::~Derived() // calls 1
{
} // count 1

inline int never_called() // calls 0
{
    return 1; // count 0
}
static int nor_this() // calls 0
{
    return 2; // count 0
}
constexpr int folded(int n) // calls 0
{
    return n; // count 0
}
template <int N> int instance(int n) // calls 3
{
    return n > N ? 1 : 0; // count 3; outcomes 2 1
}

namespace outer
{
struct Tag {
};
} // namespace outer

template <class T> int tagged(T) // calls 1
{                                // calls
    return 0;
}

inline int uses_another_instance()
{
    return tagged(outer::Tag{}); // count 0
}

int main()
{
    Base base;
    Derived derived(1);
    auto twice = [](int n) {
        return n * 2; // count 2
    };
    static_assert(folded(1) == 1);
    sink = twice(1) + twice(2) + instance<1>(2) + instance<1>(0) + instance<2>(3);
    return base.used() + tagged(1);
}
