__attribute__((const)) int square(int n);
__attribute__((pure)) int peek(void);

__attribute__((const)) static int cube(int n)
{
    return n * n * n; /* expect: 30 */
}

int main(int argc, char **argv)
{
    int sum = 0;
    for (int i = 0; i < 10; i++) {
        sum += square(argc) + square(argc) + peek() + cube(argc) + cube(argc);
        (void)cube(i);
    }
    return sum == 0 && argv[0];
}
