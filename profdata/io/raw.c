#include "profdata/io/raw.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/format/counter_evaluation.h"
#include "profdata/format/frame.h"
#include "profdata/format/pool_view.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *ew_raw_stem(struct ew_arena *arena, const char *path)
{
    const char *name = ew_path_base(path);
    return ew_copy(arena, path, (size_t)(name - path) + strcspn(name, "."));
}

char *ew_archive_path(struct ew_arena *arena, const char *neighbour, uint64_t number)
{
    return ew_format(arena, "%s/%0*" PRIx64 EW_ARCHIVE_SUFFIX, ew_path_directory(arena, neighbour),
                     EW_ID_DIGITS, number);
}

/* Format 1 keeps each slab in a file of its own: this header, then the counters. */
#define SLAB_FILE_MAGIC 0x4c535745U /* "EWSL"; a file where it is still 0 holds nothing */
struct slab_file {
    uint32_t magic;
    uint16_t version, unused;
    uint64_t binary_id;
    uint64_t nonce; /* identifies the slab in a dump that absorbed it */
    uint64_t runs, more_unused[4];
};

struct reading {
    struct ew_arena arena;
    struct ew_profile *profile;
    struct ew_notes notes;
    struct ew_dump dump; /* zeroed if there is none */
    struct ew_dumped_counter *dumped;
    struct ew_pool_view pool;
    EW_VECTOR(struct ew_bytes) slab_files;
    struct ew_error *error;
};

static int fail_foreign(struct reading *r, const char *path)
{
    return ew_fail(r->error,
                   "%s: belongs to another binary than its name says; "
                   "give it back its own name or delete it",
                   path);
}

static int find_notes(struct reading *r, struct ew_notes_cache *cache, const char *path)
{
    uint64_t id = strtoull(ew_path_base(path), NULL, 16);
    uint32_t known = ew_map_get(&cache->by_binary_id, id);
    if (known != EW_NONE && access(path, F_OK) == 0) {
        r->notes = cache->binaries.at[known];
        return 0;
    }
    struct ew_bytes file;
    if (ew_file_read(&r->arena, path, &file, r->error) != 0)
        return ew_fail(r->error,
                       "%s: cannot read: %s; the counts beside it mean nothing without it", path,
                       strerror(errno));
    if (ew_notes_read(r->profile, cache, file, &r->notes, path, r->error) != 0)
        return -1;
    if (r->notes.binary_id != id)
        return fail_foreign(r, path);
    *ew_map_slot(&r->profile->arena, &cache->by_binary_id, id) = (uint32_t)cache->binaries.count;
    EW_PUSH(&r->profile->arena, cache->binaries, r->notes);
    return 0;
}

static int read_dump(struct reading *r, const char *path)
{
    struct ew_bytes file, plain;
    if (ew_file_read(&r->arena, path, &file, r->error) != 0)
        return errno == ENOENT ? 0 : -1;
    struct ew_reader in = ew_read(file);
    if (ew_frame_read(&r->arena, &in, EW_FRAME_DUMP, &plain, path, r->error) != 0)
        return -1;
    if (!ew_read_whole(&in) || !ew_dump_parse(&r->dump, plain.data, plain.size))
        return ew_fail_damaged(r->error, path, "it is malformed");
    if (r->dump.binary_id != r->notes.binary_id || r->dump.counter_count != r->notes.counter_count)
        return fail_foreign(r, path);
    r->dumped = ew_list_dumped(&r->arena, &r->dump);
    return r->dumped ? 0 : ew_fail_damaged(r->error, path, "it is malformed");
}

/* Returns 1 if the slab has counts to add, 0 if not, or -1. */
static int check_slab_file(struct reading *r, struct ew_bytes file, const char *path)
{
    const struct slab_file *header = (const void *)file.data;
    size_t size = sizeof *header + r->notes.counter_count * sizeof(uint64_t);
    if (file.size == 0 || (file.size >= sizeof *header && header->magic == 0))
        return 0; /* still being made */
    if (file.size < sizeof *header || header->magic != SLAB_FILE_MAGIC)
        return ew_fail_damaged(r->error, path, "wrong magic number");
    if (ew_check_version(header->version, path, r->error) != 0)
        return -1;
    if (header->binary_id != r->notes.binary_id)
        return fail_foreign(r, path);
    if (file.size != size)
        return ew_fail_damaged(r->error, path, "it has the wrong size");
    return !ew_dump_absorbed(&r->dump, header->nonce);
}

static int map_slab_file(struct reading *r, const char *path)
{
    struct ew_bytes file;
    if (ew_file_map(path, &file, r->error) != 0)
        return -1;
    int status = check_slab_file(r, file, path);
    if (status > 0)
        EW_PUSH(&r->arena, r->slab_files, file);
    else
        ew_file_unmap(file);
    return EW_MIN(status, 0);
}

static bool is_empty_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 0;
}

/* A program that died before it wrote its notes leaves an empty pool and no counts. */
static bool are_all_empty(const char *const *files, size_t file_count)
{
    for (size_t i = 0; i < file_count; i++)
        if (!(ew_ends_with(files[i], EW_POOL_SUFFIX) || ew_ends_with(files[i], EW_SLAB_SUFFIX)) ||
            !is_empty_file(files[i]))
            return false;
    return true;
}

/* Opens the pool first, because its lock keeps the dump from changing. Returns 1 if there are
 * counts to add, 0 if not, or -1 on error. */
static int open_files(struct reading *r, struct ew_notes_cache *cache, const char *stem,
                      const char *const *files, size_t file_count)
{
    const char *pool_path = NULL;
    for (size_t i = 0; i < file_count; i++)
        if (ew_ends_with(files[i], EW_POOL_SUFFIX) &&
            ew_pool_view_open(&r->pool, pool_path = files[i], EW_POOL_READ, r->error) != 0)
            return -1;
    const struct ew_pool_header *pool = r->pool.header;
    if (pool && pool->archive && access(ew_archive_path(&r->arena, stem, pool->archive), F_OK) == 0)
        return 0;
    if (find_notes(r, cache, ew_format(&r->arena, "%s" EW_NOTES_SUFFIX, stem)) != 0 ||
        read_dump(r, ew_format(&r->arena, "%s" EW_DUMP_SUFFIX, stem)) != 0)
        return -1;
    if (pool &&
        (pool->binary_id != r->notes.binary_id || pool->counter_count != r->notes.counter_count))
        return fail_foreign(r, pool_path);
    for (size_t i = 0; i < file_count; i++)
        if (ew_ends_with(files[i], EW_SLAB_SUFFIX) && map_slab_file(r, files[i]) != 0)
            return -1;
    return 1;
}

static bool is_folded(const struct reading *r, const struct ew_slab *slab)
{
    return slab->fold && ew_dump_absorbed(&r->dump, slab->fold);
}

static void add_counts(struct reading *r, uint64_t weight)
{
    if (r->dumped) {
        ew_profile_add_runs(r->profile, r->dump.runs, weight);
        ew_queue_dump(r->profile, &r->notes, r->dumped, weight);
    }
    for (uint32_t i = 0; i < r->pool.slab_count; i++) {
        const struct ew_slab *slab = ew_pool_slab(r->pool.header, i);
        if (is_folded(r, slab))
            continue;
        ew_profile_add_runs(r->profile, slab->runs, weight);
        if (slab->has_counters)
            ew_evaluate_slab(r->profile, &r->notes, ew_slab_counters(slab),
                             slab->has_floor ? ew_slab_floor(slab, r->notes.counter_count) : NULL,
                             weight);
    }
    if (r->pool.header)
        r->profile->losses |= ew_pool_losses(r->pool.header);
    EW_EACH (file, r->slab_files) {
        const struct slab_file *header = (const void *)file->data;
        ew_profile_add_runs(r->profile, header->runs, weight);
        ew_evaluate_slab(r->profile, &r->notes, (const uint64_t *)(header + 1), NULL, weight);
    }
}

static void close_files(struct reading *r)
{
    EW_EACH (file, r->slab_files)
        ew_file_unmap(*file);
    ew_pool_view_close(&r->pool);
    ew_arena_free(&r->arena);
}

static ew_raw_totals total_counts(struct ew_arena *arena, const struct reading *r)
{
    size_t count = r->notes.counter_count;
    uint64_t *totals = EW_NEW(arena, uint64_t, count + 1);
    ew_dump_unpack(&r->dump, totals);
    totals[count] = r->dump.runs;
    for (uint32_t i = 0; i < r->pool.slab_count; i++) {
        const struct ew_slab *slab = ew_pool_slab(r->pool.header, i);
        if (is_folded(r, slab))
            continue;
        totals[count] += slab->runs;
        for (size_t c = 0; slab->has_counters && c < count; c++)
            ew_add_counter(totals, c,
                           ew_above_floor(ew_slab_counters(slab)[c],
                                          slab->has_floor ? ew_slab_floor(slab, count)[c] : 0));
    }
    for (size_t c = 0; c < count; c++) /* sampled values replace each other */
        totals[c] = ew_is_count(totals[c]) ? totals[c] : 0;
    return (ew_raw_totals){.at = totals, .count = count + 1};
}

ew_raw_totals ew_raw_read_totals(struct ew_arena *arena, const char *stem, const char *const *files,
                                 size_t file_count)
{
    struct ew_profile notes = {0};
    struct ew_error ignored;
    struct reading r = {.profile = &notes, .pool.fd = -1, .error = &ignored};
    ew_raw_totals totals = open_files(&r, &(struct ew_notes_cache){0}, stem, files, file_count) > 0
                               ? total_counts(arena, &r)
                               : (ew_raw_totals){0};
    close_files(&r);
    ew_profile_free(&notes);
    return totals;
}

int ew_raw_add(struct ew_profile *profile, struct ew_notes_cache *cache, const char *stem,
               const char *const *files, size_t file_count, uint64_t weight, struct ew_error *error)
{
    if (are_all_empty(files, file_count))
        return 0;
    struct reading r = {.profile = profile, .pool.fd = -1, .error = error};
    int status = open_files(&r, cache, stem, files, file_count);
    if (status > 0)
        add_counts(&r, weight);
    for (size_t i = 0; status > 0 && i < file_count; i++)
        profile->has_tests |= ew_ends_with(files[i], EW_TESTS_SUFFIX);
    profile->has_tests |= status > 0 && ew_pool_view_has_tags(&r.pool);
    close_files(&r);
    return EW_MIN(status, 0);
}
