/* Reads a recording through the `perf` command, which knows every version of its own format. */
#ifndef EW_PROFDATA_PERF_PERF_H
#define EW_PROFDATA_PERF_PERF_H

#include "base/os/process.h"
#include "profdata/perf/binary.h"

/* A file in which the recording has samples. */
struct ew_recorded_file {
    const char *path, *build_id; /* "" if perf left it out, as it does with -z, -B and a pipe */
    struct ew_sampled_binary *binary; /* receives the samples; NULL to ignore them */
};
typedef EW_VECTOR(struct ew_recorded_file) ew_recorded_files;

/* Runs perf and hands over its output: ew_process_lines, or a stand-in. */
typedef __typeof__(ew_process_lines) ew_line_source;

int ew_perf_list_files(struct ew_arena *arena, ew_line_source *run, const char *recording,
                       ew_recorded_files *files, struct ew_error *error);

struct ew_sample_counts {
    uint64_t all, used;
};

/* Adds each sample to the binary that it hit. */
int ew_perf_read_samples(struct ew_arena *arena, ew_line_source *run, const char *recording,
                         ew_recorded_files files, struct ew_sample_counts *counts,
                         struct ew_error *error);

#endif
