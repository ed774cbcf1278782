/* Usage: run_numeric SEED ROUNDS. Loops that the compiler vectorizes. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 192, LENGTH = 8192 };

static float a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];
static int32_t samples[LENGTH], filtered[LENGTH];

__attribute__((noinline)) static void multiply(int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}

__attribute__((noinline)) static void relax(int n)
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            a[i][j] = (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]) / 4;
}

static int32_t clamp(int32_t value, int32_t most)
{
    if (value > most)
        return most;
    return value;
}

__attribute__((noinline)) static int32_t filter(int n)
{
    int32_t sum = 0;
    for (int i = 1; i < n - 1; i++)
        filtered[i] = clamp(samples[i - 1] + 2 * samples[i] + samples[i + 1], 2500);
    for (int i = 0; i < n; i++)
        sum += filtered[i] ^ samples[i];
    return sum;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    uint32_t seed = (uint32_t)strtoul(argv[1], NULL, 10), total = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        seed = seed * 1664525 + 1013904223;
        b[i / SIDE][i % SIDE] = (float)(seed >> 28);
        samples[i % LENGTH] = (int32_t)(seed >> 22);
    }
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        int n = SIDE - (int)(round % 8);
        for (int i = 0; i < 40; i++) {
            relax(n);
            total += (uint32_t)filter(LENGTH - i);
        }
        multiply(n);
    }
    printf("%u %.0f\n", total, c[SIDE / 2][SIDE / 2]);
    return 0;
}
