/* A function as the source has it: its graph, its lines and where its probes are.
 *
 * Its encoding, the "description", is self-contained and is the function's identity:
 * counts are added together only under descriptions that are the same bytes.
 *
 * A block is a run of stretches. Coverage builds start a new stretch where a new
 * line follows something that may not return; in training builds a block has one. */
#ifndef EW_PROFDATA_MODEL_FUNCTION_H
#define EW_PROFDATA_MODEL_FUNCTION_H

#include "base/bytes.h"
#include "cfg/graph.h"
#include "profdata/model/value_kinds.h"

enum ew_purpose {
    EW_TRAINING,
    EW_COVERAGE,
    EW_SAMPLING, /* its counts are estimates, from samples of the program counter */
};

struct ew_source_file {
    const char *name;      /* as the compiler was given it */
    uint64_t content_hash; /* 0 if unknown */
};

struct ew_line {
    uint32_t file, number;
};

struct ew_site {
    enum ew_site_kind kind;
    uint32_t block;
    struct ew_line line;
};

struct ew_stretch {
    uint32_t first_line, line_count;
    uint32_t probe; /* or EW_NONE */
};

struct ew_source_block {
    uint32_t first_stretch, stretch_count;
    bool may_not_return; /* something in its last stretch may not return */
    struct ew_line
        decision; /* where the source spells out its closing branch; number 0 if nowhere */
};

struct ew_source_edge {
    uint32_t probe; /* or EW_NONE */
    bool unwinds;
};

/* What a block is recognized by after an edit. It is the same at every optimization level. */
struct ew_anchor {
    uint16_t body; /* a hash of its operations and constants; 0 if it only jumps */
    uint32_t first_callee, callee_count;
};

/* The start of a description: enough to file it and to match it. */
struct ew_function_key {
    const char *name;
    const char *unit; /* the compiled file for a function with internal linkage, else "" */
    uint64_t graph_hash;
    /* Of all bodies and of all callees, in any order; 0 if there are too few to tell it by. */
    uint32_t body_hash, callees_hash;
    enum ew_purpose purpose;
    uint32_t probe_count, site_count;
};

struct ew_function {
    struct ew_function_key key;
    struct ew_line start; /* number 0 if unknown */
    bool artificial;      /* the compiler made it up */
    EW_VECTOR(struct ew_source_file) files;
    EW_VECTOR(struct ew_line) lines;
    EW_VECTOR(struct ew_stretch) stretches;
    struct ew_cfg cfg; /* no parallel edges; ids ascend with the source block */
    struct ew_source_block *blocks;
    struct ew_source_edge *edges;
    struct ew_site *sites;
    struct ew_anchor *anchors; /* by block */
    ew_ids callees;            /* the ew_callee_id of each direct call */
};

/* Gives ids to the probes, which until now are marked by any value but EW_NONE. */
void ew_function_number_probes(struct ew_function *function);

void ew_function_encode(struct ew_writer *out, const struct ew_function *function);

/* Both return false for bytes that are no description. Strings point into `description`. */
bool ew_function_decode_key(struct ew_bytes description, struct ew_function_key *key);
bool ew_function_decode(struct ew_arena *arena, struct ew_bytes description,
                        struct ew_function *function);

/* The 31 bits by which samples know a function. The directory of its unit plays no part. */
uint32_t ew_target_id(const char *name, const char *unit);

/* What an anchor knows a callee by. */
uint32_t ew_callee_id(const char *name);

/* What a context knows a call by: its caller's target id, its callee's id, and how many calls of
 * that callee come before it. Never 0. */
uint32_t ew_call_id(uint32_t caller, uint32_t callee, uint32_t ordinal);

/* Depends on the shape of the graph alone. */
uint64_t ew_graph_hash(struct ew_arena *arena, const struct ew_cfg *cfg);

#endif
