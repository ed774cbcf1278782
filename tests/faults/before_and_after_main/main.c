static volatile int hits;
void remember(void (*callback)(void));

static int pick_early(void)
{
    return hits; /* expect: 1 */
}

static int fast(void)
{
    return 0; /* expect: 1 */
}

static int slow(void)
{
    return 1; /* expect: 0 */
}

static int (*resolve(void))(void)
{
    return pick_early() ? slow : fast;
}
int chosen(void) __attribute__((ifunc("resolve")));

__attribute__((naked)) static void bare(void)
{
    __asm__("ret");
}

static void before_libc(void)
{
    bare(); /* expect: 1 */
}
__attribute__((used, section(".preinit_array"))) static void (*first)(void) = before_libc;

static void after_our_destructors(void)
{
    hits++; /* expect: 1 */
}

int main(void)
{
    remember(after_our_destructors);
    return chosen() + pick_early();
}
