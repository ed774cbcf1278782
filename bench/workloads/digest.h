#ifndef EW_BENCH_DIGEST_H
#define EW_BENCH_DIGEST_H

#include <stdint.h>
#include <string.h>

/* Folds bytes into `sum`, eight at a time so that checking an output costs little beside making it.
 */
static inline uint64_t digest(uint64_t sum, const void *data, size_t size)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    const unsigned char *bytes = (const unsigned char *)data;
    for (; size >= sizeof sum; size -= sizeof sum, bytes += sizeof sum) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        sum = (sum ^ sum >> 32 ^ word) * odd;
    }
    for (; size > 0; size--)
        sum = (sum ^ *bytes++) * odd;
    return sum;
}

#endif
