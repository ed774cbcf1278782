/* The sum of any number of profiles, in little memory.
 *
 * Raw and small profiles are added up at once. Large ones are only opened: they are sorted by name,
 * so their sum can be made one slice of names at a time, in parallel, and then discarded.
 *
 * A slice ends at a boundary: a name whose hash is a multiple of a constant. That depends on
 * nothing but the name, and a file's chunks end at boundaries too. So all profiles of a program are
 * cut in the same places.
 *
 * Cost: a chunk is unpacked once for each slice that it overlaps, which for profiles of one
 * program is once. */
#ifndef EW_PROFDATA_IO_SUM_H
#define EW_PROFDATA_IO_SUM_H

#include "base/os/parallel.h"
#include "profdata/io/inputs.h"

struct ew_large_input {
    struct ew_bytes mapping;
    struct ew_merged merged;
    uint64_t weight;
};

/* A zeroed one is empty. */
struct ew_sum {
    struct ew_profile held; /* the sum of the small inputs, plus the large ones' runs */
    struct ew_arena arena;
    EW_VECTOR(struct ew_large_input) large;
    ew_strings boundaries; /* between slices, sorted */
    ew_pieces tests;       /* to be written with it; the caller sets them */

    /* If set, it is called with the status of each input, and may turn a failure into 0. */
    int (*account)(void *context, int status, const struct ew_error *error);
    void *context;
};

/* Loads the inputs into an empty sum, and finds its slice boundaries. */
int ew_sum_load(struct ew_sum *sum, const struct ew_inputs *inputs, struct ew_error *error);

/* Finds the slice boundaries of a sum whose `held` the caller has filled. Sorts `held`. */
void ew_sum_cut(struct ew_sum *sum);

static inline size_t ew_slice_count(const struct ew_sum *sum)
{
    return sum->boundaries.count + 1;
}

void ew_sum_free(struct ew_sum *sum);

/* One slice's records, sorted and possibly empty. `cache` holds the chunks that they came from. */
struct ew_slice {
    ew_records records;
    struct ew_chunk_cache cache;
};

typedef int ew_slice_function(void *context, const struct ew_slice *slice, struct ew_task task);

/* Hands each slice to `visit`, from several threads. */
int ew_sum_sweep(const struct ew_sum *sum, const char *doing, ew_slice_function *visit,
                 void *context, struct ew_error *error);

/* Gives two sums the same slices. Neither may then be used once the other is freed. */
void ew_sums_cut_alike(struct ew_sum sums[2]);

/* `ran` has each sum's functions that ran in one slice, sorted, without samples and contexts. */
typedef int ew_pair_function(void *context, const ew_records ran[2], struct ew_task task);

/* Like ew_sum_sweep, for two sums that are cut alike. */
int ew_sums_sweep(const struct ew_sum sums[2], const char *doing, ew_pair_function *visit,
                  void *context, struct ew_error *error);

#endif
