/* A .gcno file: the graphs and lines of one object's functions. */
#ifndef EW_PROFDATA_GCOV_NOTES_H
#define EW_PROFDATA_GCOV_NOTES_H

#include "profdata/gcov/stream.h"

enum { EW_ARC_ON_TREE = 1, EW_ARC_FAKE = 2, EW_ARC_FALLS_THROUGH = 4 };
enum { EW_GCOV_ENTRY = 0, EW_GCOV_EXIT = 1 };

/* The low byte of the stamp in files that we export. Those files also clear `marks_unexecuted`,
 * which gcc always sets, so that gcc's files are never mistaken for them. */
enum { EW_EXPORT_STAMP_MARK = 0xe3 };

struct ew_gcov_arc {
    uint32_t src, dst, flags;
};

/* Consecutive lines of one block in one file. */
struct ew_gcov_run {
    uint32_t block, file;
    const uint8_t *lines; /* unaligned 32-bit numbers */
    uint32_t line_count;
};

static inline uint32_t ew_gcov_run_line(const struct ew_gcov_run *run, uint32_t index)
{
    uint32_t line;
    memcpy(&line, run->lines + index * sizeof line, sizeof line);
    return line;
}

struct ew_gcov_condition {
    uint32_t block, terms;
};

struct ew_gcov_function {
    uint32_t ident, line_checksum, graph_checksum;
    const char *name;
    bool artificial;
    uint32_t file, start_line, start_column, end_line, end_column;
    uint32_t block_count, counter_count;
    /* The function's arcs, runs and conditions in the unit's arrays. */
    size_t first_arc, arc_count, first_run, run_count, first_condition, condition_count;
    /* Unaligned 64-bit numbers from the .gcda; NULL for all zeros. */
    const uint8_t *counters, *condition_masks;
    bool has_data; /* false if the linker took another object's copy of it */
};

struct ew_gcov_unit {
    struct ew_gcov_header header;
    const char *directory; /* where it was compiled; "" if not recorded */
    bool marks_unexecuted; /* gcov may show `*` for a line with a block that did not run */
    bool from_clang, from_edgewise;
    bool has_data;
    uint32_t runs;
    ew_strings files;
    EW_VECTOR(struct ew_gcov_function) functions;
    EW_VECTOR(struct ew_gcov_arc) arcs;
    EW_VECTOR(struct ew_gcov_run) runs_of_lines;
    EW_VECTOR(struct ew_gcov_condition) conditions;
};

/* The unit points into `file`. */
int ew_gcov_read_notes(struct ew_arena *arena, struct ew_bytes file, struct ew_gcov_unit *unit,
                       const char *path, struct ew_error *error);

#endif
