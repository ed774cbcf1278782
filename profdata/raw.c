#include "profdata/raw.h"

#include "base/file.h"
#include "base/path.h"
#include "profdata/frame.h"
#include "profdata/readings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool ew_is_raw_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == EW_ID_DIGITS && name[EW_ID_DIGITS] == '.' &&
           (ew_ends_with(name, EW_NOTES_SUFFIX) || ew_ends_with(name, EW_DUMP_SUFFIX) ||
            ew_ends_with(name, EW_SLAB_SUFFIX));
}

char *ew_raw_stem(struct ew_arena *arena, const char *path)
{
    return ew_copy(arena, path, (size_t)(ew_path_base(path) - path) + EW_ID_DIGITS);
}

struct reading {
    struct ew_arena arena;
    struct ew_profile *profile;
    struct ew_notes notes;
    struct ew_dump dump; /* zeroed if there is none */
    struct ew_dumped_counter *dumped;
    EW_VECTOR(struct ew_bytes) slabs;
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
    if (known != EW_NONE) {
        r->notes = cache->binaries.at[known];
        return 0;
    }
    struct ew_bytes file;
    if (ew_file_read(&r->arena, path, &file, r->error) != 0 ||
        ew_notes_read(r->profile, cache, file, &r->notes, path, r->error) != 0)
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
static int check_slab(struct reading *r, struct ew_bytes file, const char *path)
{
    const struct ew_slab_header *header = (const void *)file.data;
    size_t size = sizeof *header + r->notes.counter_count * sizeof(uint64_t);
    if (file.size == 0 || (file.size >= sizeof *header && header->magic == 0))
        return 0; /* still being made */
    if (file.size < sizeof *header || header->magic != EW_SLAB_MAGIC)
        return ew_fail_damaged(r->error, path, "wrong magic number");
    if (ew_check_version(header->version, path, r->error) != 0)
        return -1;
    if (header->binary_id != r->notes.binary_id)
        return fail_foreign(r, path);
    if (file.size != size)
        return ew_fail_damaged(r->error, path, "it has the wrong size");
    return !ew_dump_absorbed(&r->dump, header->nonce);
}

static int map_slab(struct reading *r, const char *path)
{
    struct ew_bytes file;
    if (ew_file_map(path, &file, r->error) != 0)
        return errno == ENOENT ? 0 : -1; /* folded into the dump since it was listed */
    int status = check_slab(r, file, path);
    if (status > 0)
        EW_PUSH(&r->arena, r->slabs, file);
    else
        ew_file_unmap(file);
    return EW_MIN(status, 0);
}

/* A program that died before it wrote its notes leaves an empty slab and no counts. */
static bool are_all_empty(const char *const *files, size_t file_count)
{
    struct stat status;
    for (size_t i = 0; i < file_count; i++)
        if (!ew_ends_with(files[i], EW_SLAB_SUFFIX) || stat(files[i], &status) != 0 ||
            status.st_size != 0)
            return false;
    return true;
}

int ew_raw_add(struct ew_profile *profile, struct ew_notes_cache *cache, const char *stem,
               const char *const *files, size_t file_count, uint64_t weight, struct ew_error *error)
{
    if (are_all_empty(files, file_count))
        return 0;
    struct reading r = {.profile = profile, .error = error};
    const char *notes_path = ew_format(&r.arena, "%s" EW_NOTES_SUFFIX, stem);
    /* A program folds slabs into the dump only while nobody holds this lock. */
    int lock = open(notes_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), status = 0;
    if (lock < 0)
        status = ew_fail(error, "%s: cannot read: %s; the counts beside it mean nothing without it",
                         notes_path, strerror(errno));
    else
        flock(lock, LOCK_SH);
    if (status == 0)
        status = find_notes(&r, cache, notes_path);
    if (status == 0)
        status = read_dump(&r, ew_format(&r.arena, "%s" EW_DUMP_SUFFIX, stem));
    for (size_t i = 0; status == 0 && i < file_count; i++)
        if (ew_ends_with(files[i], EW_SLAB_SUFFIX))
            status = map_slab(&r, files[i]);
    if (status == 0 && r.dumped) {
        ew_profile_add_runs(profile, r.dump.runs, weight);
        ew_read_dump(profile, &r.notes, r.dumped, weight);
    }
    EW_EACH (slab, r.slabs) {
        const struct ew_slab_header *header = (const void *)slab->data;
        if (status == 0) {
            ew_profile_add_runs(profile, header->runs, weight);
            ew_read_slab(profile, &r.notes, (const uint64_t *)(header + 1), weight);
        }
        ew_file_unmap(*slab);
    }
    if (lock >= 0)
        close(lock);
    ew_arena_free(&r.arena);
    return status;
}
