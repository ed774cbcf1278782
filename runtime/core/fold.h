/* Tidying a pool when its last process leaves. Not tidying loses nothing, so it never waits and
 * never complains.
 *
 * Folding moves the counts of the idle slabs into the compressed dump:
 *
 *     1. hold each slab, so that nobody counts in it, and mark it with a number for this fold;
 *     2. replace the dump by one that adds their counts and lists that number;
 *     3. empty them.
 *
 * A reader counts a slab unless the dump lists its mark, so each count is read once wherever a fold
 * is cut short. Shrinking then cuts off the unused part of the file, for the sake of tools that
 * read out holes. */
#ifndef EW_RUNTIME_CORE_FOLD_H
#define EW_RUNTIME_CORE_FOLD_H

#include "runtime/core/pool.h"

/* Whether no thread of another process owns a slab. */
bool ew_is_last_in_pool(struct ew_pool *pool, uint32_t process);

/* Whether the file's size is worth the time that shrinking and growing it again take. */
bool ew_is_worth_shrinking(const struct ew_pool *pool);

/* Both need the exclusive lock. */
void ew_fold(struct ew_pool_file file);
void ew_shrink(struct ew_pool_file file, uint32_t process);

#endif
