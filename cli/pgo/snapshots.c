#include "cli/pgo/snapshots.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/path.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

static const char *path_of_copy(const struct ew_shelf *shelf, uint64_t hash)
{
    return ew_format(shelf->stage->arena, "%s/" EW_SHELF_DIRECTORY "/%016" PRIx64,
                     shelf->stage->directory, hash);
}

int ew_shelf_keep(const struct ew_shelf *shelf, const char *path, struct ew_kept_file *file)
{
    struct ew_bytes content;
    if (ew_file_map(path, &content, shelf->stage->error) != 0)
        return -1;
    file->hash = ew_hash(content.data, content.size, 0);
    file->size_bytes = content.size;
    const char *copy = path_of_copy(shelf, file->hash);
    int status = ew_is_regular_file(copy) ? 0 : ew_file_write(copy, content, shelf->stage->error);
    ew_file_unmap(content);
    return status;
}

int ew_snapshot_take(struct ew_shelf *shelf, const struct ew_build_run *run, ew_snapshot *snapshot)
{
    ew_products products = ew_products_find(shelf->stage->arena, run);
    *snapshot = (ew_snapshot){0};
    EW_EACH (product, products) {
        struct stat status;
        if (product->kind == EW_STATIC_LIBRARY || stat(product->path, &status) != 0)
            continue;
        struct ew_kept_file file = {.product = *product, .mode = status.st_mode & ALLPERMS};
        if (ew_shelf_keep(shelf, product->path, &file) != 0)
            return -1;
        EW_PUSH(shelf->stage->arena, *snapshot, file);
    }
    shelf->in_tree = *snapshot;
    return 0;
}

static bool is_at(ew_snapshot snapshot, size_t index, const struct ew_kept_file *file)
{
    return index < snapshot.count && snapshot.at[index].hash == file->hash &&
           strcmp(snapshot.at[index].product.path, file->product.path) == 0;
}

/* A copy and not a link: where a file's pages lie in memory moves its time, and new pages for each
 * run make that noise, where it would be a lasting bias. */
static int put_file(const struct ew_shelf *shelf, const struct ew_kept_file *file)
{
    const struct ew_stage *stage = shelf->stage;
    const char *path = file->product.path;
    struct ew_bytes content;
    if (ew_make_directories(stage->arena, ew_path_directory(stage->arena, path), stage->error) !=
            0 ||
        ew_file_map(path_of_copy(shelf, file->hash), &content, stage->error) != 0)
        return -1;
    int status = ew_file_write(path, content, stage->error);
    ew_file_unmap(content);
    if (status == 0 && chmod(path, file->mode) != 0)
        return ew_fail(stage->error, "%s: cannot change: %s", path, strerror(errno));
    return status;
}

int ew_snapshot_put_in_tree(struct ew_shelf *shelf, ew_snapshot snapshot)
{
    for (size_t i = 0; i < snapshot.count; i++)
        if (!is_at(shelf->in_tree, i, &snapshot.at[i]) && put_file(shelf, &snapshot.at[i]) != 0)
            return -1;
    shelf->in_tree = snapshot;
    return 0;
}

bool ew_snapshots_equal(ew_snapshot a, ew_snapshot b)
{
    for (size_t i = 0; i < b.count; i++)
        if (!is_at(a, i, &b.at[i]))
            return false;
    return a.count == b.count;
}

uint64_t ew_snapshot_size(ew_snapshot snapshot)
{
    uint64_t bytes = 0;
    EW_EACH (file, snapshot)
        bytes += file->size_bytes;
    return bytes;
}
