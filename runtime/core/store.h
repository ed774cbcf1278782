/* Writing the two compressed files that lie beside a pool, and reading one of them back. The caller
 * holds the pool's exclusive lock. Functions return 0 or -errno. */
#ifndef EW_RUNTIME_CORE_STORE_H
#define EW_RUNTIME_CORE_STORE_H

#include "profdata/abi/dump.h"

/* Memory for one piece of work, released together. Zeroed to start with. */
struct ew_scratch {
    struct ew_scratch_block *blocks;
};

/* Zeroed; NULL on failure. */
void *ew_scratch_alloc(struct ew_scratch *scratch, size_t size_bytes);
void ew_scratch_free(struct ew_scratch *scratch);

/* This one needs no lock. */
bool ew_store_has_notes(uint64_t pool_number);
int ew_store_notes(uint64_t pool_number);

/* A missing dump reads as an empty one. */
int ew_store_read_dump(struct ew_scratch *scratch, uint64_t pool_number, struct ew_dump *dump);
int ew_store_write_dump(struct ew_scratch *scratch, uint64_t pool_number, const uint8_t *plain,
                        size_t size_bytes);

#endif
