/* Usage: run_zstd FILE. Packs and unpacks it at several levels, and prints the sizes. */
#include "read_file.h"

#include <string.h>
#include <zstd.h>

int main(int argc, char **argv)
{
    static const struct {
        int level, repeats;
    } plan[] = {{1, 8}, {3, 8}, {6, 2}, {9, 1}, {13, 1}};
    if (argc != 2)
        return 2;
    size_t size;
    char *data = read_file(argv[1], &size);
    char *packed = malloc(ZSTD_compressBound(size)), *unpacked = malloc(size + 1);
    int failed = !packed || !unpacked;
    for (size_t i = 0; !failed && i < sizeof plan / sizeof plan[0]; i++) {
        size_t packed_size = 0;
        for (int repeat = 0; !failed && repeat < plan[i].repeats; repeat++) {
            packed_size =
                ZSTD_compress(packed, ZSTD_compressBound(size), data, size, plan[i].level);
            failed = ZSTD_decompress(unpacked, size, packed, packed_size) != size ||
                     memcmp(data, unpacked, size) != 0;
        }
        printf("level %d: %zu\n", plan[i].level, packed_size);
    }
    free(data);
    free(packed);
    free(unpacked);
    return failed;
}
