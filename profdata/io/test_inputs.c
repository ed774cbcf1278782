#include "profdata/io/test_inputs.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/format/merged.h"
#include "profdata/format/pool_view.h"
#include "profdata/io/discovery.h"
#include "profdata/io/raw.h"
#include "profdata/tests/roster.h"
#include "profdata/text/text_profile.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static int view(struct ew_test_store *store, const char *path, struct ew_bytes *file,
                struct ew_error *error)
{
    struct ew_bytes mapping = {0};
    int status = ew_file_view(&store->arena, path, file, &mapping, error);
    if (mapping.size > 0)
        EW_PUSH(&store->arena, store->mappings, mapping);
    return status;
}

static int add_merged(struct ew_test_store *store, const struct ew_input *input,
                      struct ew_error *error)
{
    const char *path = input->raw_file_count > 0 ? input->raw_files[0] : input->path;
    struct ew_bytes file = input->piped;
    struct ew_merged merged = {0};
    size_t mapped = store->mappings.count;
    if ((!file.data && view(store, path, &file, error) != 0) ||
        ew_refuse_foreign(file, path, error) != 0)
        return -1;
    struct ew_reader in = ew_read(file);
    if ((input->raw_file_count > 0 &&
         ew_frame_next(&in, EW_FRAME_ARCHIVE, &(struct ew_frame){0}, path, error) != 0) ||
        (!ew_is_text_profile(file) &&
         ew_merged_open(&store->arena, ew_get_raw(&in, ew_left(&in)), path, &merged, error) != 0))
        return -1;
    store->losses |= merged.losses;
    if (merged.tests.count > 0)
        return ew_test_store_add_section(store, merged.tests.at[0], path, error);
    while (store->mappings.count > mapped)
        ew_file_unmap(store->mappings.at[--store->mappings.count]);
    return 0;
}

/* The entry that a slab's test would write now. */
static const struct ew_test_entry *entry_in(struct ew_arena *arena, const struct ew_slab *slab,
                                            size_t counter_count)
{
    struct ew_arena scratch = {0};
    struct ew_test_entry *entry =
        ew_arena_alloc(&scratch, 1, ew_entry_most_bytes(counter_count, 0));
    *entry = (struct ew_test_entry){.tag = *ew_slab_tag(slab, counter_count), .is_left_over = true};
    ew_entry_put_counts(entry, ew_slab_counters(slab), ew_slab_marks(slab, counter_count),
                        counter_count / EW_GROUP_COUNTERS * EW_GROUP_COUNTERS);
    const void *copy = ew_copy(arena, entry, ew_entry_finish(entry, "", 0));
    ew_arena_free(&scratch);
    return copy;
}

/* Its size is read under the lock, so it holds all that its head says. Writers only add to that. */
static int add_log(struct ew_test_store *store, uint32_t binary, const char *path,
                   struct ew_error *error)
{
    struct ew_bytes file;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 && errno == ENOENT)
        return 0;
    if (fd >= 0)
        flock(fd, LOCK_SH);
    int status = view(store, path, &file, error) != 0
                     ? -1
                     : ew_test_store_add_log(store, binary, file, path, error);
    if (fd >= 0)
        close(fd);
    return status;
}

static int add_notes(struct ew_test_store *store, const char *stem, uint32_t *binary,
                     struct ew_error *error)
{
    const char *path = ew_format(&store->arena, "%s" EW_NOTES_SUFFIX, stem);
    struct ew_bytes file;
    return view(store, path, &file, error) != 0
               ? -1
               : ew_test_store_add_notes(store, file, path, binary, error);
}

/* Counts move from the slabs to the log, so the slabs are read first. */
static int add_pool(struct ew_test_store *store, const char *stem, const struct ew_pool_view *pool,
                    struct ew_error *error)
{
    const char *log = ew_format(&store->arena, "%s" EW_TESTS_SUFFIX, stem);
    const struct ew_pool_header *header = pool->header;
    uint32_t binary;
    if (header && header->archive &&
        access(ew_archive_path(&store->arena, stem, header->archive), F_OK) == 0)
        return 0;
    store->losses |= header ? ew_pool_losses(header) : 0;
    if (!ew_pool_view_has_tags(pool) && access(log, F_OK) != 0)
        return 0;
    if (add_notes(store, stem, &binary, error) != 0)
        return -1;
    for (uint32_t i = 0; header && header->has_tags && i < pool->slab_count; i++)
        if (ew_pool_slab(header, i)->has_tag)
            EW_PUSH(&store->arena, store->entries,
                    (struct ew_stored_entry){
                        entry_in(&store->arena, ew_pool_slab(header, i), header->counter_count),
                        binary, log});
    return add_log(store, binary, log, error);
}

static int add_raw(struct ew_test_store *store, const struct ew_input *input,
                   struct ew_error *error)
{
    struct ew_pool_view pool = {.fd = -1};
    int status = 0;
    for (size_t i = 0; i < input->raw_file_count; i++)
        if (ew_ends_with(input->raw_files[i], EW_POOL_SUFFIX))
            status = ew_pool_view_open(&pool, input->raw_files[i], EW_POOL_READ, error);
    if (status == 0)
        status = add_pool(store, input->path, &pool, error);
    ew_pool_view_close(&pool);
    return status;
}

int ew_test_store_add(struct ew_test_store *store, const struct ew_input *input,
                      struct ew_error *error)
{
    size_t first = store->entries.count;
    bool is_raw =
        input->raw_file_count > 0 && !ew_ends_with(input->raw_files[0], EW_ARCHIVE_SUFFIX);
    if ((is_raw ? add_raw : add_merged)(store, input, error) == 0 &&
        ew_test_store_verify(store, first, error) == 0)
        return 0;
    store->entries.count = first;
    return -1;
}

int ew_test_store_load(struct ew_test_store *store, ew_input_list inputs, struct ew_error *error)
{
    EW_EACH (input, inputs)
        if (ew_test_store_add(store, input, error) != 0)
            return -1;
    ew_test_store_settle(store);
    return 0;
}

/* ---- Tidying */

static void rewrite_log(struct ew_test_store *store, const char *path, const struct stat *old)
{
    struct ew_test_log head = {EW_TEST_LOG_MAGIC, EW_FORMAT_VERSION, 0, sizeof head};
    struct ew_output output;
    struct ew_error ignored;
    ew_test_store_prune(store);
    EW_EACH (stored, store->entries)
        head.size_bytes += ew_entry_bytes(stored->entry);
    if (3 * head.size_bytes > 2 * (uint64_t)old->st_size ||
        ew_output_open(&output, path, &ignored) != 0)
        return;
    fwrite(&head, sizeof head, 1, output.stream);
    EW_EACH (stored, store->entries)
        fwrite(stored->entry, ew_entry_bytes(stored->entry), 1, output.stream);
    if (fchmod(fileno(output.stream), old->st_mode & ALLPERMS) == 0)
        ew_output_commit(&output, &ignored);
    else
        ew_output_discard(&output);
}

/* Another user's log is left alone, since its owner might not be able to write to the new file. */
void ew_tidy_test_log(const char *stem)
{
    struct ew_test_store store = {0};
    struct ew_error ignored;
    struct ew_bytes file;
    struct stat status;
    uint32_t binary;
    const char *path = ew_format(&store.arena, "%s" EW_TESTS_SUFFIX, stem);
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &status) == 0 &&
        status.st_nlink == 1 && status.st_uid == geteuid() &&
        add_notes(&store, stem, &binary, &ignored) == 0 &&
        view(&store, path, &file, &ignored) == 0 &&
        ew_test_store_add_log(&store, binary, file, path, &ignored) == 0 &&
        ew_test_store_verify(&store, 0, &ignored) == 0)
        rewrite_log(&store, path, &status);
    if (fd >= 0)
        close(fd);
    ew_test_store_free(&store);
}
