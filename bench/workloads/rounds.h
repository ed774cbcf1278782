#ifndef EW_BENCH_ROUNDS_H
#define EW_BENCH_ROUNDS_H

#include "digest.h"
#include "read_file.h"

#include <inttypes.h>
#include <stdbool.h>

static inline void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

/* The main of a driver whose usage is FILE ROUNDS. `work` returns a digest of what it made. */
static inline int run_rounds(int argc, char **argv, uint64_t (*work)(const char *data, size_t size))
{
    if (argc != 3)
        return 2;
    size_t size;
    char *data = read_file(argv[1], &size);
    uint64_t total = 0;
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--)
        total = total * 31 + work(data, size);
    printf("%" PRIx64 "\n", total);
    free(data);
    return 0;
}

#endif
