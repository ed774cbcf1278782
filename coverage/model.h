/* Coverage by source file: lines, regions, branches, conditions and functions.
 *
 * Readers add what they find, in any order and with repeats. ew_covered_file_settle then sorts a
 * file's entries and merges those for the same source location, such as template instances and
 * copies of inline functions. */
#ifndef EW_COVERAGE_MODEL_H
#define EW_COVERAGE_MODEL_H

#include "base/map.h"
#include "coverage/mcdc.h"

struct ew_covered_line {
    uint32_t line;
    uint64_t count;
};

/* The count of a line's first token in one function, which is known by where its body starts, or
 * is 0 if that is in another file. A line within a lambda also lies in the function around it. */
struct ew_covered_token {
    uint32_t line;
    uint64_t function, count;
};

struct ew_covered_region {
    uint32_t line, column;
    struct ew_position end;
    uint32_t key;   /* not 0 in a macro, whose use gives the range */
    uint32_t roles; /* as in profdata/model/mapping.h */
    uint64_t count;
    const char *macros;
};

struct ew_outcome_words {
    const char *name;   /* true, false, default, or case and its value */
    const char *macros; /* the names of those that it lies in, outermost first, with spaces */
    const char *text;   /* its condition, or "" if that is just the source at its place */
};

/* One outcome of a branch. With a coverage mapping, `decision` tells apart the branches at one
 * place, and `outcome` is 0 for true, 1 for false, or the line of a label. Otherwise there is no
 * column and there are no words, and both count from 0 within the line. Since compilers and flags
 * order those differently, gcc's are added up only if they have the same `shape` too. */
struct ew_covered_branch {
    uint32_t line, column, decision, outcome, shape;
    bool reached;
    uint8_t width; /* of the condition's source, in bytes; 0 if unknown, UINT8_MAX if it goes on */
    int16_t leap; /* for gcc's: from `line` to the line that it leads to; 0 if that tells nothing */
    uint64_t count;
    const struct ew_outcome_words *words;
};

static inline bool ew_share_branch(const struct ew_covered_branch *a,
                                   const struct ew_covered_branch *b)
{
    return a->line == b->line && a->column == b->column && a->decision == b->decision &&
           a->shape == b->shape;
}

static inline uint8_t ew_condition_width(struct ew_position start, struct ew_position end)
{
    return end.line == start.line ? (uint8_t)EW_MIN(end.column - start.column, UINT8_MAX)
                                  : UINT8_MAX;
}

/* `target` is 0 if unknown. */
static inline int16_t ew_leap(uint32_t line, uint32_t target)
{
    int64_t leap = (int64_t)target - line;
    return (int16_t)(target > 0 && leap >= INT16_MIN && leap <= INT16_MAX ? leap : 0);
}

static inline bool ew_is_label(const struct ew_covered_branch *branch)
{
    return branch->words && branch->words->name[0] != 't' && branch->words->name[0] != 'f';
}

/* The conditions of one decision. For gcc's, bit i says that term i was seen to decide the result,
 * and each value of a term counts. For ours, `mcdc` has the vectors, and each condition counts. */
struct ew_covered_condition {
    uint32_t line, decision, terms;
    uint64_t seen_true, seen_false;
    uint32_t column, shape; /* as for a branch */
    struct ew_mcdc *mcdc;
};

struct ew_covered_function {
    uint32_t line, end_line;
    const char *name; /* mangled */
    uint64_t count;
    uint64_t
        body; /* the key of the position of its body, which its instances share; 0 if unknown */
};

struct ew_covered_file {
    const char *path;  /* absolute */
    const char *name;  /* as shown: relative to the root, if it is below it */
    uint64_t notes_ns; /* when gcc wrote the oldest notes on it; 0 if that tells nothing */
    bool was_edited, is_missing; /* since some of its counts were recorded */
    EW_VECTOR(struct ew_covered_line) lines;
    EW_VECTOR(struct ew_covered_token) tokens; /* until they are turned into lines */
    EW_VECTOR(struct ew_covered_region) regions;
    EW_VECTOR(struct ew_covered_branch) branches;
    EW_VECTOR(struct ew_covered_condition) conditions;
    EW_VECTOR(struct ew_covered_function) functions;
    size_t settled_size;
};

/* A zeroed one is empty. */
struct ew_coverage {
    struct ew_arena arena;
    EW_VECTOR(struct ew_covered_file *) files;
    struct ew_map by_path, by_name, by_words;
    ew_strings names;
    EW_VECTOR(const struct ew_outcome_words *) words;
};

struct ew_covered_file *ew_coverage_file(struct ew_coverage *coverage, const char *path);

static inline bool ew_covered_file_has_code(const struct ew_covered_file *file)
{
    return file->lines.count + file->tokens.count + file->regions.count > 0;
}

static inline void ew_covered_file_date(struct ew_covered_file *file, uint64_t notes_ns)
{
    if (notes_ns != 0 && (file->notes_ns == 0 || notes_ns < file->notes_ns))
        file->notes_ns = notes_ns;
}

/* These intern a name, and the words of an outcome. */
const char *ew_coverage_name(struct ew_coverage *coverage, const char *name);
const struct ew_outcome_words *ew_coverage_words(struct ew_coverage *coverage,
                                                 struct ew_outcome_words words);

void ew_covered_function_add(struct ew_covered_function *into,
                             const struct ew_covered_function *from);

void ew_covered_file_settle(struct ew_covered_file *file);

/* Settles a file that will get no more counts: turns its tokens into lines, and judges its MC/DC.
 */
void ew_covered_file_finish(struct ew_arena *arena, struct ew_covered_file *file);

/* Settles a file if it has doubled in size since it was last settled, which bounds the memory that
 * duplicates take. */
void ew_covered_file_trim(struct ew_covered_file *file);

/* Adds the entries of `from`, whose arrays it may take over. Returns `into`. */
struct ew_covered_file *ew_covered_file_absorb(struct ew_arena *arena, struct ew_covered_file *into,
                                               const struct ew_covered_file *from);

/* Adds the files of `from`, which must outlive `into`. */
void ew_coverage_absorb(struct ew_coverage *into, const struct ew_coverage *from);

enum ew_measure {
    EW_LINES,
    EW_BRANCHES,
    EW_FUNCTIONS,
    EW_CONDITIONS,
    EW_REGIONS,
    EW_MEASURE_COUNT
};
extern const char *const ew_measure_names[EW_MEASURE_COUNT];

struct ew_ratio {
    uint64_t hit, total;
};

struct ew_totals {
    struct ew_ratio of[EW_MEASURE_COUNT];
};

void ew_ratio_add(struct ew_ratio *into, struct ew_ratio from);
void ew_totals_add(struct ew_totals *into, struct ew_totals from);

/* Whether a term, with this value, was seen to decide its decision's result. */
bool ew_term_decided(const struct ew_covered_condition *condition, uint32_t term, bool value);
struct ew_ratio ew_term_ratio(const struct ew_covered_condition *condition, uint32_t term);
struct ew_ratio ew_condition_ratio(const struct ew_covered_condition *condition);

/* The files must be finished. */
struct ew_totals ew_file_totals(const struct ew_covered_file *file);
struct ew_totals ew_coverage_totals(const struct ew_coverage *coverage);

/* The ratio in tenths of a percent, rounded, but 0 or 1000 only if it is exactly that. An empty
 * total gives 1000. */
unsigned ew_ratio_permille(struct ew_ratio ratio);

#endif
