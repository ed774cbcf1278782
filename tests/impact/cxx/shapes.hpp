namespace shapes {

template <class T> T larger(T a, T b)
{
    if (a < b)
        return b;
    return a;
}

constexpr int area(int side) { return side * side; }

inline int kind(long) { return 1; }

int scaled(int n, int factor = 2);

struct Shape {
    virtual int sides() const { return 0; }
    int weight = 1;
};

struct Square : Shape {
    Square() : side{4}, mass(2) {}
    int corners() const
    {
        if (side > 9)
            return 9;
        return side;
    }
    int side, mass;
};

inline bool operator==(const Square &a, const Square &b) { return a.side == b.side; }

} // namespace shapes
