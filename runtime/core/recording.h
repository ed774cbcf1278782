/* Keeps the counts of named tests, as profdata/abi/tests.h describes. The slabs' own counts are
 * never changed, so no other reader can tell that tests were named.
 *
 * Failing to write the log loses nothing: the slab keeps its tag, and no other test takes it. If
 * the next test has begun in it by then, its counts go to all tests of the process.
 *
 * Cost: one pass over a slab's counters when its tag is put on, and one for each entry. */
#ifndef EW_RUNTIME_CORE_RECORDING_H
#define EW_RUNTIME_CORE_RECORDING_H

#include "runtime/core/naming.h"
#include "runtime/core/pool.h"

/* Tags an owned slab that has counters with the present test, unless it has a tag. No system call
 * is made but for disk space. */
void ew_recording_tag(struct ew_pool *pool, struct ew_slab *slab, uint32_t process);

/* The rest need signals blocked. */

/* Logs that the test has loaded this binary, and frees the slabs that others left with tags. The
 * caller holds the pool's lock. */
void ew_recording_start(struct ew_pool *pool);

/* A request to all binaries of a process, of which the first logs the name even without counts. */
struct ew_test_switch {
    struct ew_test_naming next;
    bool is_logged;
};

void ew_recording_switch(struct ew_pool *pool, uint32_t process, struct ew_test_switch *request);

/* Logs the counts of this thread, which must then release its slab, and of those that have ended.
 */
void ew_recording_finish(struct ew_pool *pool, uint32_t process);

#endif
