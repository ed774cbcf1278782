/* A .gcda file: the counters of one object's functions. */
#ifndef EW_PROFDATA_GCOV_DATA_H
#define EW_PROFDATA_GCOV_DATA_H

#include "profdata/gcov/notes.h"

struct ew_gcov_counters {
    bool present;
    size_t count;
    const uint8_t *values; /* unaligned 64-bit numbers; NULL for all zeros */
};

struct ew_gcov_function_data {
    bool is_placeholder; /* the linker took another object's copy */
    uint32_t ident, line_checksum, graph_checksum;
    struct ew_gcov_counters kind[EW_COUNTER_KINDS];
};

struct ew_gcov_data {
    struct ew_gcov_header header;
    bool summary_is_last; /* as clang writes it */
    uint32_t runs, sum_of_largest;
    EW_VECTOR(struct ew_gcov_function_data) functions;
};

static inline uint64_t ew_gcov_counter(const uint8_t *values, size_t index)
{
    uint64_t value = 0;
    if (values)
        memcpy(&value, values + index * sizeof value, sizeof value);
    return value;
}

/* The result points into `file`. */
int ew_gcov_read_data(struct ew_arena *arena, struct ew_bytes file, struct ew_gcov_data *data,
                      const char *path, struct ew_error *error);

/* Reads the .gcno at `notes_path` and, unless it does not exist, the .gcda at `data_path`. It is an
 * error if they are not of one compilation. */
int ew_gcov_load(struct ew_arena *arena, const char *notes_path, const char *data_path,
                 struct ew_gcov_unit *unit, struct ew_error *error);

/* The last step of ew_gcov_load: attaches the counters in `data` to the unit's functions. */
int ew_gcov_attach_data(struct ew_arena *arena, struct ew_gcov_unit *unit,
                        const struct ew_gcov_data *data, const char *path, struct ew_error *error);

#endif
