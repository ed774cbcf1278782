/* Each operand of && and || has two outcomes, and so has the condition of ?: wherever it is. */
int yes = 1, no;

static int length(const char *text, int most)
{
    int i = 0;
    while (i < most && text[i] != 'x') // count 4; outcomes 3 1 3 0
        i++;
    for (; i > 1 || no; i--) // count 3; outcomes 2 1 0 1
        ;
    do
        i++;
    while (yes && i < 3); // count 2; outcomes 2 0 1 1
    return i;
}

static int values(int a, int b)
{
    int either = a || b;            // outcomes 1 1 0 1
    int neither = !(a || b);        // outcomes 1 1 0 1
    int constant = a ? 10 : 20;     // outcomes 1 1
    double real = b ? 1.0 : 2.0;    // outcomes 0 2
    int elvis = a ?: 7;             // outcomes 1 1
    int nested = a ? b ? 1 : 2 : 3; // outcomes 1 1 0 1
    either += neither + constant + (int)real + elvis + nested;
    return a && b; // outcomes 1 1 0 1
}

static int leading_operators(void)
{
    if (no      // count 1
        && yes) // count 0
        return 1;
    if (yes    // count 1
        || no) // count 0
        no = 0;
    return yes          // count 1
               ? no + 1 // count 1
               : no;    // count 0
}

static int constants(void)
{
    do {
        no = 0;
    } while (0); // outcomes
    if (sizeof(int) == 1) // count 1; outcomes
        return 1;         // count 0
    while (1)             // outcomes
        if (yes && 1)     // outcomes 1 0
            return 0;     // count 1
}

int main(void)
{
    length("abc", 3);
    values(0, 0);
    values(1, 0);
    leading_operators();
    return constants();
}
