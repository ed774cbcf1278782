#include "runtime/slab.h"

#include "base/hash.h"
#include "runtime/store.h"
#include "runtime/text.h"

#include <sys/uio.h>
#include <unistd.h>

/* Far more threads and processes than can run at once. */
enum { MOST_SLABS = 1 << 20 };

/* An outcome of trying one file, besides 0 and -errno. */
enum { TRY_NEXT = 1 };

/* Where the search starts. Going on from the last claim keeps a thousand threads from each
 * trying every other's file. */
static unsigned first_to_try;

static size_t counter_bytes(void)
{
    return ew_binary.counter_count * sizeof(uint64_t);
}

static void drop_baseline(uint64_t *baseline)
{
    if (baseline)
        EW_SYS(SYS_munmap, baseline, ew_binary.slab_bytes);
}

static int prepare_file(int fd, unsigned index)
{
    int status = ew_store_notes(index);
    if (status == 0)
        status = ew_sys_preallocate(fd, ew_binary.slab_bytes);
    if (status != 0)
        EW_SYS(SYS_ftruncate, fd, 0);
    return status;
}

/* The magic number goes last: until then readers take the file for empty. */
static void write_header(struct ew_slab_header *header, unsigned index)
{
    uint64_t unique[] = {ew_sys_now_ns(), (uint64_t)EW_SYS(SYS_getpid), index, (uintptr_t)header};
    header->version = EW_FORMAT_VERSION;
    header->binary_id = ew_binary.id;
    header->nonce = ew_hash(unique, sizeof unique, 0);
    __atomic_store_n(&header->magic, EW_SLAB_MAGIC, __ATOMIC_RELEASE);
}

/* A mapping that an earlier load of this library left in this very process, or NULL. */
static struct ew_slab_header *find_stranded(const struct ew_slab_header *header)
{
    long pid = EW_SYS(SYS_getpid);
    struct ew_slab_header there = {0};
    struct iovec local = {&there, sizeof there};
    struct iovec remote = {(void *)header->stranded_address, sizeof there};
    if (header->stranded_pid != (uint64_t)pid ||
        EW_SYS(SYS_process_vm_readv, pid, &local, 1, &remote, 1) != sizeof there)
        return NULL;
    return there.nonce == header->nonce ? remote.iov_base : NULL;
}

static int claim_open_file(struct ew_slab *slab, int fd, unsigned index)
{
    int locked = (int)EW_SYS(SYS_flock, fd, LOCK_EX | LOCK_NB);
    bool may_adopt = ew_link_facts.is_library && !ew_binary.finished && !slab->header;
    if (locked != 0 && (locked != -EWOULDBLOCK || !may_adopt))
        return locked == -EWOULDBLOCK ? TRY_NEXT : locked;

    struct ew_slab_header header = {0}, *mapped = NULL;
    long file_bytes = EW_SYS(SYS_lseek, fd, 0, SEEK_END);
    EW_SYS(SYS_pread64, fd, &header, sizeof header, 0);
    if (locked != 0 && !(mapped = find_stranded(&header)))
        return TRY_NEXT;
    bool is_new = header.magic == 0 && (size_t)file_bytes <= ew_binary.slab_bytes;
    ew_binary.fold_wanted |= header.sealed;
    if (header.sealed || (!is_new && !ew_slab_is_ours(&header, (size_t)file_bytes)))
        return TRY_NEXT;

    uint64_t *baseline = NULL;
    int status;
    if (is_new) {
        EW_SYS(SYS_lseek, fd, 0, SEEK_SET);
        status = prepare_file(fd, index);
    } else {
        baseline = ew_sys_map_private(NULL, ew_binary.slab_bytes);
        status = baseline ? ew_sys_read_at(fd, baseline, counter_bytes(), sizeof header) : -ENOMEM;
    }
    if (status == 0 && !mapped) {
        long address = EW_SYS(SYS_mmap, slab->header, ew_binary.slab_bytes, PROT_READ | PROT_WRITE,
                              MAP_SHARED | (slab->header ? MAP_FIXED : 0), fd);
        status = address < 0 ? (int)address : 0;
        mapped = (struct ew_slab_header *)address;
    }
    if (status != 0) {
        drop_baseline(baseline);
        return status;
    }
    if (is_new)
        write_header(mapped, index);
    if (header.stranded_pid)
        mapped->stranded_pid = 0;
    drop_baseline(slab->baseline);
    *slab = (struct ew_slab){.header = mapped, .index = index, .baseline = baseline};
    return 0;
}

static int claim_index(struct ew_slab *slab, unsigned index)
{
    struct stat file;
    char *path = ew_binary_path(index, EW_SLAB_SUFFIX);
    int fd = ew_sys_open_regular(path, O_RDWR | O_CREAT, &file);
    if (fd == -ENOENT && (fd = ew_sys_make_parents(path)) == 0)
        fd = ew_sys_open_regular(path, O_RDWR | O_CREAT, &file);
    if (fd == -ELOOP || fd == -EACCES) { /* perhaps only this name is no good */
        bool taken = EW_SYS(SYS_newfstatat, AT_FDCWD, path, &file, AT_SYMLINK_NOFOLLOW) == 0;
        return taken ? TRY_NEXT : fd;
    }
    if (fd < 0)
        return fd;
    int status = claim_open_file(slab, fd, index);
    EW_SYS(SYS_close, fd);
    return status;
}

int ew_slab_claim(struct ew_slab *slab)
{
    /* A replacement looks from the start, where the slabs that it gave up before are. */
    bool replacing = slab->header != NULL;
    for (unsigned index = replacing ? 0 : first_to_try; index < MOST_SLABS; index++) {
        int status = claim_index(slab, index);
        if (status == 0 && !replacing)
            first_to_try = index + 1;
        if (status != TRY_NEXT)
            return status;
    }
    return -EMFILE;
}

void ew_slab_make_private(struct ew_slab *slab)
{
    drop_baseline(slab->baseline);
    *slab = (struct ew_slab){.header = ew_sys_map_private(slab->header, ew_binary.slab_bytes),
                             .index = EW_NO_INDEX};
}

void ew_slab_unmap(struct ew_slab *slab)
{
    drop_baseline(slab->baseline);
    EW_SYS(SYS_munmap, slab->header, ew_binary.slab_bytes);
}

void ew_slab_strand(struct ew_slab *slab)
{
    drop_baseline(slab->baseline);
    slab->baseline = NULL;
    slab->header->stranded_address = (uintptr_t)slab->header;
    slab->header->stranded_pid = (uint64_t)EW_SYS(SYS_getpid);
}

static void restore(const struct ew_slab *slab)
{
    uint64_t *counters = ew_slab_counters(slab);
    for (size_t i = 0; i < ew_binary.counter_count; i++) {
        uint64_t wanted = slab->baseline ? slab->baseline[i] : 0;
        if (counters[i] != wanted)
            counters[i] = wanted;
    }
}

void ew_slab_reset(struct ew_slab *slab, bool in_use)
{
    /* Another thread's increment could undo ours. So move that thread to another slab
     * first, and keep hold of this one through a second mapping. */
    long twin = in_use && slab->index != EW_NO_INDEX
                    ? EW_SYS(SYS_mremap, slab->header, 0, ew_binary.slab_bytes, MREMAP_MAYMOVE)
                    : -1;
    if (twin < 0) {
        restore(slab);
        return;
    }
    struct ew_slab old = {.header = (struct ew_slab_header *)twin, .baseline = slab->baseline};
    slab->baseline = NULL;
    bool moved = ew_slab_claim(slab) == 0;
    restore(&old);
    if (!moved) {
        slab->baseline = old.baseline;
        old.baseline = NULL;
    }
    ew_slab_unmap(&old);
}

bool ew_slab_was_deleted(const struct ew_slab *slab)
{
    if (slab->index == EW_NO_INDEX ||
        EW_SYS(SYS_faccessat, AT_FDCWD, ew_binary_path(slab->index, EW_SLAB_SUFFIX), F_OK) !=
            -ENOENT)
        return false;
    /* It may only have moved, or the program may have changed its root. The kernel knows. */
    static struct ew_text text;
    static const char deleted[] = " (deleted)";
    const size_t page_mask = 4095;
    ew_text_cut(&text, 0);
    ew_text_add(&text, "/proc/self/map_files/");
    ew_text_add_number(&text, (uintptr_t)slab->header, 16, 1);
    ew_text_add(&text, "-");
    ew_text_add_number(
        &text, ((uintptr_t)slab->header + ew_binary.slab_bytes + page_mask) & ~page_mask, 16, 1);
    long length = EW_SYS(SYS_readlinkat, AT_FDCWD, text.data, text.data, sizeof text.data - 1);
    return length >= (long)sizeof deleted &&
           ew_text_after(text.data + length - (sizeof deleted - 1), deleted);
}
