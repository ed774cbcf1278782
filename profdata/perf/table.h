/* Parses the table of sample probes that LLVM writes to the section .pseudo_probe.
 *
 * The table is a series of trees, with a node for each function that was inlined after the sample
 * probes were finalized. Each probe's address is relative to the previous one. The first is
 * relative to the function's symbol, which is identified only by a hash of its name. */
#ifndef EW_PROFDATA_PERF_TABLE_H
#define EW_PROFDATA_PERF_TABLE_H

#include "profdata/perf/address_map.h"

struct ew_symbol {
    uint64_t name_hash, address, size_bytes;
    const char *file; /* the source file of a local symbol; else "" */
    uint64_t owner;   /* the module that it was matched to, or 0 */
    size_t serial;
};
typedef EW_VECTOR(struct ew_symbol) ew_symbols;

struct ew_symbol ew_symbol_for(const char *name, const char *file, uint64_t address,
                               uint64_t size_bytes);

/* Fills in `binary->ranges`; its modules must already be read. Returns false if the table is
 * malformed. */
bool ew_table_read(struct ew_arena *arena, struct ew_bytes table, ew_symbols symbols,
                   struct ew_sampled_binary *binary);

#endif
