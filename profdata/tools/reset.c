#include "profdata/tools/reset.h"

#include "base/os/path.h"
#include "profdata/format/pool_view.h"
#include "profdata/io/discovery.h"
#include "profdata/io/raw.h"
#include "profdata/tools/builds.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static int fail_removing(const char *path, struct ew_error *error)
{
    return ew_fail(error, "%s: cannot remove: %s; run this as the user who ran the program", path,
                   strerror(errno));
}

static int remove_file(const char *path, struct ew_error *error)
{
    return unlink(path) == 0 || errno == ENOENT ? 0 : fail_removing(path, error);
}

/* Resets a slab that is in use. The owner's non-atomic increment could overwrite a zero that we
 * store, so the counters are copied to the floor instead. */
static int raise_floor(const struct ew_pool_view *pool, struct ew_slab *slab)
{
    size_t count = pool->header->counter_count;
    volatile uint64_t *counters = ew_slab_counters(slab), *floor = ew_slab_floor(slab, count);
    slab->runs = 0;
    if (!slab->has_counters || count == 0)
        return 0;
    int cause = slab->has_floor ? 0
                                : posix_fallocate(pool->fd, (char *)floor - (char *)pool->header,
                                                  (off_t)(count * sizeof *floor));
    for (size_t i = 0; cause == 0 && i < count; i++) {
        uint64_t value = counters[i];
        if (!ew_is_count(value))
            counters[i] = 0;
        else if (floor[i] != value)
            floor[i] = value;
    }
    slab->has_floor |= cause == 0;
    if (pool->header->has_tags && slab->has_tag)
        ew_slab_mark(slab, count);
    return cause;
}

/* Shrinks an idle pool. The compare-and-swap fails if a claim has begun since `idle` was read. */
static void shrink_idle(const struct ew_pool_view *pool, union ew_pool_extent idle)
{
    union ew_pool_extent small = {.capacity = EW_MIN(idle.capacity, EW_SPARE_SLABS),
                                  .claims_begun = idle.claims_begun};
    if (!atomic_compare_exchange_strong(&pool->header->extent, &idle.word, small.word))
        return;
    pool->header->grow_until = 0;
    if (ftruncate(pool->fd, (off_t)ew_pool_offset(pool->header, small.capacity)) != 0)
        return; /* harmless: the file stays larger */
}

static int reset_slabs(const struct ew_pool_view *pool, const char *path, struct ew_error *error)
{
    for (uint32_t i = 0; i < pool->slab_count; i++) {
        struct ew_slab *slab = ew_pool_slab(pool->header, i);
        int cause = 0;
        if (ew_slab_hold(slab)) {
            ew_slab_empty(slab, pool->header->counter_count);
            slab->owner = EW_NO_OWNER;
        } else if ((cause = raise_floor(pool, slab)) != 0) {
            return ew_fail(error, "%s: cannot write: %s", path, strerror(cause));
        }
    }
    pool->header->resets++;
    return 0;
}

/* The loss flags are kept while the program runs, since their cause may persist. */
static int reset_pool(struct ew_arena *arena, const struct ew_pool_view *pool,
                      const struct ew_build *build, const char *path, struct ew_error *error)
{
    union ew_pool_extent extent =
        pool->header ? ew_extent_of(pool->header) : (union ew_pool_extent){0};
    bool is_busy = ew_pool_view_is_busy(pool);
    if (!pool->header || pool->header->archive || (build->is_gone && !is_busy))
        return ew_build_remove(arena, build->stem) ? 0 : fail_removing(path, error);
    if (reset_slabs(pool, path, error) != 0)
        return -1;
    if (!is_busy) {
        pool->header->losses = pool->header->homeless = 0;
        shrink_idle(pool, extent);
    }
    if (remove_file(ew_format(arena, "%s" EW_TESTS_SUFFIX, build->stem), error) != 0)
        return -1;
    return remove_file(ew_format(arena, "%s" EW_DUMP_SUFFIX, build->stem), error);
}

static bool has_pool(struct ew_arena *arena, const char *path)
{
    return ew_kind_of_name(path) == EW_RAW_FILE &&
           access(ew_format(arena, "%s" EW_POOL_SUFFIX, ew_raw_stem(arena, path)), F_OK) == 0;
}

int ew_reset_counts(struct ew_arena *arena, const char *directory, struct ew_reset_totals *totals,
                    struct ew_error *error)
{
    ew_strings pools = {0};
    struct ew_found_input found;
    if (ew_discover(arena, directory, EW_RAW_FILE | EW_CACHE_FILE | EW_GCDA_FILE, &found, error) !=
        0)
        return -1;
    EW_EACH (path, found.files) {
        if (ew_ends_with(*path, EW_POOL_SUFFIX)) {
            EW_PUSH(arena, pools, *path);
        } else if (!has_pool(arena, *path)) {
            if (remove_file(*path, error) != 0)
                return -1;
            totals->removed_files++;
        }
    }
    ew_builds builds = ew_builds_of(arena, pools);
    int status = 0;
    for (size_t i = 0; status == 0 && i < builds.count; i++) {
        const char *path = ew_format(arena, "%s" EW_POOL_SUFFIX, builds.at[i].stem);
        struct ew_pool_view pool;
        status = ew_pool_view_open(&pool, path, EW_POOL_CHANGE, error);
        totals->pools++;
        totals->running += ew_pool_view_is_busy(&pool);
        if (status == 0)
            status = reset_pool(arena, &pool, &builds.at[i], path, error);
        ew_pool_view_close(&pool);
    }
    return status;
}
