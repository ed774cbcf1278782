/* Finds a file in some trees by the end of its path and by its content.
 *
 * The trees are listed on first need, and the files of one base name are indexed when that name is
 * first asked for. So a question costs the depth of its path, however many files share a name. */
#ifndef EW_COVERAGE_SOURCES_SOURCE_INDEX_H
#define EW_COVERAGE_SOURCES_SOURCE_INDEX_H

#include "base/map.h"

/* Zeroed but for `trees`, it is ready. */
struct ew_source_index {
    ew_strings trees;

    struct ew_arena arena;
    ew_strings files; /* by base name */
    bool is_listed;
    struct ew_map indexed, by_tail;
};

struct ew_indexed_file {
    const char *path; /* NULL if there is none */
    bool has_rivals;  /* others end as much like it */
};

/* The first of the files whose paths end most like `wanted`. Unless `content_hash` is 0, only files
 * with that content are looked at. */
struct ew_indexed_file ew_source_index_find(struct ew_source_index *source_index,
                                            const char *wanted, uint64_t content_hash);

#endif
