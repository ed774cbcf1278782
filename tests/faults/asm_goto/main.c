static volatile int hits;

#ifdef __x86_64__
#define JUMP_IF(value, label) __asm__ goto("test %0, %0; jnz %l1" : : "r"(value) : "cc" : label)
#else
#define JUMP_IF(value, label) __asm__ goto("cbnz %w0, %l1" : : "r"(value) : : label)
#endif

__attribute__((noinline)) static void sort(int n)
{
    JUMP_IF(n % 2, odd);
    hits++; /* expect: 15 */
    JUMP_IF(n % 3, odd);
    hits++; /* expect: 5 */
    return;
odd:
    hits++; /* expect: 25 */
}

int main(void)
{
    for (int n = 0; n < 30; n++)
        sort(n);
    return 0;
}
