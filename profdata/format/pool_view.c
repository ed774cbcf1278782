#include "profdata/format/pool_view.h"

#include "base/hash.h"
#include "profdata/format/frame.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int check_header(int fd, const struct ew_pool_header *header, const char *path,
                        struct ew_error *error)
{
    /* The file grows before the header is updated, so read its size after the header. */
    struct stat file = {0};
    fstat(fd, &file);
    union ew_pool_extent extent = ew_extent_of(header);
    if (header->magic != EW_POOL_MAGIC)
        return ew_fail_damaged(error, path, "wrong magic number");
    if (ew_check_version(header->version, path, error) != 0)
        return -1;
    if (header->counter_count > UINT32_MAX || extent.used > extent.capacity ||
        (size_t)file.st_size < ew_pool_offset(header, extent.capacity))
        return ew_fail_damaged(error, path, "it is cut short");
    if (file.st_nlink == 0)
        return ew_fail(error, "%s: was archived or reset just now; run the command again", path);
    return 0;
}

int ew_pool_view_open(struct ew_pool_view *view, const char *path, enum ew_pool_access access,
                      struct ew_error *error)
{
    static const int locks[] = {[EW_POOL_READ] = LOCK_SH,
                                [EW_POOL_CHANGE] = LOCK_EX,
                                [EW_POOL_CHANGE_UNLESS_BUSY] = LOCK_EX | LOCK_NB};
    bool changes = access != EW_POOL_READ;
    *view = (struct ew_pool_view){
        .fd = open(path, (changes ? O_RDWR | O_NOFOLLOW : O_RDONLY) | O_CLOEXEC | O_NONBLOCK)};
    struct ew_pool_header header = {0};
    ssize_t size = view->fd < 0 || (flock(view->fd, locks[access]) != 0 && changes)
                       ? -1
                       : pread(view->fd, &header, sizeof header, 0);
    if (size == 0)
        return 0;
    if (size > 0 && check_header(view->fd, &header, path, error) != 0)
        return -1;
    view->slab_count = ew_extent_of(&header).used;
    void *mapping = size < 0
                        ? MAP_FAILED
                        : mmap(NULL, ew_pool_offset(&header, view->slab_count),
                               PROT_READ | (changes ? PROT_WRITE : 0), MAP_SHARED, view->fd, 0);
    if (mapping == MAP_FAILED)
        return ew_fail(error, "%s: cannot %s: %s", path, changes ? "write" : "read",
                       strerror(errno));
    view->header = mapping;
    return 0;
}

void ew_pool_view_close(struct ew_pool_view *view)
{
    if (view->header)
        munmap(view->header, ew_pool_offset(view->header, view->slab_count));
    if (view->fd >= 0)
        close(view->fd);
    *view = (struct ew_pool_view){.fd = -1};
}

bool ew_pool_view_is_busy(const struct ew_pool_view *view)
{
    if (!view->header)
        return false;
    union ew_pool_extent extent = ew_extent_of(view->header);
    bool busy = extent.used != view->slab_count || ew_has_open_claims(view->header, extent);
    for (uint32_t i = 0; i < view->slab_count && !busy; i++)
        busy = ew_is_live(ew_pool_slab(view->header, i)->owner);
    return busy;
}

bool ew_pool_view_has_tags(const struct ew_pool_view *view)
{
    for (uint32_t i = 0; view->header && view->header->has_tags && i < view->slab_count; i++)
        if (ew_pool_slab(view->header, i)->has_tag)
            return true;
    return false;
}

uint64_t ew_pool_view_hash(const struct ew_pool_view *view, uint64_t seed)
{
    const struct ew_pool_header *header = view->header;
    if (!header)
        return seed;
    uint64_t hash = seed + ew_pool_losses(header);
    for (uint32_t i = 0; i < view->slab_count; i++) {
        const struct ew_slab *slab = ew_pool_slab(header, i);
        hash = ew_hash(slab + 1, ew_slab_words(slab, header->counter_count) * sizeof(uint64_t),
                       hash + slab->runs + slab->fold);
    }
    return hash;
}
