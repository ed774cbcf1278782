/* Files and directories. Functions that can fail return -errno, and raise no signal as long as
 * signals are blocked. */
#ifndef EW_RUNTIME_LINUX_FILE_H
#define EW_RUNTIME_LINUX_FILE_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed if there is no such file. */
struct ew_file_facts {
    uint64_t device, inode, size_bytes, links;
    uint32_t mode;
};

/* The second does not follow a last link. */
struct ew_file_facts ew_sys_facts_of(int fd);
struct ew_file_facts ew_sys_facts_at(const char *path);

static inline bool ew_is_same_file(struct ew_file_facts a, struct ew_file_facts b)
{
    return a.mode != 0 && a.device == b.device && a.inode == b.inode;
}

/* Opens a regular file without following a link to it. For writing it must have just one name.
 * -ELOOP for any other file. */
int ew_sys_open_regular(const char *path, int flags, struct ew_file_facts *facts);
int ew_sys_close(int fd);

/* These transfer everything or fail. */
int ew_sys_read_at(int fd, void *data, size_t size_bytes, size_t offset);
int ew_sys_write(int fd, const void *data, size_t size_bytes);
int ew_sys_write_at(int fd, const void *data, size_t size_bytes, size_t offset);

int ew_sys_resize(int fd, size_t size_bytes);
/* Makes a range read as zeros and take no disk space, where the file system can. */
void ew_sys_punch_hole(int fd, size_t offset, size_t size_bytes);
/* Asks that an empty file be overwritten in place, so that space once reserved stays enough. */
void ew_sys_forbid_copy_on_write(int fd);
/* Whether only this kernel can have the file open, so that all mappings of it agree. */
bool ew_sys_is_local(int fd);

enum ew_lock { EW_UNLOCKED, EW_SHARED, EW_EXCLUSIVE };
/* Waits no longer than `patience_ms`, since the holder may be stopped; then -EWOULDBLOCK. */
int ew_sys_lock(int fd, enum ew_lock lock, unsigned patience_ms);

int ew_sys_rename(const char *from, const char *to);
void ew_sys_remove(const char *path);

/* Makes the directories above the last component of `path`. */
int ew_sys_make_parents(char *path);

/* Makes the directory `target`, and a link to it at `path`, which lies beside it. Does nothing if
 * `path` exists. `name` is the last component of `target`. */
void ew_sys_link_new_directory(const char *target, const char *name, const char *path);
bool ew_sys_exists(const char *path);

#endif
