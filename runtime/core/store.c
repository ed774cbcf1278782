#include "runtime/core/store.h"

#include "profdata/abi/checksum.h"
#include "runtime/core/binary.h"
#include "runtime/core/directory.h"
#include "runtime/linux/file.h"
#include "runtime/linux/memory.h"

#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>

struct ew_scratch_block {
    struct ew_scratch_block *next;
    size_t size_bytes;
};

void *ew_scratch_alloc(struct ew_scratch *scratch, size_t size_bytes)
{
    struct ew_scratch_block *block = ew_sys_map_private(sizeof *block + size_bytes);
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
        ew_sys_unmap(block, block->size_bytes);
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

static const char TEMPORARY_SUFFIX[] = ".tmp";

static int create_temporary(uint64_t pool_number)
{
    struct ew_text path;
    ew_directory_path(&path, pool_number, TEMPORARY_SUFFIX);
    ew_sys_remove(path.data); /* left by a process that was killed */
    return ew_sys_open_regular(path.data, O_WRONLY | O_CREAT | O_EXCL, &(struct ew_file_facts){0});
}

/* Closes the temporary file and, if all went well, gives it its name. */
static int publish(int fd, int status, uint64_t pool_number, const char *suffix)
{
    struct ew_text from, to;
    int closed = ew_sys_close(fd);
    ew_directory_path(&from, pool_number, TEMPORARY_SUFFIX);
    if (status == 0 && (status = closed) == 0)
        status = ew_sys_rename(from.data, ew_directory_path(&to, pool_number, suffix));
    if (status != 0)
        ew_sys_remove(from.data);
    return status;
}

static int write_notes(struct ew_scratch *scratch, int fd)
{
    const char *paths = ew_link_facts.paths;
    size_t path_bytes = (size_t)(ew_text_next(ew_text_next(paths)) - paths);
    uint8_t *plain = ew_scratch_alloc(scratch, sizeof ew_binary.id + path_bytes);
    if (!plain)
        return -ENOMEM;
    __builtin_memcpy(plain, &ew_binary.id, sizeof ew_binary.id);
    __builtin_memcpy(plain + sizeof ew_binary.id, paths, path_bytes);
    int status = write_frame(scratch, fd, EW_FRAME_BINARY, plain, sizeof ew_binary.id + path_bytes);
    /* The linker lays most modules' notes end to end, and those go out in one call. */
    for (const struct ew_module *module = ew_first_module; !status && module != ew_modules_end;) {
        const uint8_t *start = module->notes, *end = start;
        for (; module != ew_modules_end && module->notes == end; module++)
            end += module->notes_bytes;
        status = ew_sys_write(fd, start, (size_t)(end - start));
    }
    return status;
}

bool ew_store_has_notes(uint64_t pool_number)
{
    struct ew_text path;
    return S_ISREG(ew_sys_facts_at(ew_directory_path(&path, pool_number, EW_NOTES_SUFFIX)).mode);
}

int ew_store_notes(uint64_t pool_number)
{
    int fd = create_temporary(pool_number);
    if (fd < 0)
        return fd;
    struct ew_scratch scratch = {0};
    int status = write_notes(&scratch, fd);
    ew_scratch_free(&scratch);
    return publish(fd, status, pool_number, EW_NOTES_SUFFIX);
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

int ew_store_read_dump(struct ew_scratch *scratch, uint64_t pool_number, struct ew_dump *dump)
{
    *dump = (struct ew_dump){.binary_id = ew_binary.id, .counter_count = ew_binary.counter_count};
    struct ew_text path;
    struct ew_file_facts file;
    int fd =
        ew_sys_open_regular(ew_directory_path(&path, pool_number, EW_DUMP_SUFFIX), O_RDONLY, &file);
    if (fd < 0)
        return fd == -ENOENT || fd == -ELOOP ? 0 : fd;
    struct ew_frame_header *header = ew_scratch_alloc(scratch, sizeof *header + file.size_bytes);
    int status = header ? ew_sys_read_at(fd, header, file.size_bytes, 0) : -ENOMEM;
    ew_sys_close(fd);
    return status != 0 ? status : unpack_dump(scratch, header, file.size_bytes, dump);
}

int ew_store_write_dump(struct ew_scratch *scratch, uint64_t pool_number, const uint8_t *plain,
                        size_t size_bytes)
{
    int fd = create_temporary(pool_number);
    if (fd < 0)
        return fd;
    return publish(fd, write_frame(scratch, fd, EW_FRAME_DUMP, plain, size_bytes), pool_number,
                   EW_DUMP_SUFFIX);
}
