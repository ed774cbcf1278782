#include "profdata/tools/archive.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/format/pool_view.h"
#include "profdata/io/raw.h"
#include "profdata/io/save.h"
#include "profdata/io/test_inputs.h"
#include "profdata/tests/roster.h"
#include "profdata/tools/builds.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

struct archiver {
    struct ew_arena arena;
    struct ew_error error;
    uint64_t number;
    ew_strings pools, archives;
    ew_strings files; /* the pools and archives to merge into the new archive */
};

static void list_files(struct archiver *a, const char *directory, DIR *listing)
{
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *path = ew_format(&a->arena, "%s/%s", directory, entry->d_name);
        if (strstr(entry->d_name, EW_ARCHIVE_SUFFIX ".") && ew_ends_with(path, ".tmp"))
            unlink(path); /* left by a process that was killed */
        if (ew_kind_of_name(entry->d_name) != EW_RAW_FILE)
            continue;
        if (ew_ends_with(path, EW_POOL_SUFFIX))
            EW_PUSH(&a->arena, a->pools, path);
        else if (ew_ends_with(path, EW_ARCHIVE_SUFFIX))
            EW_PUSH(&a->arena, a->archives, path);
    }
}

static bool archive_exists(struct archiver *a, const char *neighbour, uint64_t number)
{
    return number != 0 && access(ew_archive_path(&a->arena, neighbour, number), F_OK) == 0;
}

/* A damaged profile is not archived, so that a later read reports it to the user. */
static bool is_sound(struct archiver *a, const char *path)
{
    struct ew_profile profile = {0};
    struct ew_test_store store = {0};
    const struct ew_input input = {
        .path = ew_raw_stem(&a->arena, path), .raw_files = &path, .raw_file_count = 1};
    bool sound = ew_raw_add(&profile, &(struct ew_notes_cache){0}, input.path, &path, 1, 1,
                            &a->error) == 0 &&
                 ew_test_store_add(&store, &input, &a->error) == 0;
    ew_test_store_free(&store);
    ew_profile_free(&profile);
    return sound;
}

static void take_build(struct archiver *a, const struct ew_build *build)
{
    const char *path = ew_format(&a->arena, "%s" EW_POOL_SUFFIX, build->stem);
    struct ew_pool_view pool = {.fd = -1};
    if (build->is_gone && is_sound(a, path) &&
        ew_pool_view_open(&pool, path, EW_POOL_CHANGE_UNLESS_BUSY, &a->error) == 0 && pool.header &&
        !ew_pool_view_is_busy(&pool)) {
        pool.header->archive = a->number;
        EW_PUSH(&a->arena, a->files, path);
    }
    ew_pool_view_close(&pool);
}

/* Removes a pool if its counts are in an archive. Returns false if the removal fails. */
static bool remove_if_archived(struct archiver *a, const char *path)
{
    struct ew_pool_view pool;
    bool is_archived = ew_pool_view_open(&pool, path, EW_POOL_READ, &a->error) == 0 &&
                       pool.header && archive_exists(a, path, pool.header->archive);
    ew_pool_view_close(&pool);
    if (!is_archived)
        return true;
    bool removed = ew_pool_view_open(&pool, path, EW_POOL_CHANGE_UNLESS_BUSY, &a->error) == 0 &&
                   ew_build_remove(&a->arena, ew_raw_stem(&a->arena, path));
    ew_pool_view_close(&pool);
    return removed;
}

/* Like remove_if_archived, for an old archive. */
static bool remove_if_superseded(struct archiver *a, const char *path)
{
    const char *mark = ew_path_base(path) + EW_ID_DIGITS;
    return *mark != '-' || !archive_exists(a, path, strtoull(mark + 1, NULL, 16)) ||
           unlink(path) == 0;
}

/* Returns whether every obsolete file was removed. Until then no archive may be renamed, since
 * those files refer to archives by name. */
static bool remove_all_archived(struct archiver *a, ew_strings paths)
{
    bool all = true;
    EW_EACH (path, paths)
        all &= (ew_ends_with(*path, EW_POOL_SUFFIX) ? remove_if_archived
                                                    : remove_if_superseded)(a, *path);
    return all;
}

static void take_archives(struct archiver *a)
{
    EW_EACH (path, a->archives) {
        const char *name = ew_path_base(*path);
        const char *marked =
            ew_format(&a->arena, "%.*s-%0*" PRIx64 EW_ARCHIVE_SUFFIX,
                      (int)(name - *path) + EW_ID_DIGITS, *path, EW_ID_DIGITS, a->number);
        if (rename(*path, marked) == 0)
            EW_PUSH(&a->arena, a->files, marked);
    }
}

static struct ew_bytes head_frame(struct archiver *a, const struct ew_profile *profile)
{
    struct ew_writer plain = {.arena = &a->arena}, frame = plain;
    struct ew_map seen = {0};
    ew_put_u64(&plain, a->number);
    EW_EACH (directory, profile->link_directories)
        if (ew_map_mark(&a->arena, &seen, ew_string_key(*directory)))
            ew_put_string(&plain, *directory);
    ew_frame_write(&frame, EW_FRAME_ARCHIVE, ew_written(&plain));
    return ew_written(&frame);
}

static bool write_archive(struct archiver *a)
{
    struct ew_inputs inputs = {.arena = &a->arena};
    struct ew_sum sum = {0};
    struct ew_test_store store = {0};
    struct ew_output output;
    EW_SORT(a->files, ew_compare_strings);
    ew_inputs_add_listing(&inputs, a->files);
    bool written = ew_inputs_load(&inputs, &sum.held, &a->error) == 0 &&
                   ew_test_store_load(&store, inputs.list, &a->error) == 0 &&
                   ew_output_open(&output, ew_archive_path(&a->arena, a->files.at[0], a->number),
                                  &a->error) == 0;
    if (written) {
        struct ew_bytes head = head_frame(a, &sum.held);
        fwrite(head.data, 1, head.size, output.stream);
        ew_sum_cut(&sum);
        ew_test_store_prune(&store);
        sum.tests = ew_test_store_section(&store);
        /* Sync to disk, because the only other copy of these counts is about to be deleted. */
        written = ew_sum_write(&sum, output.stream, &a->error) == 0 && fflush(output.stream) == 0 &&
                  fdatasync(fileno(output.stream)) == 0;
        if (written)
            written = ew_output_commit(&output, &a->error) == 0;
        else
            ew_output_discard(&output);
    }
    ew_sum_free(&sum);
    ew_test_store_free(&store);
    return written;
}

static void archive(struct archiver *a)
{
    ew_builds builds = ew_builds_of(&a->arena, a->pools);
    bool any_is_gone = false;
    EW_EACH (build, builds)
        any_is_gone |= build->is_gone;
    if (!any_is_gone || !remove_all_archived(a, a->pools) || !remove_all_archived(a, a->archives))
        return;
    EW_EACH (build, builds)
        take_build(a, build);
    if (a->files.count == 0)
        return;
    take_archives(a);
    if (write_archive(a))
        remove_all_archived(a, a->files);
}

void ew_archive_old_builds(const char *directory)
{
    DIR *listing = opendir(directory);
    if (!listing)
        return;
    struct archiver a = {0};
    if (flock(dirfd(listing), LOCK_EX | LOCK_NB) == 0 &&
        getrandom(&a.number, sizeof a.number, 0) == sizeof a.number) {
        list_files(&a, directory, listing);
        archive(&a);
    }
    ew_arena_free(&a.arena);
    closedir(listing);
}
