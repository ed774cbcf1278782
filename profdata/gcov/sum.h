/* The sum of several .gcda files of one object, each kind of counter by its own rule. */
#ifndef EW_PROFDATA_GCOV_SUM_H
#define EW_PROFDATA_GCOV_SUM_H

#include "profdata/gcov/data.h"

/* To initialize, zero it and set `arena`. */
struct ew_gcov_sum {
    struct ew_arena *arena;
    const char *first_path;
    struct ew_gcov_header header;
    bool from_clang;
    uint64_t runs, sum_of_largest;
    size_t function_count;
    struct ew_summed_function *functions;
};

/* On failure the sum is unchanged. */
int ew_gcov_sum_add(struct ew_gcov_sum *sum, const struct ew_gcov_data *data, uint64_t weight,
                    const char *path, struct ew_error *error);

void ew_gcov_sum_write(struct ew_writer *out, const struct ew_gcov_sum *sum);

#endif
