/* Coverage by source file: lines, branches, conditions and functions.
 *
 * Readers add what they find, in any order and with repeats. ew_covered_file_settle then sorts a
 * file's entries and merges those for the same source location, such as template instances and
 * copies of inline functions. */
#ifndef EW_COVERAGE_MODEL_H
#define EW_COVERAGE_MODEL_H

#include "base/bytes.h"
#include "base/map.h"

struct ew_covered_line {
    uint32_t line;
    uint64_t count;
};

/* One outcome of a line's `decision`th decision. */
struct ew_covered_branch {
    uint32_t line, decision, outcome;
    bool reached;
    uint64_t count;
};

/* gcc's condition coverage: bit i says that term i was seen to decide the outcome. */
struct ew_covered_condition {
    uint32_t line, decision, terms;
    uint64_t seen_true, seen_false;
};

struct ew_covered_function {
    uint32_t line, end_line;
    const char *name; /* mangled */
    uint64_t count;
};

struct ew_covered_file {
    const char *path;            /* absolute */
    const char *name;            /* as shown: relative to the root, if it is below it */
    uint64_t newest_notes_ns;    /* when gcc last compiled it; 0 for our own builds */
    bool was_edited, is_missing; /* since some of its counts were recorded */
    EW_VECTOR(struct ew_covered_line) lines;
    EW_VECTOR(struct ew_covered_branch) branches;
    EW_VECTOR(struct ew_covered_condition) conditions;
    EW_VECTOR(struct ew_covered_function) functions;
    size_t settled_size;
};

/* A zeroed one is empty. */
struct ew_coverage {
    struct ew_arena arena;
    EW_VECTOR(struct ew_covered_file *) files;
    struct ew_map by_path, by_name;
    ew_strings names;
};

struct ew_covered_file *ew_coverage_file(struct ew_coverage *coverage, const char *path);

/* Interns a function's name. */
const char *ew_coverage_name(struct ew_coverage *coverage, const char *name);

void ew_covered_function_add(struct ew_covered_function *into,
                             const struct ew_covered_function *from);

void ew_covered_file_settle(struct ew_covered_file *file);

/* Settles a file if it has doubled in size since it was last settled, which bounds the memory that
 * duplicates take. */
void ew_covered_file_trim(struct ew_covered_file *file);

/* Adds the files of `from`, which must outlive `into`. */
void ew_coverage_absorb(struct ew_coverage *into, const struct ew_coverage *from);

enum ew_measure { EW_LINES, EW_BRANCHES, EW_FUNCTIONS, EW_CONDITIONS, EW_MEASURE_COUNT };
extern const char *const ew_measure_names[EW_MEASURE_COUNT];

struct ew_ratio {
    uint64_t hit, total;
};

struct ew_totals {
    struct ew_ratio of[EW_MEASURE_COUNT];
};

void ew_ratio_add(struct ew_ratio *into, struct ew_ratio from);
void ew_totals_add(struct ew_totals *into, struct ew_totals from);
struct ew_ratio ew_condition_ratio(const struct ew_covered_condition *condition);

/* The files must be settled. */
struct ew_totals ew_file_totals(const struct ew_covered_file *file);
struct ew_totals ew_coverage_totals(const struct ew_coverage *coverage);

/* The ratio in tenths of a percent, rounded, but 0 or 1000 only if it is exactly that. An empty
 * total gives 1000. */
unsigned ew_ratio_permille(struct ew_ratio ratio);

#endif
