#include "runtime/core/fold.h"

#include "runtime/core/binary.h"
#include "runtime/core/store.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"

/* The last search is likely to have ended at a live slab. */
bool ew_is_last_in_pool(struct ew_pool *pool, uint32_t process)
{
    uint32_t used = ew_extent_of(pool->header).used, start = pool->header->cursor;
    for (uint32_t i = 0; i < used; i++) {
        const struct ew_slab *slab = ew_pool_reach(pool, (start + i) % used);
        if (!slab || (ew_is_live(slab->owner) && slab->process != process))
            return false;
    }
    return true;
}

bool ew_is_worth_shrinking(const struct ew_pool *pool)
{
    union ew_pool_extent extent = ew_extent_of(pool->header);
    return extent.capacity > extent.used + EW_SPARE_SLABS &&
           ew_slab_bytes(ew_binary.counter_count) * extent.capacity > EW_SMALL_POOL_BYTES;
}

struct fold {
    struct ew_pool_file file;
    struct ew_scratch scratch;
    struct ew_dump dump; /* as found, but for `runs` */
    uint64_t number, *sums;
    uint32_t slab_count;
};

static void add_slab(struct fold *fold, struct ew_slab *slab)
{
    size_t count = ew_binary.counter_count;
    const volatile uint64_t *counters = ew_slab_counters(slab), *floor = ew_slab_floor(slab, count);
    bool has_floor = slab->has_floor;
    slab->fold = fold->number;
    fold->dump.runs += slab->runs;
    for (size_t i = 0, end = slab->has_counters ? count : 0; i < end; i++)
        ew_add_counter(fold->sums, i, ew_above_floor(counters[i], has_floor ? floor[i] : 0));
}

/* The page of its head stays, since others may look at that. */
static void clear_slab(const struct fold *fold, uint32_t index)
{
    size_t count = ew_binary.counter_count, page_mask = EW_LARGEST_PAGE_BYTES - 1;
    size_t start = (ew_pool_bytes(count, index) + sizeof(struct ew_slab) + page_mask) & ~page_mask;
    size_t end = ew_pool_bytes(count, index + 1) & ~page_mask;
    struct ew_slab *slab = ew_pool_peek(fold->file.pool, index);
    ew_slab_empty(slab, count);
    if (start < end)
        ew_sys_punch_hole(fold->file.fd, start, end - start);
    slab->owner = EW_NO_OWNER;
}

static int write_new_dump(struct fold *fold)
{
    uint8_t *plain =
        ew_scratch_alloc(&fold->scratch, ew_dump_most_bytes(ew_binary.counter_count, 1));
    if (!plain)
        return -ENOMEM;
    struct ew_dump dump = fold->dump;
    dump.absorbed_count = 1;
    return ew_store_write_dump(&fold->scratch, fold->file.pool->number, plain,
                               ew_dump_encode(plain, &dump, &fold->number, fold->sums));
}

static void fold_slabs(struct fold *fold)
{
    struct ew_pool *pool = fold->file.pool;
    for (uint32_t i = 0; i < fold->slab_count; i++) {
        struct ew_slab *slab = ew_pool_peek(pool, i);
        if (!ew_slab_hold(slab))
            continue;
        if (slab->has_tag)
            slab->owner = EW_NO_OWNER;
        else if (ew_dump_absorbed(&fold->dump, slab->fold))
            clear_slab(fold, i);
        else
            add_slab(fold, slab);
    }
    bool is_dumped = write_new_dump(fold) == 0;
    for (uint32_t i = 0; i < fold->slab_count; i++) {
        struct ew_slab *slab = ew_pool_peek(pool, i);
        if (slab->owner != EW_OWNER_FOLDS)
            continue;
        if (is_dumped) {
            clear_slab(fold, i);
        } else {
            slab->fold = 0;
            slab->owner = EW_NO_OWNER;
        }
    }
}

void ew_fold(struct ew_pool_file file)
{
    struct fold fold = {.file = file,
                        .number = ew_sys_unique_number(),
                        .slab_count = ew_extent_of(file.pool->header).used};
    bool is_mapped = true;
    for (uint32_t i = 0; i < fold.slab_count; i++)
        is_mapped &= ew_pool_reach(file.pool, i) != NULL;
    fold.sums = ew_scratch_alloc(&fold.scratch, ew_binary.counter_count * sizeof *fold.sums);
    if (is_mapped && fold.sums &&
        ew_store_read_dump(&fold.scratch, file.pool->number, &fold.dump) == 0 &&
        ew_dump_unpack(&fold.dump, fold.sums))
        fold_slabs(&fold);
    ew_scratch_free(&fold.scratch);
}

static bool is_empty(const struct ew_slab *slab)
{
    return slab && ew_is_idle(slab->owner) && !slab->has_counters && slab->runs == 0;
}

/* The exchange fails if any claim has begun since the slabs were looked at. */
void ew_shrink(struct ew_pool_file file, uint32_t process)
{
    struct ew_pool_header *header = file.pool->header;
    union ew_pool_extent old = ew_extent_of(header), new = old;
    if (ew_has_open_claims(header, old) || !ew_is_last_in_pool(file.pool, process) ||
        ew_sys_has_children())
        return;
    while (new.used > 0 && is_empty(ew_pool_peek(file.pool, new.used - 1U)))
        new.used--;
    new.capacity = EW_MIN(old.capacity, new.used + EW_SPARE_SLABS);
    if (!atomic_compare_exchange_strong(&header->extent, &old.word, new.word))
        return;
    header->grow_until = 0;
    ew_sys_resize(file.fd, ew_pool_bytes(ew_binary.counter_count, new.capacity));
}
