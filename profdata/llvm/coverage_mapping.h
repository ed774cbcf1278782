/* Reads the coverage mapping that clang writes, as LLVM's "Code Coverage Mapping Format" has it. */
#ifndef EW_PROFDATA_LLVM_COVERAGE_MAPPING_H
#define EW_PROFDATA_LLVM_COVERAGE_MAPPING_H

#include "profdata/model/mapping.h"

/* A counter is stored as `index << 2 | tag`. With the last two tags, the index is an
 * expression's. */
enum { EW_LLVM_ZERO, EW_LLVM_COUNTER, EW_LLVM_DIFFERENCE, EW_LLVM_SUM };

static inline uint32_t ew_llvm_tag(uint32_t counter)
{
    return counter & 3;
}

struct ew_llvm_expression {
    uint32_t left, right;
};

enum ew_llvm_region_kind {
    EW_LLVM_CODE,
    EW_LLVM_EXPANSION, /* the name of a macro, or of an included file */
    EW_LLVM_SKIPPED,
    EW_LLVM_GAP, /* between statements or operands */
    EW_LLVM_BRANCH,
};

struct ew_llvm_region {
    enum ew_llvm_region_kind kind;
    uint32_t view; /* in which it lies */
    struct ew_position start, end;
    uint32_t counter, false_counter;
    uint32_t expanded; /* the view that an expansion leads to */
};

/* A "virtual file": the function's own text, or one use of a macro or of an included file. */
struct ew_llvm_view {
    uint32_t file; /* among the unit's */
    uint32_t first_region, region_count;
};

struct ew_llvm_mapping {
    EW_VECTOR(struct ew_llvm_view) views; /* the first is the function's own */
    EW_VECTOR(struct ew_llvm_expression) expressions;
    ew_ids order; /* each counter that is an expression, after those that it uses */
    EW_VECTOR(struct ew_llvm_region) regions; /* by view, and then by start */
    uint32_t counter_count;
};

/* Both return false if the bytes are malformed. The first of the files is the compile directory. */
bool ew_llvm_read_file_names(struct ew_arena *arena, struct ew_bytes bytes, ew_strings *files);
bool ew_llvm_read_mapping(struct ew_arena *arena, struct ew_bytes bytes, size_t file_count,
                          struct ew_llvm_mapping *mapping);

/* The values of a mapping's counters and expressions. Arithmetic wraps. */
struct ew_llvm_values {
    const uint64_t *counters;
    uint64_t (*expressions)[2]; /* as a difference and as a sum */
};

struct ew_llvm_values ew_llvm_evaluate(struct ew_arena *arena,
                                       const struct ew_llvm_mapping *mapping,
                                       const uint64_t *counters);

static inline uint64_t ew_llvm_value(struct ew_llvm_values values, uint32_t counter)
{
    uint32_t tag = ew_llvm_tag(counter);
    return tag == EW_LLVM_ZERO      ? 0
           : tag == EW_LLVM_COUNTER ? values.counters[counter >> 2]
                                    : values.expressions[counter >> 2][tag == EW_LLVM_SUM];
}

#endif
