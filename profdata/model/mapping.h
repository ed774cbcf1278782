/* A coverage mapping: what a function's source consists of, and how to get the count of each part.
 *
 * All parts refer to counts by their index in `counts`. Files are those of the function. */
#ifndef EW_PROFDATA_MODEL_MAPPING_H
#define EW_PROFDATA_MODEL_MAPPING_H

#include "base/text/lines.h"
#include "profdata/model/decision.h"

enum ew_count_kind {
    EW_COUNT_NEVER,
    EW_COUNT_STRETCH, /* of the stretch `left` */
    EW_COUNT_EDGE,    /* of the edge `left` */
    EW_COUNT_PROBE,   /* of the probe `left`, which is on no stretch or edge */
    EW_COUNT_SUM,     /* these two are of the earlier counts `left` and `right` */
    EW_COUNT_DIFFERENCE,
    EW_COUNT_KIND_COUNT
};

struct ew_mapped_count {
    enum ew_count_kind kind;
    uint32_t left, right;
};

/* Whatever a macro expands to has the place of the outermost macro's use. */
struct ew_source_place {
    uint32_t file;
    struct ew_position start, end; /* the end is just past it */
    uint32_t key;                  /* tells apart those with one start and end; mostly 0 */
    const char *macros;            /* the names that led here, outermost first, with spaces */
};

/* Lines whose first token has one count. The limit bounds the work that a few bytes can ask for. */
enum { EW_MOST_SPAN_LINES = 127 };
struct ew_span {
    uint32_t file, first_line, line_count, count;
};

enum {
    EW_REGION_IS_CODE = 1,     /* it is no heading, and no use of a macro */
    EW_REGION_COUNTS_LINE = 2, /* its first line ran at least as often */
};

struct ew_region {
    struct ew_source_place place;
    uint32_t roles, count;
};

struct ew_branch_outcome {
    const char *name;    /* true, false, default, or case and its value */
    uint32_t label_line; /* of a switch's label; 0 if there is none */
    uint32_t count;
};

/* A condition, whose outcomes are true and then false, or a switch. */
struct ew_branch {
    struct ew_source_place place;
    const char *text; /* of a condition in a macro or in a decision, else "" */
    uint32_t first_outcome, outcome_count;
};

struct ew_decision {
    uint32_t first_condition, condition_count;
    uint32_t first_vector, vector_count; /* or the counts for masking; see decision.h */
};

struct ew_mapping {
    uint32_t file;            /* where the body starts */
    struct ew_position start; /* line 0 if the function has no mapping */
    uint32_t end_line;
    EW_VECTOR(struct ew_mapped_count) counts;
    EW_VECTOR(struct ew_span) spans;
    EW_VECTOR(struct ew_region) regions;
    EW_VECTOR(struct ew_branch) branches;
    EW_VECTOR(struct ew_branch_outcome) outcomes;
    EW_VECTOR(struct ew_decision) decisions;
    EW_VECTOR(struct ew_condition) conditions;
    ew_ids vectors; /* their counts, in the order of profdata/model/decision.h */
};

void ew_mapping_encode(struct ew_writer *out, const struct ew_mapping *mapping);

/* How many of each the function has. Decoding adds the mapping's own probes to `probes`. */
struct ew_mapping_limits {
    size_t files, stretches, edges;
    uint32_t probes;
};

/* Fails the reader if the mapping is malformed. Strings in the result point into its input. */
void ew_mapping_decode(struct ew_arena *arena, struct ew_reader *in,
                       struct ew_mapping_limits *limits, struct ew_mapping *mapping);

#endif
