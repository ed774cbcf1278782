#include "profdata/io/cache.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/format/pool_view.h"
#include "profdata/io/save.h"

#include <inttypes.h>
#include <unistd.h>

/* Smaller inputs are read in a few milliseconds, and need no cache. */
enum { LEAST_CACHED_BYTES = 256 << 10 };

struct fingerprint {
    uint64_t hash, size_bytes;
    bool failed;
};

/* A pool's counts are hashed, since it has no checksum and writes need not change its mtime. */
static void add_pool(struct fingerprint *print, const char *path)
{
    struct ew_pool_view pool;
    print->failed |= ew_pool_view_open(&pool, path, EW_POOL_READ, &(struct ew_error){0}) != 0;
    if (pool.header) {
        print->hash = ew_pool_view_hash(&pool, print->hash);
        print->size_bytes += pool.slab_count * pool.header->counter_count * sizeof(uint64_t);
    }
    ew_pool_view_close(&pool);
}

/* The checksum in a file's first frame identifies the whole file. */
static void add_file(struct fingerprint *print, const char *path)
{
    if (ew_ends_with(path, EW_POOL_SUFFIX)) {
        add_pool(print, path);
        return;
    }
    struct ew_bytes file;
    if (ew_file_map(path, &file, &(struct ew_error){0}) != 0) {
        print->failed = true;
        return;
    }
    size_t telling = ew_ends_with(path, EW_SLAB_SUFFIX)
                         ? file.size
                         : EW_MIN(file.size, sizeof(struct ew_frame_header));
    print->hash = ew_hash(file.data, telling, print->hash + file.size);
    print->size_bytes += file.size;
    ew_file_unmap(file);
}

static void remove_older(struct ew_arena *arena, const char *directory, const char *newest)
{
    struct ew_found_input found = {0};
    ew_discover(arena, directory, EW_CACHE_FILE, &found, &(struct ew_error){0});
    EW_EACH (path, found.files)
        if (strcmp(ew_path_base(*path), ew_path_base(newest)) != 0)
            unlink(*path);
}

const char *ew_cached_sum(const struct ew_inputs *inputs, const char *directory)
{
    struct fingerprint print = {.hash = EW_FORMAT_VERSION};
    EW_EACH (input, inputs->list) {
        if (input->raw_file_count == 0)
            add_file(&print, input->path);
        for (size_t i = 0; i < input->raw_file_count; i++)
            add_file(&print, input->raw_files[i]);
    }
    if (print.failed || print.size_bytes < LEAST_CACHED_BYTES)
        return NULL;
    const char *path = ew_format(inputs->arena, "%s/%0*" PRIx64 EW_CACHE_SUFFIX, directory,
                                 EW_ID_DIGITS, print.hash);
    if (access(path, R_OK) == 0)
        return path;

    struct ew_sum sum = {0};
    struct ew_error ignored; /* the caller hits the same error when it reads the inputs */
    bool made = access(directory, W_OK) == 0 && ew_sum_load(&sum, inputs, &ignored) == 0 &&
                ew_sum_save(&sum, path, &ignored) == 0;
    ew_sum_free(&sum);
    if (made)
        remove_older(inputs->arena, directory, path);
    return made ? path : NULL;
}
