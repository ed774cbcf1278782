#ifndef EW_BENCH_READ_FILE_H
#define EW_BENCH_READ_FILE_H

#include <stdio.h>
#include <stdlib.h>

/* The whole file, of at most 1 GiB, and a NUL. Exits if it cannot be read. */
static inline char *read_file(const char *path, size_t *size)
{
    FILE *in = fopen(path, "rb");
    long length = in && fseek(in, 0, SEEK_END) == 0 ? ftell(in) : -1;
    char *data = length < 0 || length > 1 << 30 ? NULL : (char *)calloc(1, (size_t)length + 1);
    if (!data || fseek(in, 0, SEEK_SET) != 0 ||
        fread(data, 1, (size_t)length, in) != (size_t)length) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(in);
    *size = (size_t)length;
    return data;
}

#endif
