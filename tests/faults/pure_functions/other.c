int seen;

__attribute__((const)) int square(int n)
{
    return n * n; /* expect: 20 */
}

__attribute__((pure)) int peek(void)
{
    return seen; /* expect: 10 */
}
