/* The map from the addresses of a binary that was built for sampling to its sample probes. */
#ifndef EW_PROFDATA_PERF_ADDRESS_MAP_H
#define EW_PROFDATA_PERF_ADDRESS_MAP_H

#include "base/map.h"
#include "profdata/format/sample_graph.h"

/* The code from one sample probe up to the next. */
struct ew_range {
    uint64_t start, end;
    uint64_t owner, index; /* see profdata/format/sample_graph.h */
    size_t serial;
};

/* An instruction that was sampled. */
struct ew_hit {
    uint64_t address;
    uint64_t time; /* the sum of its samples' periods */
    size_t range;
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
    EW_VECTOR(struct ew_hit) hits;
    struct ew_map hit_at;
    uint64_t sample_count;
};

/* Adds a sample that lies `distance` bytes into a mapping of the file from `mapped_offset`. Returns
 * false if no range holds it. */
bool ew_binary_add_sample(struct ew_arena *arena, struct ew_sampled_binary *binary,
                          uint64_t mapped_offset, uint64_t distance, uint64_t period);

#endif
