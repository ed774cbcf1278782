/* Writing the runtime's two compressed files, and reading one of them back.
 * Functions return 0 or -errno. */
#ifndef EW_RUNTIME_STORE_H
#define EW_RUNTIME_STORE_H

#include "profdata/dump.h"

/* Memory for one piece of work, released together. Zeroed to start with. */
struct ew_scratch {
    struct ew_scratch_block *blocks;
};

/* Zeroed; NULL on failure. */
void *ew_scratch_alloc(struct ew_scratch *scratch, size_t size_bytes);
void ew_scratch_free(struct ew_scratch *scratch);

/* Writes the binary's notes unless they are there. The caller holds the lock on slab
 * `index`, which makes the name of the temporary file its own. */
int ew_store_notes(unsigned index);

/* For both, the caller holds the lock on the notes. A missing dump reads as an empty one. */
int ew_store_read_dump(struct ew_scratch *scratch, struct ew_dump *dump);
int ew_store_write_dump(struct ew_scratch *scratch, const uint8_t *plain, size_t size_bytes);

#endif
