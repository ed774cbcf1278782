/* What a unified diff changed, file by file, in lines as compilers count them. */
#ifndef EW_COVERAGE_READ_DIFF_H
#define EW_COVERAGE_READ_DIFF_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/map.h"

/* The lines of the new file from `first` up to the next span. They are either new, or old lines
 * moved down by `shift`. */
struct ew_diff_span {
    uint32_t first;
    int64_t shift;
    bool is_new;
};

struct ew_diff_file {
    const char *path;
    const char *doubt; /* why its changed lines are not known, and the cure; else NULL */
    EW_VECTOR(struct ew_diff_span) spans;
};

struct ew_diff {
    EW_VECTOR(struct ew_diff_file) files;
    struct ew_map by_path;
};

/* Where to look for the files that a diff names. All paths are absolute. */
struct ew_diff_places {
    const char *root;
    ew_strings sources;     /* of the report */
    const char *repository; /* the top of their git working tree, or NULL */
    bool is_of_work_tree;   /* git has just made the diff from the files in `repository` */
};

/* `source` is a diff file, "-" for standard input, or a git revision, which is compared with the
 * working tree from their common ancestor on. */
int ew_diff_load(struct ew_arena *arena, const char *source, struct ew_diff_places places,
                 struct ew_diff *diff, struct ew_error *error);

/* Like ew_diff_load, for a diff in memory. `source` is for messages; `diff` must be zeroed. */
int ew_diff_parse(struct ew_arena *arena, struct ew_bytes text, const char *source,
                  const struct ew_diff_places *places, struct ew_diff *diff,
                  struct ew_error *error);

/* NULL if the diff leaves the file alone. */
const struct ew_diff_file *ew_diff_find(const struct ew_diff *diff, const char *path);

/* The number that a line had before; 0 if it was added or changed. */
uint32_t ew_diff_old_line(const struct ew_diff_file *file, uint32_t line);

#endif
