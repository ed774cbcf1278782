#define STEP 4

static inline int stepped(int n)
{
    return n + STEP;
}
