/* The table of marks that LLVM writes, in the section .pseudo_probe.
 *
 * It is a series of trees, with a node for each function that was inlined after the marks were
 * settled. Each mark's address is a difference from the one before. The first is relative to the
 * function's symbol, which is named only by a hash. */
#ifndef EW_PROFDATA_PERF_TABLE_H
#define EW_PROFDATA_PERF_TABLE_H

#include "profdata/perf/binary.h"

struct ew_symbol {
    uint64_t name_hash, address, size_bytes;
    const char *file; /* for a local one; else "" */
    uint64_t owner;   /* the module that it was taken for, or 0 */
    size_t serial;
};
typedef EW_VECTOR(struct ew_symbol) ew_symbols;

struct ew_symbol ew_symbol_for(const char *name, const char *file, uint64_t address,
                               uint64_t size_bytes);

/* Gives the binary, whose modules are known, its ranges. False if the table is malformed. */
bool ew_table_read(struct ew_arena *arena, struct ew_bytes table, ew_symbols symbols,
                   struct ew_sampled_binary *binary);

#endif
