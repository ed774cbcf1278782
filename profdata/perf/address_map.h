/* The map from the addresses of a binary that was built for sampling to its sample probes. */
#ifndef EW_PROFDATA_PERF_ADDRESS_MAP_H
#define EW_PROFDATA_PERF_ADDRESS_MAP_H

#include "profdata/format/sample_graph.h"

/* The code from one sample probe up to the next. */
struct ew_range {
    uint64_t start, end;
    uint64_t owner, index; /* see profdata/format/sample_graph.h */
    uint64_t time;         /* the sum of its samples' periods */
    size_t serial;
};

struct ew_segment {
    uint64_t offset, address, size_bytes;
    /* Not 0 in a separate debug file, which has no code and so has lost `offset`. */
    uint64_t alignment;
};

struct ew_marked_module {
    uint64_t owner;
    struct ew_frame notes;
    const char *file;
    struct ew_bytes graphs;
};

struct ew_sampled_binary {
    const char *path, *build_id; /* in hex; "" if it has none */
    EW_VECTOR(struct ew_segment) segments;
    EW_VECTOR(struct ew_marked_module) modules;
    EW_VECTOR(struct ew_range) ranges; /* ascending */
};

/* The range that lies `distance` bytes into a mapping of the file from `mapped_offset`, or NULL. */
struct ew_range *ew_binary_find(const struct ew_sampled_binary *binary, uint64_t mapped_offset,
                                uint64_t distance);

#endif
