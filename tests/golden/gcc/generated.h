// clang-format off
struct Text {
    Text(const char *text = "") : first(*text) { may_throw(); }
    ~Text() { first = 0; }
    static void may_throw();
    char first;
};
struct Left { virtual ~Left() = default; long left = 0; };
struct Right { virtual ~Right() = default; long right = 0; };
struct Both : Left, Right {};
struct Pair { Text key; int value; };
template <class T> int count(const T (&)[2]) { return 2; }

extern int level;
extern Both *member;
inline int small(const Text &text) { return text.first < 'n'; }
inline int by_default(Both *, int n = level ? 3 : 5) { return n; }
#define chosen (level ? member : nullptr)
