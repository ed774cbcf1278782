#include "runtime/core/pool.h"

#include "runtime/core/binary.h"
#include "runtime/core/directory.h"
#include "runtime/core/sandbox.h"
#include "runtime/core/store.h"
#include "runtime/linux/memory.h"
#include "runtime/linux/process.h"

/* Long enough for any fold to end. A lock that is held longer belongs to a stopped process. */
enum { PATIENCE_MS = 300 };

/* Far more than the users that share a directory. */
enum { MOST_POOLS = 1000 };

/* Outcomes of trying one file, besides 0 and -errno. */
enum { TRY_NEXT = 1, NEEDS_EXCLUSIVE_LOCK };

static size_t pool_bytes(size_t slab_count)
{
    return ew_pool_bytes(ew_binary.counter_count, slab_count);
}

static uint32_t slabs_in(uint64_t size_bytes, uint32_t least, uint32_t most)
{
    uint64_t count = size_bytes / ew_slab_bytes(ew_binary.counter_count);
    return (uint32_t)EW_MAX(least, EW_MIN(count, most));
}

/* Holes cost nothing here, but tools such as tar read them out. So larger slabs come in fewer. */
static uint32_t usual_capacity(void)
{
    uint32_t most = slabs_in(EW_SMALL_POOL_BYTES, 4096, 16384);
    return slabs_in(16UL << 30, 16, slabs_in(1UL << 30, 1024, most));
}

static uint32_t within_file_size_limit(uint32_t capacity)
{
    uint64_t limit = ew_sys_file_size_limit();
    return limit < pool_bytes(0) ? 0 : slabs_in(limit - pool_bytes(0), 0, capacity);
}

/* ---- Views */

static size_t baseline_bytes(void)
{
    return sizeof(struct ew_baseline) + ew_binary.counter_count * sizeof(uint64_t);
}

static unsigned view_of(const struct ew_pool *pool, uint32_t index)
{
    uint32_t multiple = index / pool->first_view_slabs;
    return multiple == 0 ? 0 : 32 - (unsigned)__builtin_clz(multiple);
}

static size_t view_start(const struct ew_pool *pool, unsigned view)
{
    return view == 0 ? 0 : (size_t)pool->first_view_slabs << (view - 1);
}

/* The whole pages of the file that lie before a view. */
static size_t bytes_before(const struct ew_pool *pool, unsigned view)
{
    return pool_bytes(view_start(pool, view)) & -(size_t)EW_LARGEST_PAGE_BYTES;
}

static void publish(_Atomic(char *) *place, char *mapping, size_t kept_from, size_t size_bytes)
{
    char *none = NULL;
    if (mapping && !atomic_compare_exchange_strong(place, &none, mapping))
        ew_sys_unmap(mapping + kept_from, size_bytes - kept_from); /* another thread was quicker */
}

/* Without a descriptor (-1), it copies the first view. */
static bool map_view(struct ew_pool *pool, unsigned view, int fd)
{
    size_t first = view_start(pool, view), end = view_start(pool, view + 1);
    if (!pool->views[view].baselines)
        publish(&pool->views[view].baselines, ew_sys_map_private((end - first) * baseline_bytes()),
                0, (end - first) * baseline_bytes());
    if (pool->views[view].baselines && !pool->views[view].file_start) {
        char *start = fd < 0 ? ew_sys_map_again(pool->header, pool_bytes(end))
                             : ew_sys_map_file(fd, pool_bytes(end));
        size_t unneeded = bytes_before(pool, view);
        if (start && unneeded > 0)
            ew_sys_unmap(start, unneeded);
        publish(&pool->views[view].file_start, start, unneeded, pool_bytes(end));
    }
    return pool->views[view].file_start != NULL;
}

struct ew_slab *ew_pool_peek(const struct ew_pool *pool, uint32_t index)
{
    char *start = pool->views[view_of(pool, index)].file_start;
    return start ? (struct ew_slab *)(start + pool_bytes(index)) : NULL;
}

struct ew_slab *ew_pool_reach(struct ew_pool *pool, uint32_t index)
{
    if (!ew_pool_peek(pool, index) && !ew_is_sandboxed)
        map_view(pool, view_of(pool, index), -1);
    return ew_pool_peek(pool, index);
}

struct ew_baseline *ew_pool_baseline(struct ew_pool *pool, uint32_t index)
{
    unsigned view = view_of(pool, index);
    return (struct ew_baseline *)(pool->views[view].baselines +
                                  (index - view_start(pool, view)) * baseline_bytes());
}

/* Under a limit on its address space, the program needs the room more. */
void ew_pool_map_all(struct ew_pool *pool)
{
    if (ew_sys_address_space_limit() != UINT64_MAX)
        return;
    for (unsigned view = 1; view_start(pool, view) < ew_extent_of(pool->header).capacity; view++)
        map_view(pool, view, -1);
}

void ew_pool_unmap(struct ew_pool *pool)
{
    for (unsigned view = 1; view < EW_MOST_VIEWS; view++) {
        size_t first = view_start(pool, view), end = view_start(pool, view + 1);
        size_t unneeded = bytes_before(pool, view);
        if (pool->views[view].file_start)
            ew_sys_unmap(pool->views[view].file_start + unneeded, pool_bytes(end) - unneeded);
        if (pool->views[view].baselines)
            ew_sys_unmap(pool->views[view].baselines, (end - first) * baseline_bytes());
    }
    ew_sys_unmap(pool->header, pool_bytes(pool->first_view_slabs));
    ew_sys_unmap(pool,
                 (size_t)((char *)(pool->thread_table + EW_THREAD_TABLE_CELLS) - (char *)pool));
}

/* One mapping, so that a small program touches a single page of it. */
static struct ew_pool *new_pool(void *first_view, uint32_t slab_count)
{
    size_t baselines = sizeof(struct ew_pool),
           discarded = baselines + slab_count * baseline_bytes();
    size_t table = discarded + baseline_bytes();
    char *memory =
        first_view ? ew_sys_map_private(table + EW_THREAD_TABLE_CELLS * sizeof(uint32_t)) : NULL;
    struct ew_pool *pool = (struct ew_pool *)memory;
    if (!pool)
        return NULL;
    pool->header = first_view;
    pool->first_view_slabs = slab_count;
    pool->views[0].file_start = first_view;
    pool->views[0].baselines = memory + baselines;
    pool->discarded = (uint64_t *)(memory + discarded);
    pool->thread_table = (_Atomic uint32_t *)(memory + table);
    return pool;
}

static uint32_t first_view_slabs(void)
{
    return slabs_in(128 << 10, slabs_in(16 << 20, 4, 64), usual_capacity());
}

static struct ew_pool_header new_header(void)
{
    return (struct ew_pool_header){.magic = EW_POOL_MAGIC,
                                   .version = EW_FORMAT_VERSION,
                                   .has_tags = true,
                                   .binary_id = ew_binary.id,
                                   .counter_count = ew_binary.counter_count,
                                   .identity = ew_sys_unique_number()};
}

struct ew_pool *ew_pool_in_memory(void)
{
    uint32_t slab_count = slabs_in(64 << 20, 4, usual_capacity());
    struct ew_pool *pool = new_pool(ew_sys_map_private(pool_bytes(slab_count)), slab_count);
    if (pool) {
        *pool->header = new_header();
        pool->header->extent = (union ew_pool_extent){.capacity = slab_count}.word;
    }
    return pool;
}

/* ---- Unloading and loading again */

void ew_pool_park(struct ew_pool *pool, const struct ew_claimant *claimant)
{
    pool->parked_claimant = *claimant;
    pool->parked_identity = pool->header->identity;
    if (claimant->process != claimant->run) /* `pid` is the parent's */
        return;
    pool->header->parked[pool->pid % EW_PARKING_PLACES].address = (uintptr_t)pool;
    pool->header->parked[pool->pid % EW_PARKING_PLACES].pid = pool->pid;
}

/* Another process may have had this id, so the address is believed only for what lies there. */
static struct ew_pool *unpark(const struct ew_pool_header *header, struct ew_file_facts file,
                              uint64_t pid)
{
    uint64_t identity = header->identity;
    uintptr_t address = header->parked[pid % EW_PARKING_PLACES].address;
    struct ew_pool *pool = (struct ew_pool *)address;
    if (header->parked[pid % EW_PARKING_PLACES].pid != pid || address % EW_SMALLEST_PAGE_BYTES ||
        !ew_sys_is_readable(address) || pool->parked_identity != identity ||
        !ew_is_same_file(pool->file, file))
        return NULL;
    return atomic_compare_exchange_strong(&pool->parked_identity, &identity, 0) ? pool : NULL;
}

/* ---- The file */

/* The file is larger before anybody is told so. */
static int enlarge(struct ew_pool_header *header, int fd, uint32_t capacity)
{
    int status = ew_sys_resize(fd, pool_bytes(capacity));
    union ew_pool_extent old = ew_extent_of(header), new;
    do {
        new = old;
        new.capacity = capacity;
    } while (status == 0 && !atomic_compare_exchange_weak(&header->extent, &old.word, new.word));
    return status;
}

static uint32_t wanted_capacity(union ew_pool_extent extent)
{
    uint32_t wanted = usual_capacity();
    while (wanted / 2 < extent.used && wanted < EW_MOST_SLABS)
        wanted = EW_MIN(2 * wanted, EW_MOST_SLABS);
    return wanted <= extent.capacity ? extent.capacity
                                     : EW_MAX(extent.capacity, within_file_size_limit(wanted));
}

static bool is_usable(const struct ew_pool_header *header, struct ew_file_facts file)
{
    union ew_pool_extent extent = ew_extent_of(header);
    return header->magic == EW_POOL_MAGIC && header->version == EW_FORMAT_VERSION &&
           header->binary_id == ew_binary.id && header->counter_count == ew_binary.counter_count &&
           header->has_tags && header->archive == 0 && extent.used <= extent.capacity &&
           pool_bytes(extent.capacity) <= file.size_bytes;
}

static int write_header(int fd, struct ew_pool_header *header)
{
    *header = new_header();
    ew_sys_forbid_copy_on_write(fd);
    int status = ew_sys_write(fd, header, sizeof *header);
    if (status != 0)
        ew_sys_resize(fd, 0);
    return status;
}

/* Starting programs share the lock as long as all that they do is to restore the usual size. */
static int map_locked_file(struct ew_pool_file *out, uint64_t number, enum ew_lock lock)
{
    int fd = out->fd, status = 0;
    struct ew_pool_header header = {0};
    if (ew_sys_read_at(fd, &header, sizeof header, 0) != 0)
        header.magic = 0;
    struct ew_file_facts file = ew_sys_facts_of(fd);
    bool is_new = file.size_bytes == 0, has_notes = ew_store_has_notes(number);
    if (file.links == 0 || !(is_new || is_usable(&header, file)))
        return TRY_NEXT;
    uint32_t capacity = wanted_capacity(ew_extent_of(&header));
    bool grows = capacity > ew_extent_of(&header).capacity;
    if (lock != EW_EXCLUSIVE && (is_new || !has_notes || (grows && capacity != usual_capacity())))
        return NEEDS_EXCLUSIVE_LOCK;
    if ((!has_notes && (status = ew_store_notes(number)) != 0) ||
        (is_new && (status = write_header(fd, &header)) != 0))
        return status;

    uint64_t pid = ew_link_facts.is_library ? ew_sys_pid() : 0;
    struct ew_pool *pool = pid ? unpark(&header, file, pid) : NULL;
    if (!pool)
        pool = new_pool(ew_sys_map_file(fd, pool_bytes(first_view_slabs())), first_view_slabs());
    if (!pool)
        return -ENOMEM;
    pool->is_file = true;
    pool->is_new = is_new;
    pool->number = number;
    pool->pid = pid;
    pool->file = file;
    if (grows)
        enlarge(pool->header, fd, capacity);
    out->pool = pool;
    return 0;
}

/* Not inlined, so that its path and that of the notes share a page of the stack. */
__attribute__((noinline)) static int open_numbered(uint64_t number)
{
    struct ew_text path;
    struct ew_file_facts ignored;
    ew_directory_path(&path, number, EW_POOL_SUFFIX);
    /* In a sticky directory, O_CREAT is refused for another user's file, even a writable one. */
    int fd = ew_sys_open_regular(path.data, O_RDWR, &ignored);
    if (fd == -ENOENT && (fd = ew_directory_make()) == 0)
        fd = ew_sys_open_regular(path.data, O_RDWR | O_CREAT, &ignored);
    bool only_this_name = (fd == -ELOOP || fd == -EACCES) && ew_sys_facts_at(path.data).mode != 0;
    return only_this_name ? -EEXIST : fd;
}

static int try_file(struct ew_pool_file *file, uint64_t number)
{
    int status = NEEDS_EXCLUSIVE_LOCK;
    for (enum ew_lock lock = EW_SHARED; status == NEEDS_EXCLUSIVE_LOCK; lock = EW_EXCLUSIVE)
        if ((status = ew_sys_lock(file->fd, lock, PATIENCE_MS)) == 0)
            status = map_locked_file(file, number, lock);
    return status == -EWOULDBLOCK ? TRY_NEXT : status;
}

int ew_pool_open(struct ew_pool_file *file)
{
    uint64_t first = 0;
    for (uint64_t tried = 0; tried < MOST_POOLS; tried++) {
        file->fd = open_numbered(first + tried);
        if (file->fd == -EEXIST)
            continue;
        if (file->fd < 0)
            return file->fd;
        int status = TRY_NEXT;
        /* Mappings on different machines do not agree, so there each kernel has pools of its own.
         */
        if (first == 0 && !ew_sys_is_local(file->fd))
            first = ew_sys_boot_number() | 1;
        else
            status = try_file(file, first + tried);
        if (status != 0)
            ew_pool_close(*file);
        if (status != TRY_NEXT)
            return status;
    }
    return -EMFILE;
}

bool ew_pool_reopen(struct ew_pool *pool, unsigned patience_ms, struct ew_pool_file *file)
{
    struct ew_text path;
    struct ew_file_facts found;
    ew_directory_path(&path, pool->number, EW_POOL_SUFFIX);
    *file = (struct ew_pool_file){
        pool, pool->is_file ? ew_sys_open_regular(path.data, O_RDWR, &found) : -ENOENT};
    if (file->fd < 0)
        return false;
    if (ew_is_same_file(found, pool->file) &&
        ew_sys_lock(file->fd, EW_EXCLUSIVE, patience_ms) == 0 && pool->header->archive == 0)
        return true;
    ew_pool_close(*file);
    return false;
}

/* On most file systems a mapping would keep the lock, as would a child that was forked meanwhile.
 */
void ew_pool_close(struct ew_pool_file file)
{
    ew_sys_lock(file.fd, EW_UNLOCKED, 0);
    ew_sys_close(file.fd);
}

bool ew_pool_grow(struct ew_pool *pool, uint32_t index)
{
    enum { GROWTH_PATIENCE_MS = 10 * PATIENCE_MS }; /* there is no other pool to turn to */
    struct ew_pool_file file;
    uint64_t signals = ew_sys_block_signals();
    bool grown = ew_pool_reopen(pool, GROWTH_PATIENCE_MS, &file);
    if (grown) {
        union ew_pool_extent extent = ew_extent_of(pool->header);
        if (index >= extent.capacity)
            enlarge(pool->header, file.fd, wanted_capacity(extent));
        grown = index < ew_extent_of(pool->header).capacity &&
                map_view(pool, view_of(pool, index), file.fd);
        ew_pool_close(file);
    }
    ew_sys_restore_signals(signals);
    return grown;
}

bool ew_pool_was_deleted(const struct ew_pool *pool)
{
    struct ew_text path;
    ew_directory_path(&path, pool->number, EW_POOL_SUFFIX);
    /* It may only have moved, or be out of reach. The kernel knows. */
    return !ew_is_same_file(ew_sys_facts_at(path.data), pool->file) &&
           ew_sys_maps_deleted_file(pool->header, pool_bytes(pool->first_view_slabs));
}
