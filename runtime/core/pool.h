/* This process's hold on a pool (profdata/abi/pool.h): opening it, mapping it and making it larger.
 *
 * All work on files is done at the start. The pool is then large enough for many threads and
 * children, and its descriptor is closed. So a process can give up its rights, its root and its
 * descriptors, and still has slabs to hand out.
 *
 * The file is mapped in views, each twice the size of the one before and made when a slab in it is
 * first needed. That keeps the address space small for `ulimit -v` and mlockall. */
#ifndef EW_RUNTIME_CORE_POOL_H
#define EW_RUNTIME_CORE_POOL_H

#include "profdata/abi/pool.h"
#include "runtime/linux/file.h"

enum { EW_MOST_VIEWS = 20 };

/* Slabs that take no more than this are not worth the time to cut off and add again. */
enum { EW_SMALL_POOL_BYTES = 8 << 20 };

/* What a slab held when this process took it or last dumped, which a reset must keep. */
struct ew_baseline {
    _Atomic uint32_t process; /* it is valid for this one alone */
    uint32_t resets;          /* the pool's, at that time */
    uint64_t is_dirty;        /* or else the counters below are all 0 */
    uint64_t counters[];
};

/* Who is claiming. All three go into a slab that is claimed. */
struct ew_claimant {
    _Atomic uint32_t process, leader, run;
};

/* It is private memory that outlasts the binary: slabs stay mapped until the process ends, since
 * the kernel writes to them then. */
struct ew_pool {
    struct ew_pool_header *header;
    bool is_file, is_new;
    uint64_t number; /* in its name */
    uint64_t pid;    /* of the process that opened it, for a library */
    struct ew_file_facts file;
    uint32_t first_view_slabs;
    struct {
        /* Where the file would start, and the baselines of the view's slabs. */
        _Atomic(char *) file_start, baselines;
    } views[EW_MOST_VIEWS];
    /* Zeroed, and for the owner's use: a table by thread, and counters that go nowhere. */
    _Atomic uint32_t *thread_table;
    uint64_t *discarded;
    _Atomic bool has_thread_table; /* until it is used, reading it would only cost a page */
    /* While its library is unloaded, the header's identity; and who that library was. */
    _Atomic uint64_t parked_identity;
    struct ew_claimant parked_claimant;
};

enum { EW_THREAD_TABLE_CELLS = 1 << 16 };

/* An open pool file. The lock is held until it is closed, and keeps others from shrinking it. */
struct ew_pool_file {
    struct ew_pool *pool;
    int fd;
};

/* Opens the first usable pool of this binary, making it and its notes if need be. It takes over the
 * mappings of an earlier load of the same library. Returns 0 or -errno. */
int ew_pool_open(struct ew_pool_file *file);

/* Opens the file of a mapped pool again, with the exclusive lock. False if it is gone or busy. */
bool ew_pool_reopen(struct ew_pool *pool, unsigned patience_ms, struct ew_pool_file *file);

void ew_pool_close(struct ew_pool_file file);

/* A pool in private memory, for a process that could open none. NULL if there is no memory. */
struct ew_pool *ew_pool_in_memory(void);

/* Leaves the mappings for the next ew_pool_open of this pool in this process. */
void ew_pool_park(struct ew_pool *pool, const struct ew_claimant *claimant);

/* For a pool in which this process owns no slab. */
void ew_pool_unmap(struct ew_pool *pool);

/* Maps the slab's view if need be. NULL if that fails. */
struct ew_slab *ew_pool_reach(struct ew_pool *pool, uint32_t index);

/* For a slab whose view is mapped. */
struct ew_baseline *ew_pool_baseline(struct ew_pool *pool, uint32_t index);

/* NULL unless its view is mapped already, as that of each of this process's slabs is. */
struct ew_slab *ew_pool_peek(const struct ew_pool *pool, uint32_t index);

/* Maps every view, while that is still allowed. */
void ew_pool_map_all(struct ew_pool *pool);

/* Makes room for the slab with this index, by way of the file's path. */
bool ew_pool_grow(struct ew_pool *pool, uint32_t index);

/* Whether the file has lost its name, and with it the counts. */
bool ew_pool_was_deleted(const struct ew_pool *pool);

#endif
