#include "runtime/store.h"

#include "profdata/checksum.h"
#include "runtime/binary.h"

#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>

struct ew_scratch_block {
    struct ew_scratch_block *next;
    size_t size_bytes;
};

void *ew_scratch_alloc(struct ew_scratch *scratch, size_t size_bytes)
{
    struct ew_scratch_block *block = ew_sys_map_private(NULL, sizeof *block + size_bytes);
    if (!block)
        return NULL;
    *block = (struct ew_scratch_block){scratch->blocks, sizeof *block + size_bytes};
    scratch->blocks = block;
    return block + 1;
}

void ew_scratch_free(struct ew_scratch *scratch)
{
    while (scratch->blocks) {
        struct ew_scratch_block *block = scratch->blocks;
        scratch->blocks = block->next;
        EW_SYS(SYS_munmap, block, block->size_bytes);
    }
}

static void *zlib_alloc(void *scratch, unsigned count, unsigned size_bytes)
{
    return ew_scratch_alloc(scratch, (size_t)count * size_bytes);
}

static void zlib_free(void *scratch, void *block)
{
    (void)scratch;
    (void)block;
}

static z_stream stream_over(struct ew_scratch *scratch, const uint8_t *data, size_t size_bytes)
{
    return (z_stream){.next_in = data,
                      .avail_in = (uInt)size_bytes,
                      .zalloc = zlib_alloc,
                      .zfree = zlib_free,
                      .opaque = scratch};
}

static int write_frame(struct ew_scratch *scratch, int fd, enum ew_frame_type type,
                       const uint8_t *plain, size_t size_bytes)
{
    /* Counts repeat little, so a small window packs as well and touches fewer pages. */
    enum { WINDOW_BITS = 12, MEMORY_LEVEL = 6 };
    z_stream stream = stream_over(scratch, plain, size_bytes);
    if (size_bytes > EW_FRAME_MOST_BYTES ||
        deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return -ENOMEM;
    stream.avail_out = (uInt)deflateBound(&stream, size_bytes);
    struct ew_frame_header *header = ew_scratch_alloc(scratch, sizeof *header + stream.avail_out);
    if (!header)
        return -ENOMEM;
    stream.next_out = (uint8_t *)(header + 1);
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
        return -ENOMEM;
    *header = ew_frame_header_for(type, size_bytes, header + 1, stream.total_out);
    return ew_sys_write(fd, header, sizeof *header + stream.total_out);
}

static int create_temporary(unsigned index)
{
    struct stat status;
    const char *path = ew_binary_path(index, ".tmp");
    EW_SYS(SYS_unlinkat, AT_FDCWD, path); /* left by a process that was killed */
    return ew_sys_open_regular(path, O_WRONLY | O_CREAT | O_EXCL, &status);
}

/* Closes the temporary file and, if all went well, gives it its name. */
static int publish(int fd, int status, unsigned index, const char *suffix, unsigned rename_flags)
{
    int closed = (int)EW_SYS(SYS_close, fd);
    const char *from = ew_binary_path(index, ".tmp"), *to = ew_binary_path(EW_NO_INDEX, suffix);
    if (status == 0 && (status = closed) == 0) {
        status = (int)EW_SYS(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, rename_flags);
        if (status == 0)
            return 0;
        if (status == -EINVAL) /* NFS has no RENAME_NOREPLACE */
            status = (int)EW_SYS(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to);
    }
    EW_SYS(SYS_unlinkat, AT_FDCWD, from);
    return status;
}

static int write_notes(struct ew_scratch *scratch, int fd)
{
    uint8_t *plain = ew_scratch_alloc(scratch, sizeof ew_binary.id + sizeof ew_link_facts);
    if (!plain)
        return -ENOMEM;
    __builtin_memcpy(plain, &ew_binary.id, sizeof ew_binary.id);
    size_t size = sizeof ew_binary.id;
    for (const char *at = ew_link_facts.directories; (plain[size++] = (uint8_t)*at);)
        at++;
    int status = write_frame(scratch, fd, EW_FRAME_BINARY, plain, size);
    /* The linker lays most modules' notes end to end, and those go out in one call. */
    for (const struct ew_module *module = ew_first_module; !status && module != ew_modules_end;) {
        const uint8_t *start = module->notes, *end = start;
        for (; module != ew_modules_end && module->notes == end; module++)
            end += module->notes_bytes;
        status = ew_sys_write(fd, start, (size_t)(end - start));
    }
    return status;
}

int ew_store_notes(unsigned index)
{
    struct stat existing = {0};
    const char *path = ew_binary_path(EW_NO_INDEX, EW_NOTES_SUFFIX);
    if (EW_SYS(SYS_newfstatat, AT_FDCWD, path, &existing, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISREG(existing.st_mode))
        return 0;
    int fd = create_temporary(index);
    if (fd < 0)
        return fd;
    struct ew_scratch scratch = {0};
    int status = write_notes(&scratch, fd);
    ew_scratch_free(&scratch);
    ew_binary.fold_wanted = true;
    /* Real notes are never replaced, because others lock that very file. */
    status = publish(fd, status, index, EW_NOTES_SUFFIX, existing.st_mode ? 0 : RENAME_NOREPLACE);
    return status == -EEXIST ? 0 : status;
}

static int unpack_dump(struct ew_scratch *scratch, const struct ew_frame_header *header,
                       size_t file_bytes, struct ew_dump *dump)
{
    if (header->magic != EW_FRAME_MAGIC || header->version != EW_FORMAT_VERSION ||
        header->type != EW_FRAME_DUMP || file_bytes != sizeof *header + header->packed_bytes ||
        header->checksum != ew_frame_checksum(header, header + 1))
        return -EBADMSG;
    uint8_t *plain = ew_scratch_alloc(scratch, header->plain_bytes);
    z_stream stream = stream_over(scratch, (const uint8_t *)(header + 1), header->packed_bytes);
    stream.next_out = plain;
    stream.avail_out = header->plain_bytes;
    if (!plain || inflateInit(&stream) != Z_OK)
        return -ENOMEM;
    bool sound = inflate(&stream, Z_FINISH) == Z_STREAM_END &&
                 ew_dump_parse(dump, plain, stream.total_out) && dump->binary_id == ew_binary.id &&
                 dump->counter_count == ew_binary.counter_count;
    return sound ? 0 : -EBADMSG;
}

int ew_store_read_dump(struct ew_scratch *scratch, struct ew_dump *dump)
{
    *dump = (struct ew_dump){.binary_id = ew_binary.id, .counter_count = ew_binary.counter_count};
    struct stat file;
    int fd = ew_sys_open_regular(ew_binary_path(EW_NO_INDEX, EW_DUMP_SUFFIX), O_RDONLY, &file);
    if (fd < 0)
        return fd == -ENOENT || fd == -ELOOP ? 0 : fd;
    size_t size = (size_t)file.st_size;
    struct ew_frame_header *header = ew_scratch_alloc(scratch, sizeof *header + size);
    int status = header ? ew_sys_read_at(fd, header, size, 0) : -ENOMEM;
    EW_SYS(SYS_close, fd);
    return status != 0 ? status : unpack_dump(scratch, header, size, dump);
}

int ew_store_write_dump(struct ew_scratch *scratch, const uint8_t *plain, size_t size_bytes)
{
    int fd = create_temporary(EW_NO_INDEX);
    if (fd < 0)
        return fd;
    return publish(fd, write_frame(scratch, fd, EW_FRAME_DUMP, plain, size_bytes), EW_NO_INDEX,
                   EW_DUMP_SUFFIX, 0);
}
