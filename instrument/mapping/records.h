/* Takes what clang made for its own coverage out of a module: the mapping records, the names and
 * the marks of its counters. LLVM then adds no counters and no runtime of its own. */
#ifndef EW_INSTRUMENT_MAPPING_RECORDS_H
#define EW_INSTRUMENT_MAPPING_RECORDS_H

#include "base/bytes.h"
#include "ir/values.h"

struct ew_unemitted {
    const char *name;
    struct ew_bytes mapping;
};

struct ew_mapping_records {
    ew_strings files;
    EW_VECTOR(struct ew_unemitted) unemitted;
    EW_VECTOR(struct ew_bytes) mappings;
    struct ew_map by_function;
};

/* Leaves the calls that increment clang's counters in the functions that have a mapping, and makes
 * each of them add 1: a conditional one gets a block of its own. */
int ew_mapping_records_take(struct ew_job *job, struct ew_mapping_records *records);

/* Empty if the function has none. */
struct ew_bytes ew_mapping_of(const struct ew_mapping_records *records, LLVMValueRef function);

/* The counter that an instruction increments, or EW_NONE. */
uint32_t ew_incremented_counter(LLVMValueRef instruction);

/* Removes the increments that are left, and the names that they used. */
void ew_mapping_records_finish(struct ew_job *job);

#endif
