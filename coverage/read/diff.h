/* What a unified diff changed, file by file. */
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
    EW_VECTOR(struct ew_diff_span) spans;
};

struct ew_diff {
    EW_VECTOR(struct ew_diff_file) files;
    struct ew_map by_path;
};

/* `source` is a diff file, "-" for standard input, or else a git revision, which is compared with
 * the working tree at `root` from their common ancestor on. The diff's paths are looked for from
 * `root`, the directories above it, and the current one. */
int ew_diff_load(struct ew_arena *arena, const char *source, const char *root, struct ew_diff *diff,
                 struct ew_error *error);

/* Like ew_diff_load, for a diff in memory. `source` is for messages; `diff` must be zeroed. */
int ew_diff_parse(struct ew_arena *arena, struct ew_bytes text, const char *source,
                  const char *root, struct ew_diff *diff, struct ew_error *error);

/* NULL if the diff leaves the file alone. */
const struct ew_diff_file *ew_diff_find(const struct ew_diff *diff, const char *path);

/* The number that a line had before; 0 if it was added or changed. */
uint32_t ew_diff_old_line(const struct ew_diff_file *file, uint32_t line);

#endif
