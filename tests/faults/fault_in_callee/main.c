static volatile int hits, zero;
static int *volatile nowhere;

__attribute__((noinline)) static int fetch(void)
{
    return *nowhere;
}

int main(void)
{
    hits++; /* expect: 1 */
    int value = fetch();
    value += zero; /* expect: 0 */
    if (value)
        hits++; /* expect: 0 */
    else
        hits--; /* expect: 0 */
    return 0;   /* expect: 0 */
}
