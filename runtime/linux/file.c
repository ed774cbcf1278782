#include "runtime/linux/file.h"

#include "runtime/linux/syscall.h"

#include <linux/magic.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <time.h>

static struct ew_file_facts facts_from(const struct stat *status)
{
    return (struct ew_file_facts){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                                  status->st_nlink, status->st_mode};
}

struct ew_file_facts ew_sys_facts_of(int fd)
{
    struct stat status = {0};
    EW_SYS(SYS_fstat, fd, &status);
    return facts_from(&status);
}

struct ew_file_facts ew_sys_facts_at(const char *path)
{
    struct stat status = {0};
    EW_SYS(SYS_newfstatat, AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW);
    return facts_from(&status);
}

int ew_sys_open_regular(const char *path, int flags, struct ew_file_facts *facts)
{
    int fd = (int)EW_SYS(SYS_openat, AT_FDCWD, path,
                         flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (fd < 0)
        return fd == -EISDIR || fd == -ENXIO ? -ELOOP : fd;
    *facts = ew_sys_facts_of(fd);
    if (S_ISREG(facts->mode) && (facts->links <= 1 || (flags & O_ACCMODE) == O_RDONLY))
        return fd;
    ew_sys_close(fd);
    return -ELOOP;
}

int ew_sys_close(int fd)
{
    return (int)EW_SYS(SYS_close, fd);
}

int ew_sys_read_at(int fd, void *data, size_t size_bytes, size_t offset)
{
    for (size_t done = 0; done < size_bytes;) {
        long got = EW_SYS(SYS_pread64, fd, (char *)data + done, size_bytes - done, offset + done);
        if (got <= 0)
            return got < 0 ? (int)got : -EIO;
        done += (size_t)got;
    }
    return 0;
}

/* A failed write can raise a signal as well, and the program must not get it. */
static int discard_signal(long error)
{
    uint64_t raised = error == -EFBIG   ? 1U << (SIGXFSZ - 1)
                      : error == -EPIPE ? 1U << (SIGPIPE - 1)
                                        : 0;
    if (raised)
        EW_SYS(SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, sizeof raised);
    return (int)error;
}

/* SYS_write takes no notice of the offset. */
static int write_by(long call, int fd, const void *data, size_t size_bytes, size_t offset)
{
    for (size_t done = 0; done < size_bytes;) {
        long put = EW_SYS(call, fd, (const char *)data + done, size_bytes - done, offset + done);
        if (put <= 0)
            return put < 0 ? discard_signal(put) : -EIO;
        done += (size_t)put;
    }
    return 0;
}

int ew_sys_write(int fd, const void *data, size_t size_bytes)
{
    return write_by(SYS_write, fd, data, size_bytes, 0);
}

int ew_sys_write_at(int fd, const void *data, size_t size_bytes, size_t offset)
{
    return write_by(SYS_pwrite64, fd, data, size_bytes, offset);
}

int ew_sys_resize(int fd, size_t size_bytes)
{
    return discard_signal(EW_SYS(SYS_ftruncate, fd, size_bytes));
}

void ew_sys_punch_hole(int fd, size_t offset, size_t size_bytes)
{
    EW_SYS(SYS_fallocate, fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size_bytes);
}

static uint32_t file_system_of(int fd)
{
    struct statfs status = {0};
    EW_SYS(SYS_fstatfs, fd, &status);
    return (uint32_t)status.f_type;
}

void ew_sys_forbid_copy_on_write(int fd)
{
    enum { NO_COPY_ON_WRITE = 0x00800000 }; /* FS_NOCOW_FL; its header clashes with glibc's */
    if (file_system_of(fd) == BTRFS_SUPER_MAGIC)
        EW_SYS(SYS_ioctl, fd, _IOW('f', 2, long), &(long){NO_COPY_ON_WRITE});
}

bool ew_sys_is_local(int fd)
{
    enum { ZFS_MAGIC = 0x2fc12fc1 };
    uint32_t type = file_system_of(fd);
    return type == EXT4_SUPER_MAGIC || type == OVERLAYFS_SUPER_MAGIC || type == TMPFS_MAGIC ||
           type == XFS_SUPER_MAGIC || type == BTRFS_SUPER_MAGIC || type == F2FS_SUPER_MAGIC ||
           type == ZFS_MAGIC || type == RAMFS_MAGIC;
}

int ew_sys_lock(int fd, enum ew_lock lock, unsigned patience_ms)
{
    static const int operations[] = {
        [EW_UNLOCKED] = LOCK_UN, [EW_SHARED] = LOCK_SH, [EW_EXCLUSIVE] = LOCK_EX};
    for (;; patience_ms--) {
        int status = (int)EW_SYS(SYS_flock, fd, operations[lock] | LOCK_NB);
        if (status != -EWOULDBLOCK || patience_ms == 0)
            return status;
        EW_SYS(SYS_nanosleep, &(struct timespec){.tv_nsec = 1000000});
    }
}

int ew_sys_rename(const char *from, const char *to)
{
    return (int)EW_SYS(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}

void ew_sys_remove(const char *path)
{
    EW_SYS(SYS_unlinkat, AT_FDCWD, path);
}

int ew_sys_make_parents(char *path)
{
    long status = 0;
    for (char *at = path + 1; *at; at++) {
        if (*at != '/')
            continue;
        *at = '\0';
        long made = EW_SYS(SYS_mkdirat, AT_FDCWD, path, 0777);
        *at = '/';
        /* Once one level has failed, those below it say only that it is missing. */
        if (made != -ENOENT || status == 0)
            status = made == -EEXIST ? 0 : made;
    }
    return (int)status;
}

void ew_sys_link_new_directory(const char *target, const char *name, const char *path)
{
    if (EW_SYS(SYS_mkdirat, AT_FDCWD, target, 0777) == 0 &&
        EW_SYS(SYS_symlinkat, name, AT_FDCWD, path) != 0) /* another process was quicker */
        EW_SYS(SYS_unlinkat, AT_FDCWD, target, AT_REMOVEDIR);
}

bool ew_sys_exists(const char *path)
{
    return EW_SYS(SYS_faccessat, AT_FDCWD, path, 0) == 0;
}
