/* Makes, reads and judges the record of how training used the heap. */
#ifndef EW_CLI_PGO_HEAP_USE_H
#define EW_CLI_PGO_HEAP_USE_H

#include "base/arena.h"
#include "base/error.h"
#include "profdata/abi/heap_record.h"

/* Beside the profile. */
#define EW_HEAP_SUFFIX ".heap"

int ew_heap_record_write(const char *path, struct ew_heap_record record, struct ew_error *error);

/* `processes` is 0 if there is no such record, or no program added to it. */
struct ew_heap_record ew_heap_record_read(struct ew_arena *arena, const char *path);

/* A rough share of the CPU time that went to allocation and to page faults in the heap. */
double ew_heap_share(const struct ew_heap_record *record);

void ew_heap_print(struct ew_arena *arena, const struct ew_heap_record *record, bool tunes);

/* As "3.2 MiB". */
const char *ew_size_text(struct ew_arena *arena, uint64_t bytes);

#endif
