/* One input of our own: a merged profile, an archive, or the raw files of one pool. */
#ifndef EW_PROFDATA_IO_INPUT_H
#define EW_PROFDATA_IO_INPUT_H

#include "base/bytes.h"

struct ew_input {
    const char *path; /* for raw files, their common stem */
    const char *const *raw_files;
    size_t raw_file_count; /* 0 for a merged profile */
    uint64_t weight;
    struct ew_bytes piped; /* a merged profile that has already been read */
};
typedef EW_VECTOR(struct ew_input) ew_input_list;

#endif
