#include "base/os/file.h"

#include "base/hash.h"
#include "base/os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fails with errno's text, closing `fd` and keeping errno. */
static int fail_reading(int fd, const char *path, struct ew_error *error)
{
    int cause = errno;
    if (fd >= 0)
        close(fd);
    ew_error_set(error, "%s: cannot read: %s", path, strerror(cause));
    errno = cause;
    return -1;
}

bool ew_file_read_all(struct ew_arena *arena, int fd, size_t size_hint, struct ew_bytes *out)
{
    struct ew_writer data = {.arena = arena};
    EW_RESERVE(arena, data, size_hint + 2);
    ew_expect_writes(data.at, size_hint);
    for (;;) {
        EW_RESERVE(arena, data, 2);
        ssize_t got = read(fd, data.at + data.count, data.capacity - data.count - 1);
        *out = ew_written(&data);
        if (got == 0 || (got < 0 && errno != EINTR))
            return got == 0;
        data.count += got < 0 ? 0 : (size_t)got;
    }
}

int ew_file_read(struct ew_arena *arena, const char *path, struct ew_bytes *out,
                 struct ew_error *error)
{
    struct stat status;
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0 ||
        !ew_file_read_all(arena, fd, (size_t)status.st_size, out))
        return fail_reading(fd, path, error);
    close(fd);
    return 0;
}

struct ew_bytes ew_file_read_if_regular(struct ew_arena *arena, const char *path)
{
    struct ew_bytes content;
    struct ew_error ignored;
    return ew_is_regular_file(path) && ew_file_read(arena, path, &content, &ignored) == 0
               ? content
               : (struct ew_bytes){0};
}

uint64_t ew_content_hash(struct ew_bytes content)
{
    return content.data ? ew_hash(content.data, content.size, 0) : 0;
}

struct ew_hashed_file ew_file_read_and_hash(struct ew_arena *arena, const char *path)
{
    struct ew_bytes content = ew_file_read_if_regular(arena, path);
    return (struct ew_hashed_file){content, ew_content_hash(content)};
}

int ew_file_map(const char *path, struct ew_bytes *out, struct ew_error *error)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail_reading(fd, path, error);
    if (!S_ISREG(status.st_mode)) {
        close(fd);
        errno = EINVAL;
        return ew_fail(error, "%s: cannot read: not a regular file", path);
    }
    *out = (struct ew_bytes){NULL, (size_t)status.st_size};
    if (out->size)
        out->data = mmap(NULL, out->size, PROT_READ, MAP_SHARED, fd, 0);
    if (out->data == MAP_FAILED)
        return fail_reading(fd, path, error);
    close(fd);
    return 0;
}

void ew_file_unmap(struct ew_bytes bytes)
{
    if (bytes.size)
        munmap((void *)bytes.data, bytes.size);
}

int ew_file_view(struct ew_arena *arena, const char *path, struct ew_bytes *out,
                 struct ew_bytes *mapping, struct ew_error *error)
{
    *mapping = (struct ew_bytes){0};
    if (!ew_is_regular_file(path))
        return ew_file_read(arena, path, out, error);
    if (ew_file_map(path, out, error) != 0)
        return -1;
    *mapping = *out;
    return 0;
}

struct ew_bytes ew_file_glance(struct ew_arena *arena, const char *path, struct ew_bytes *mapping)
{
    enum { LEAST_MAPPED_BYTES = 512 << 10 }; /* a smaller one is copied sooner than mapped */
    struct stat status;
    struct ew_error ignored;
    struct ew_bytes content;
    *mapping = (struct ew_bytes){0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return *mapping;
    if (status.st_size >= LEAST_MAPPED_BYTES && ew_file_map(path, &content, &ignored) == 0)
        return *mapping = content;
    return ew_file_read(arena, path, &content, &ignored) == 0 ? content : *mapping;
}

static int fail_writing(struct ew_output *output, struct ew_error *error)
{
    ew_error_set(error, "%s: cannot write: %s", output->path, strerror(errno));
    ew_output_discard(output);
    return -1;
}

int ew_output_open(struct ew_output *output, const char *path, struct ew_error *error)
{
    *output = (struct ew_output){.stream = stdout, .path = "standard output", .is_borrowed = true};
    if (!path || strcmp(path, "-") == 0)
        return 0;
    *output = (struct ew_output){.path = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        output->stream = fopen(path, "we");
        return output->stream ? 0 : fail_writing(output, error);
    }
    /* If the path is a symbolic link, replace its target and keep the link. */
    output->destination = exists ? realpath(path, NULL) : strdup(path);
    char *temporary;
    if (!output->destination ||
        asprintf(&temporary, "%s.%d.tmp", output->destination, gettid()) < 0)
        return fail_writing(output, error);
    output->temporary = temporary;
    output->stream = fopen(temporary, "wxe");
    if (!output->stream && errno == EEXIST && unlink(temporary) == 0)
        output->stream = fopen(temporary, "wxe");
    if (!output->stream || (exists && fchmod(fileno(output->stream), status.st_mode & 0777) != 0))
        return fail_writing(output, error);
    return 0;
}

int ew_output_commit(struct ew_output *output, struct ew_error *error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_writing(output, error);
    FILE *stream = output->stream;
    output->stream = NULL;
    if (!output->is_borrowed && fclose(stream) != 0)
        return fail_writing(output, error);
    if (output->temporary && rename(output->temporary, output->destination) != 0)
        return fail_writing(output, error);
    free(output->temporary);
    free(output->destination);
    return 0;
}

void ew_output_discard(struct ew_output *output)
{
    if (output->stream && !output->is_borrowed)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->destination);
}

int ew_file_write(const char *path, struct ew_bytes bytes, struct ew_error *error)
{
    struct ew_output output;
    if (ew_output_open(&output, path, error) != 0)
        return -1;
    if (bytes.size)
        fwrite(bytes.data, 1, bytes.size, output.stream);
    return ew_output_commit(&output, error);
}

int ew_make_directories(struct ew_arena *arena, const char *path, struct ew_error *error)
{
    for (size_t length = 1; path[length - 1]; length++)
        if ((path[length] == '/' || !path[length]) &&
            mkdir(ew_copy(arena, path, length), 0777) != 0 && errno != EEXIST)
            return ew_fail(error, "%s: cannot make the directory: %s", path, strerror(errno));
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int ew_remove_tree(const char *path, struct ew_error *error)
{
    enum { OPEN_DIRECTORIES = 8 };
    if (nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return ew_fail(error, "%s: cannot remove: %s", path, strerror(errno));
    return 0;
}
