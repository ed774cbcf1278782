/* The notes of a sampling build.
 *
 * Each module has a module frame (profdata/format/notes.h), then a frame with the module's file
 * name and the graph of each optimized function, in the order of their counter expressions. A
 * sample probe's owner is the XOR of the two frames' checksums. Its index numbers the blocks of all
 * the module's graphs, from 1. */
#ifndef EW_PROFDATA_FORMAT_SAMPLE_GRAPH_H
#define EW_PROFDATA_FORMAT_SAMPLE_GRAPH_H

#include "cfg/graph.h"
#include "profdata/format/frame.h"

#define EW_SAMPLE_NOTES_SECTION ".edgewise_landmarks"

/* Edge ids ascend with the source block. */
struct ew_sample_graph {
    struct ew_cfg cfg;
    double *probability; /* by edge, as the compiler guessed it */
    bool *has_counter;   /* by block: it is the next counter of the function's expressions */
};

void ew_sample_graph_encode(struct ew_writer *out, const struct ew_sample_graph *graph);

/* Fails the reader if the graph is malformed. */
struct ew_sample_graph ew_sample_graph_decode(struct ew_arena *arena, struct ew_reader *in);

#endif
