static volatile int hits;

__attribute__((noinline)) static int is_old(void)
{
    return hits; /* expect: 1 */
}

static int answer(void)
{
    return is_old(); /* expect: 1 */
}

static int (*resolve(void))(void)
{
    return is_old() ? 0 : answer;
}
int chosen(void) __attribute__((ifunc("resolve")));

int main(void)
{
    return chosen();
}
