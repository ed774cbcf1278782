/* Writes the counts of add_naive_counters.c to naive.txt when the program ends: for each
 * function its name, its file if it is static, and each block's starts and ends. */
#include <stdio.h>

struct naive_function {
    const char *name, *unit;
    unsigned long block_count;
    const unsigned long *counters;
};

extern const struct naive_function first[] __asm__("__start_naive"), end[] __asm__("__stop_naive");

__attribute__((destructor(101))) static void write_counts(void)
{
    FILE *out = fopen("naive.txt", "w");
    if (!out)
        return;
    for (const struct naive_function *function = first; function != end; function++) {
        fprintf(out, "%s\t%s\t", function->name, function->unit);
        for (unsigned long i = 0; i < 2 * function->block_count; i++)
            fprintf(out, " %lu", function->counters[i]);
        fputc('\n', out);
    }
    fclose(out);
}
