#include "runtime/fold.h"

#include "base/bytes.h"
#include "profdata/samples.h"
#include "runtime/slab.h"
#include "runtime/store.h"
#include "runtime/text.h"

#include <dirent.h>

enum { MOST_FOLDED = 1 << 20, BUFFER_BYTES = 32 << 10 };

struct fold {
    struct ew_scratch scratch;
    struct ew_dump dump; /* as found, but for `runs` */
    uint64_t *counters, *buffer;
    /* The slabs that the new dump holds. */
    uint64_t *nonces;
    unsigned *indexes;
    size_t taken;
};

static int set_sealed(int fd, uint16_t sealed)
{
    long put =
        EW_SYS(SYS_pwrite64, fd, &sealed, sizeof sealed, offsetof(struct ew_slab_header, sealed));
    return put == sizeof sealed ? 0 : -EIO;
}

static int add_counters(struct fold *fold, int fd)
{
    const size_t step = BUFFER_BYTES / sizeof(uint64_t);
    for (size_t first = 0; first < ew_binary.counter_count; first += step) {
        size_t count = EW_MIN(step, ew_binary.counter_count - first);
        int status = ew_sys_read_at(fd, fold->buffer, count * sizeof(uint64_t),
                                    sizeof(struct ew_slab_header) + first * sizeof(uint64_t));
        if (status != 0)
            return status;
        for (size_t i = first; i < first + count; i++) {
            uint64_t value = fold->buffer[i - first];
            if (ew_is_slot(i, value))
                ew_group_add(fold->counters + i - i % EW_GROUP_COUNTERS, ew_slot_value(value),
                             ew_slot_samples(value));
            else if (value && ew_is_count(value))
                fold->counters[i] = ew_add_saturating(fold->counters[i], value);
        }
    }
    return 0;
}

static int take_open_slab(struct fold *fold, int fd, size_t file_bytes, unsigned index)
{
    bool idle = EW_SYS(SYS_flock, fd, LOCK_EX | LOCK_NB) == 0;
    struct ew_slab_header header = {0};
    int status = file_bytes < sizeof header ? 0 : ew_sys_read_at(fd, &header, sizeof header, 0);
    if (status != 0 || !ew_slab_is_ours(&header, file_bytes) || !(idle || header.sealed))
        return status;
    if (fold->taken == MOST_FOLDED)
        return -ENOMEM;
    fold->nonces[fold->taken] = header.nonce;
    fold->indexes[fold->taken++] = index;
    if (ew_dump_absorbed(&fold->dump, header.nonce))
        return 0;
    fold->dump.runs += header.runs;
    status = set_sealed(fd, 1);
    return status != 0 ? status : add_counters(fold, fd);
}

/* A slab that cannot be opened stops the fold: the old dump may list it. */
static int take_slab(struct fold *fold, unsigned index)
{
    struct stat file;
    int fd = ew_sys_open_regular(ew_binary_path(index, EW_SLAB_SUFFIX), O_RDWR, &file);
    if (fd < 0)
        return fd == -ENOENT ? 0 : fd;
    int status = take_open_slab(fold, fd, (size_t)file.st_size, index);
    EW_SYS(SYS_close, fd);
    return status;
}

/* N, if `name` is ID.N.ewslab for this binary. */
static unsigned slab_index(const char *name)
{
    const char *stem = ew_binary_path(EW_NO_INDEX, ".");
    const char *at = ew_text_after(name, ew_text_after(stem, ew_binary_directory()) + 1);
    if (!at || *at < '0' || *at > '9' || (at[0] == '0' && at[1] != '.'))
        return EW_NO_INDEX;
    unsigned index = 0;
    for (; *at >= '0' && *at <= '9' && index < MOST_FOLDED; at++)
        index = 10 * index + (unsigned)(*at - '0');
    at = ew_text_after(at, EW_SLAB_SUFFIX);
    return at && !*at ? index : EW_NO_INDEX;
}

static int take_idle_slabs(struct fold *fold)
{
    char *entries = ew_scratch_alloc(&fold->scratch, BUFFER_BYTES);
    if (!entries)
        return -ENOMEM;
    int fd = (int)EW_SYS(SYS_openat, AT_FDCWD, ew_binary_directory(), O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return fd;
    long size = 0;
    int status = 0;
    while (status == 0 && (size = EW_SYS(SYS_getdents64, fd, entries, BUFFER_BYTES)) > 0) {
        for (long at = 0; status == 0 && at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            at += entry->d_reclen;
            unsigned index = slab_index(entry->d_name);
            if (index != EW_NO_INDEX && entry->d_type != DT_LNK)
                status = take_slab(fold, index);
        }
    }
    EW_SYS(SYS_close, fd);
    return status != 0 ? status : (int)size;
}

static int write_new_dump(struct fold *fold)
{
    uint8_t *plain =
        ew_scratch_alloc(&fold->scratch, ew_dump_most_bytes(ew_binary.counter_count, fold->taken));
    if (!plain)
        return -ENOMEM;
    struct ew_dump dump = fold->dump;
    dump.absorbed_count = fold->taken;
    return ew_store_write_dump(&fold->scratch, plain,
                               ew_dump_encode(plain, &dump, fold->nonces, fold->counters));
}

/* After a failure, lets later runs reuse the slabs instead of making more. */
static void unseal(const struct fold *fold)
{
    for (size_t i = 0; i < fold->taken; i++) {
        struct stat file;
        if (ew_dump_absorbed(&fold->dump, fold->nonces[i]))
            continue;
        int fd =
            ew_sys_open_regular(ew_binary_path(fold->indexes[i], EW_SLAB_SUFFIX), O_RDWR, &file);
        if (fd >= 0) {
            set_sealed(fd, 0);
            EW_SYS(SYS_close, fd);
        }
    }
}

static void fold_under_lock(struct fold *fold)
{
    fold->counters = ew_scratch_alloc(&fold->scratch, ew_binary.slab_bytes);
    fold->buffer = ew_scratch_alloc(&fold->scratch, BUFFER_BYTES);
    fold->nonces = ew_scratch_alloc(&fold->scratch, MOST_FOLDED * sizeof *fold->nonces);
    fold->indexes = ew_scratch_alloc(&fold->scratch, MOST_FOLDED * sizeof *fold->indexes);
    if (!fold->counters || !fold->buffer || !fold->nonces || !fold->indexes ||
        ew_store_read_dump(&fold->scratch, &fold->dump) != 0 ||
        !ew_dump_unpack(&fold->dump, fold->counters))
        return;
    if (take_idle_slabs(fold) != 0 || (fold->taken > 0 && write_new_dump(fold) != 0)) {
        unseal(fold);
        return;
    }
    for (size_t i = 0; i < fold->taken; i++)
        EW_SYS(SYS_unlinkat, AT_FDCWD, ew_binary_path(fold->indexes[i], EW_SLAB_SUFFIX));
}

void ew_fold(void)
{
    struct stat file;
    int notes = ew_sys_open_regular(ew_binary_path(EW_NO_INDEX, EW_NOTES_SUFFIX), O_RDONLY, &file);
    if (notes < 0)
        return;
    if (EW_SYS(SYS_flock, notes, LOCK_EX | LOCK_NB) == 0) {
        struct fold fold = {0};
        fold_under_lock(&fold);
        ew_scratch_free(&fold.scratch);
        EW_SYS(SYS_flock, notes, LOCK_UN); /* a child forked meanwhile shares the descriptor */
    }
    EW_SYS(SYS_close, notes);
}
