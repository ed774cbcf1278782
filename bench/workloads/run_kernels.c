/* Textbook algorithms on random numbers, whose branches no predictor can learn:
 * run_kernels sort|heap|search SEED ROUNDS */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 50000 };
static uint32_t values[COUNT];
static uint64_t state;

static uint32_t next_random(void)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

static void quicksort(uint32_t *at, size_t count)
{
    while (count > 1) {
        uint32_t pivot = at[count - 1];
        size_t smaller = 0;
        for (size_t i = 0; i + 1 < count; i++)
            if (at[i] < pivot)
                swap(&at[i], &at[smaller++]);
        swap(&at[smaller], &at[count - 1]);
        quicksort(at, smaller);
        at += smaller + 1;
        count -= smaller + 1;
    }
}

static void push(size_t size, uint32_t value)
{
    for (values[size] = value; size > 0 && values[(size - 1) / 2] > values[size];
         size = (size - 1) / 2)
        swap(&values[size], &values[(size - 1) / 2]);
}

static uint32_t pop(size_t size)
{
    uint32_t least = values[0];
    values[0] = values[--size];
    for (size_t parent = 0, child; (child = 2 * parent + 1) < size; parent = child) {
        if (child + 1 < size && values[child + 1] < values[child])
            child++;
        if (values[parent] <= values[child])
            break;
        swap(&values[parent], &values[child]);
    }
    return least;
}

static size_t lower_bound(uint32_t key)
{
    size_t low = 0, high = COUNT;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (values[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t run_round(const char *kernel, uint64_t digest)
{
    if (strcmp(kernel, "sort") == 0) {
        for (size_t i = 0; i < COUNT; i++)
            values[i] = next_random();
        quicksort(values, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            digest = digest * 31 + values[i];
    } else if (strcmp(kernel, "heap") == 0) {
        for (size_t size = 0; size < COUNT; size++)
            push(size, next_random());
        for (size_t size = COUNT; size > 0; size--)
            digest = digest * 31 + pop(size);
    } else {
        for (size_t i = 0; i < COUNT; i++)
            values[i] = (i ? values[i - 1] : 0) + next_random() % (2 * (INT32_MAX / COUNT));
        for (size_t i = 0; i < COUNT; i++)
            digest = digest * 31 + lower_bound(next_random());
    }
    return digest;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    state = strtoull(argv[2], NULL, 10);
    uint64_t digest = 0;
    for (long left = strtol(argv[3], NULL, 10); left > 0; left--)
        digest = run_round(argv[1], digest);
    printf("%llu\n", (unsigned long long)digest);
    return 0;
}
