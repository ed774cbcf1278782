#include "base/os/path.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool ew_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ew_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && memcmp(text + length - tail, suffix, tail) == 0;
}

const char *ew_path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *ew_path_directory(struct ew_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ew_copy(arena, ".", 1);
    return ew_copy(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

char *ew_path_below(struct ew_arena *arena, const char *directory, const char *name)
{
    char *path = EW_NEW(arena, char, strlen(directory) + strlen(name) + 2);
    stpcpy(stpcpy(stpcpy(path, directory), "/"), name);
    return path;
}

char *ew_path_join(struct ew_arena *arena, const char *directory, const char *name)
{
    bool alone = name[0] == '/' || directory[0] == '\0';
    const char *in = alone ? name : ew_path_below(arena, directory, name);
    char *path = EW_NEW(arena, char, strlen(in) + 2);
    bool absolute = in[0] == '/';
    char *start = path + absolute, *end = start;
    path[0] = '/';
    for (unsigned removable = 0; *in; in += strspn(in, "/")) {
        size_t length = strcspn(in, "/");
        bool up = length == 2 && in[0] == '.' && in[1] == '.';
        if (up && removable > 0) {
            removable--;
            char *slash = memrchr(start, '/', (size_t)(end - start));
            end = slash ? slash : start;
        } else if (length > 0 && !(length == 1 && in[0] == '.') && !(up && absolute)) {
            removable += !up;
            if (end > start)
                *end++ = '/';
            end = mempcpy(end, in, length);
        }
        in += length;
    }
    if (end == path)
        *end++ = '.';
    *end = '\0';
    return path;
}

char *ew_path_real(struct ew_arena *arena, const char *path)
{
    char buffer[PATH_MAX];
    if (realpath(path, buffer))
        return ew_copy(arena, buffer, strlen(buffer));
    return ew_path_join(arena, getcwd(buffer, sizeof buffer) ? buffer : "", path);
}

const char *ew_path_within(const char *directory, const char *path)
{
    size_t length = strlen(directory) - ew_ends_with(directory, "/");
    return strncmp(directory, path, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

unsigned ew_path_shared_tail(const char *a, const char *b)
{
    size_t i = strlen(a), j = strlen(b);
    unsigned shared = 0;
    while (i > 0 && j > 0 && a[i - 1] == b[j - 1]) {
        i--;
        j--;
        shared += (i == 0 || a[i - 1] == '/') && (j == 0 || b[j - 1] == '/');
    }
    return shared;
}

bool ew_path_has_tail(const char *path, const char *tail)
{
    return ew_path_shared_tail(path, tail) == ew_path_shared_tail(tail, tail);
}

const char *ew_path_after_parents(const char *path)
{
    while (ew_starts_with(path, "../"))
        path += strlen("../");
    return path;
}

int ew_path_compare_by_base(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(ew_path_base(a), ew_path_base(b));
    return order ? order : strcmp(a, b);
}

bool ew_is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool ew_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

uint64_t ew_modified_ns(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec
               : 0;
}

static bool is_version_control(const char *name)
{
    return strcmp(name, ".git") == 0 || strcmp(name, ".hg") == 0 || strcmp(name, ".svn") == 0;
}

/* To save system calls, readlink is tried only on names that look like a clang profile's. */
static bool is_link_to_profiles(const FTSENT *entry)
{
    char target[sizeof EW_LINKED_PREFIX - 1];
    return entry->fts_level > 0 && strstr(entry->fts_name, ".prof") &&
           readlink(entry->fts_path, target, sizeof target) == sizeof target &&
           memcmp(target, EW_LINKED_PREFIX, sizeof target) == 0;
}

int ew_path_walk(struct ew_arena *arena, const char *root, ew_name_filter *wanted,
                 const void *context, ew_strings *found, struct ew_error *error)
{
    char *roots[] = {(char *)root, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (!walk)
        return ew_fail(error, "%s: cannot list: %s", root, strerror(errno));
    size_t first = found->count;
    int status = 0;
    for (FTSENT *entry; status == 0 && (entry = fts_read(walk));) {
        int kind = entry->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            /* A running program may remove a file while we look. */
            if (entry->fts_level > 0 && entry->fts_errno == EACCES)
                ew_warn("%s: cannot list, so it is left out: %s", entry->fts_path,
                        strerror(EACCES));
            else if (entry->fts_level == 0 || entry->fts_errno != ENOENT)
                status = ew_fail(error, "%s: cannot list: %s", entry->fts_path,
                                 strerror(entry->fts_errno));
        } else if (kind == FTS_D && entry->fts_level > 0 &&
                   (is_version_control(entry->fts_name) ||
                    ew_starts_with(entry->fts_name, EW_LINKED_PREFIX))) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (kind != FTS_D && kind != FTS_DP && is_link_to_profiles(entry)) {
            status = ew_path_walk(arena, entry->fts_path, wanted, context, found, error);
        } else if (kind != FTS_D && kind != FTS_DP &&
                   (!wanted || wanted(entry->fts_name, context))) {
            EW_PUSH(arena, *found, ew_copy(arena, entry->fts_path, entry->fts_pathlen));
        }
    }
    fts_close(walk);
    if (found->count > first)
        ew_sort((void *)(found->at + first), found->count - first, sizeof *found->at,
                ew_compare_strings);
    return status;
}
