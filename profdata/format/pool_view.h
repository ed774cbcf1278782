/* A pool (profdata/abi/pool.h) as the tools see it: checked, locked and mapped. */
#ifndef EW_PROFDATA_FORMAT_POOL_VIEW_H
#define EW_PROFDATA_FORMAT_POOL_VIEW_H

#include "base/error.h"
#include "profdata/abi/pool.h"

struct ew_pool_view {
    int fd;
    struct ew_pool_header *header; /* NULL if the file holds nothing yet */
    uint32_t slab_count;           /* the slabs in use when the view was opened */
};

enum ew_pool_access { EW_POOL_READ, EW_POOL_CHANGE, EW_POOL_CHANGE_UNLESS_BUSY };

/* Close the view even if this fails. */
int ew_pool_view_open(struct ew_pool_view *view, const char *path, enum ew_pool_access access,
                      struct ew_error *error);
void ew_pool_view_close(struct ew_pool_view *view);

/* Whether a thread owns a slab, or is about to. */
bool ew_pool_view_is_busy(const struct ew_pool_view *view);

/* Whether a slab has counts of a named test that may not be in the log. */
bool ew_pool_view_has_tags(const struct ew_pool_view *view);

/* A hash that changes whenever the pool's counts do. */
uint64_t ew_pool_view_hash(const struct ew_pool_view *view, uint64_t seed);

#endif
