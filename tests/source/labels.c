/* Labels have counts, and each label of a switch is an outcome. */
int sink;

static void classify(int c)
{
    switch (c) { // count 5; outcomes 1 1 0 1 0 2
    case 1:      // count 1
    case 2:      // count 2
    case 3:      // count 2
        sink++;  // count 2
        break;
    case 5 ... 7: // count 1
        sink++;
        __attribute__((fallthrough));
    case 10 ... 2000: // count 1
        break;
    }
    switch (c) {       // outcomes 0 4 1
    case 300 ... 9000: // count 0
        return;        // count 0
    default:           // count 4
        sink++;        // count 4
        break;
    case -9000 ... - 1: // count 1
        sink--;
    }
}

static void jump(int n)
{
    static void *const table[] = {&&even, &&odd};
again:      // count 3
    sink++; // count 3
    goto *table[n % 2];
even: // count 2
    sink++;
odd:             // count 3
    if (n-- > 0) // outcomes 2 1
        goto again;
    goto out;
unused:     // count 0
    sink++; // count 0
out:        // count 1
    return;
}

int main(void)
{
    const int values[] = {1, 2, 6, 8, -4};
    for (int i = 0; i < 5; i++)
        classify(values[i]);
    jump(2);
}
