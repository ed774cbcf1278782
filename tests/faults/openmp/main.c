#include <stdio.h>

int main(void)
{
    long sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(4) schedule(dynamic, 1000)
    for (int i = 0; i < 4000000; i++) {
        if (i % 4 == 0)
            sum += i % 7; /* expect: 1000000 */
        else
            sum--; /* expect: 3000000 */
    }
    printf("%ld\n", sum); /* expect: 1 */
    return 0;
}
