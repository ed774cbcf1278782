/* Writes a .gcno and .gcda pair in which each function is a chain of lines and decisions, with
 * a counter on every arc. Both gcov and llvm-cov read it. */
#ifndef EW_PROFDATA_GCOV_CHAIN_H
#define EW_PROFDATA_GCOV_CHAIN_H

#include "profdata/gcov/notes.h"

struct ew_gcov_chain {
    struct ew_gcov_header header;
    struct ew_writer notes, data;
    uint32_t function_count;
    /* The function being written. */
    struct ew_writer arcs, lines, counters;
    uint32_t spacer; /* the last block so far, which has no line */
    uint64_t entries;
};

struct ew_gcov_chain ew_gcov_chain_begin(struct ew_arena *arena, uint32_t version, uint32_t stamp,
                                         const char *directory, uint32_t runs);
void ew_gcov_chain_begin_function(struct ew_gcov_chain *chain, const char *name, const char *file,
                                  uint32_t start_line, uint32_t end_line, uint64_t entries);
void ew_gcov_chain_add_line(struct ew_gcov_chain *chain, const char *file, uint32_t line,
                            uint64_t count);
/* Adds branches to a line without changing its count. */
void ew_gcov_chain_add_decision(struct ew_gcov_chain *chain, const char *file, uint32_t line,
                                const uint64_t *taken, uint32_t count);
void ew_gcov_chain_end_function(struct ew_gcov_chain *chain);
void ew_gcov_chain_end(struct ew_gcov_chain *chain);

#endif
