/* The source index: finds a file in some directory trees by path suffix and by content.
 *
 * The trees are listed on first use, and the files of one base name are indexed when that name is
 * first looked up. So a lookup costs the depth of its path, however many files share a name. */
#ifndef EW_COVERAGE_SOURCES_SOURCE_INDEX_H
#define EW_COVERAGE_SOURCES_SOURCE_INDEX_H

#include "base/map.h"

/* To initialize, zero it and set `trees`. */
struct ew_source_index {
    ew_strings trees;
    EW_VECTOR(ew_strings) listings; /* the files of the first trees, if they are already known */

    struct ew_arena arena;
    ew_strings files; /* sorted by base name */
    uint64_t *hashes; /* by file, or 0 if not prepared; NULL until the trees are listed */
    struct ew_map indexed, by_tail;
};

struct ew_indexed_file {
    const char *path; /* NULL if there is none */
    bool has_rivals;  /* other files match an equally long suffix */
};

/* Reads ahead, on all cores, the files that share one of these base names with another. `names` is
 * a set of ew_string_key. */
void ew_source_index_prepare(struct ew_source_index *index, const struct ew_map *names);

/* The first of the files that share the longest path suffix with `wanted`. Unless `content_hash` is
 * 0, only files with that content are considered. */
struct ew_indexed_file ew_source_index_find(struct ew_source_index *index, const char *wanted,
                                            uint64_t content_hash);

#endif
