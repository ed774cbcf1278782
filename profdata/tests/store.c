#include "profdata/tests/store.h"

#include "base/os/file.h"
#include "base/os/parallel.h"
#include "profdata/abi/checksum.h"

enum { ENTRIES_PER_TASK = 256 };

static uint32_t intern_binary(struct ew_test_store *store, struct ew_tested_binary binary)
{
    EW_EACH (module, binary.modules)
        binary.id = ew_binary_id_extend(binary.id, module->header.checksum);
    const uint64_t parts[] = {binary.id, ew_string_key(binary.link_directory),
                              ew_string_key(binary.output)};
    uint32_t *index =
        ew_map_slot(&store->arena, &store->by_binary, ew_hash(parts, sizeof parts, 0));
    if (*index == EW_NONE) {
        *index = (uint32_t)store->binaries.count;
        EW_PUSH(&store->arena, store->binaries, binary);
    }
    return *index;
}

int ew_test_store_add_notes(struct ew_test_store *store, struct ew_bytes file, const char *path,
                            uint32_t *binary, struct ew_error *error)
{
    struct ew_reader in = ew_read(file);
    struct ew_bytes plain;
    if (ew_frame_read(&store->arena, &in, EW_FRAME_BINARY, &plain, path, error) != 0)
        return -1;
    struct ew_reader head = ew_read(plain);
    uint64_t id = ew_get_u64(&head);
    struct ew_tested_binary read = {.link_directory = ew_get_string(&head), .path = path};
    read.output = ew_get_string(&head);
    for (struct ew_frame frame; ew_left(&in) > 0;) {
        if (ew_frame_next(&in, EW_FRAME_MODULE, &frame, path, error) != 0)
            return -1;
        EW_PUSH(&store->arena, read.modules, frame);
    }
    *binary = intern_binary(store, read);
    return store->binaries.at[*binary].id == id
               ? 0
               : ew_fail_damaged(error, path, "the notes of some objects are missing");
}

static int add_entries(struct ew_test_store *store, uint32_t binary, struct ew_bytes entries,
                       const char *path, struct ew_error *error)
{
    for (struct ew_reader in = ew_read(entries); ew_left(&in) > 0;) {
        const struct ew_test_entry *entry = (const void *)in.at;
        ew_get_raw(&in, ew_left(&in) < sizeof *entry ? sizeof *entry : ew_entry_bytes(entry));
        if (in.failed)
            return ew_fail_damaged(error, path, "a test's record is cut short");
        EW_PUSH(&store->arena, store->entries, (struct ew_stored_entry){entry, binary, path});
    }
    return 0;
}

int ew_test_store_add_log(struct ew_test_store *store, uint32_t binary, struct ew_bytes file,
                          const char *path, struct ew_error *error)
{
    struct ew_reader in = ew_read(file);
    struct ew_test_log head = {0};
    if (file.size == 0)
        return 0;
    ew_get_into(&in, &head, sizeof head);
    if (head.magic != EW_TEST_LOG_MAGIC)
        return ew_fail_damaged(error, path, "wrong magic number");
    if (ew_check_version(head.version, path, error) != 0)
        return -1;
    struct ew_bytes entries = ew_get_raw(&in, head.size_bytes - sizeof head);
    return in.failed ? ew_fail_damaged(error, path, "it is cut short")
                     : add_entries(store, binary, entries, path, error);
}

int ew_test_store_add_section(struct ew_test_store *store, struct ew_bytes section,
                              const char *path, struct ew_error *error)
{
    struct ew_reader in = ew_read(section);
    struct ew_bytes plain;
    if (ew_frame_read(&store->arena, &in, EW_FRAME_TESTS, &plain, path, error) != 0)
        return -1;
    struct ew_reader index = ew_read(plain);
    uint32_t module_count = ew_get_below(&index, ew_left(&in) / sizeof(struct ew_frame_header) + 1);
    struct ew_frame *modules = EW_NEW(&store->arena, struct ew_frame, module_count + 1);
    for (uint32_t m = 0; m < module_count; m++)
        if (ew_frame_next(&in, EW_FRAME_MODULE, &modules[m], path, error) != 0)
            return -1;
    while (ew_left(&index) > 0) {
        struct ew_tested_binary binary = {.link_directory = ew_get_string(&index), .path = path};
        binary.output = ew_get_string(&index);
        for (uint32_t left = ew_get_count(&index); left > 0 && !index.failed; left--)
            EW_PUSH(&store->arena, binary.modules, modules[ew_get_below(&index, module_count)]);
        struct ew_bytes entries = ew_get_raw(&in, ew_get_number(&index));
        if (!index.failed &&
            add_entries(store, intern_binary(store, binary), entries, path, error) != 0)
            return -1;
    }
    return ew_read_whole(&index) && ew_read_whole(&in)
               ? 0
               : ew_fail_damaged(error, path, "its tests do not end where their index says");
}

/* ---- Checking */

static bool has_sound_blocks(const struct ew_test_entry *entry)
{
    const struct ew_test_block *blocks = ew_entry_blocks(entry);
    for (uint32_t b = 0; b < entry->block_count; b++)
        if (blocks[b].end > entry->count_bytes ||
            (b > 0 &&
             (blocks[b].end <= blocks[b - 1].end || blocks[b].number <= blocks[b - 1].number)))
            return false;
    return true;
}

struct check {
    const struct ew_stored_entry *entries;
    size_t count;
};

static int check_some(void *context, struct ew_task task)
{
    const struct check *check = context;
    size_t first = task.index * ENTRIES_PER_TASK;
    for (size_t i = first; i < first + ENTRIES_PER_TASK && i < check->count; i++) {
        const struct ew_test_entry *entry = check->entries[i].entry;
        if (entry->checksum != ew_entry_checksum(entry) || !has_sound_blocks(entry))
            return ew_fail_damaged(task.error, check->entries[i].path,
                                   "a test's record has the wrong checksum");
    }
    return 0;
}

int ew_test_store_verify(const struct ew_test_store *store, size_t first, struct ew_error *error)
{
    if (first == store->entries.count)
        return 0;
    struct check check = {store->entries.at + first, store->entries.count - first};
    return ew_parallel("reading tests", (check.count + ENTRIES_PER_TASK - 1) / ENTRIES_PER_TASK,
                       check_some, &check, error);
}

/* ---- Settling and writing */

/* Of one tag, the fullest reading comes first. */
static int by_beginning(const void *left, const void *right)
{
    const struct ew_test_entry *a = ((const struct ew_stored_entry *)left)->entry,
                               *b = ((const struct ew_stored_entry *)right)->entry;
    const uint64_t keys[][2] = {{a->tag.label.began_ns, b->tag.label.began_ns},
                                {a->tag.nonce, b->tag.nonce},
                                {b->count_bytes, a->count_bytes},
                                {a->is_left_over, b->is_left_over},
                                {a->checksum, b->checksum}};
    for (size_t i = 0; i < EW_LENGTH(keys); i++)
        if (keys[i][0] != keys[i][1])
            return EW_COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

void ew_test_store_settle(struct ew_test_store *store)
{
    struct ew_map seen = {0};
    EW_SORT(store->entries, by_beginning);
    EW_REMOVE(stored, store->entries, !ew_map_mark(&store->arena, &seen, stored->entry->tag.nonce));
}

struct listed_binary {
    const struct ew_tested_binary *binary;
    ew_pieces entries;
    size_t entry_bytes;
};

static struct ew_bytes bytes_of_frame(const struct ew_frame *frame)
{
    return (struct ew_bytes){frame->packed - sizeof frame->header,
                             sizeof frame->header + frame->header.packed_bytes};
}

/* Binaries come in the order of their first entries, and modules in that of their first binaries.
 */
ew_pieces ew_test_store_section(struct ew_test_store *store)
{
    struct ew_arena *arena = &store->arena;
    EW_VECTOR(struct listed_binary) listed = {0};
    uint32_t *place = ew_new_ids(arena, store->binaries.count);
    EW_EACH (stored, store->entries) {
        if (place[stored->binary] == EW_NONE) {
            place[stored->binary] = (uint32_t)listed.count;
            EW_PUSH(arena, listed,
                    (struct listed_binary){.binary = &store->binaries.at[stored->binary]});
        }
        struct listed_binary *its = &listed.at[place[stored->binary]];
        EW_PUSH(arena, its->entries,
                (struct ew_bytes){(const uint8_t *)stored->entry, ew_entry_bytes(stored->entry)});
        its->entry_bytes += ew_entry_bytes(stored->entry);
    }
    ew_pieces pieces = {0};
    if (listed.count == 0)
        return pieces;
    struct ew_writer binaries = {.arena = arena}, index = binaries;
    struct ew_map modules = {0};
    EW_PUSH(arena, pieces, (struct ew_bytes){0});
    EW_EACH (each, listed) {
        ew_put_string(&binaries, each->binary->link_directory);
        ew_put_string(&binaries, each->binary->output);
        ew_put_number(&binaries, each->binary->modules.count);
        EW_EACH (frame, each->binary->modules) {
            uint32_t *number = ew_map_slot(arena, &modules, frame->header.checksum);
            if (*number == EW_NONE) {
                *number = (uint32_t)pieces.count - 1;
                EW_PUSH(arena, pieces, bytes_of_frame(frame));
            }
            ew_put_number(&binaries, *number);
        }
        ew_put_number(&binaries, each->entry_bytes);
    }
    ew_put_number(&index, pieces.count - 1);
    ew_put_raw(&index, binaries.at, binaries.count);
    pieces.at[0] = ew_part_pack(arena, EW_FRAME_TESTS, ew_written(&index)).bytes;
    EW_EACH (each, listed)
        EW_EACH (entry, each->entries)
            EW_PUSH(arena, pieces, *entry);
    return pieces;
}

void ew_test_store_free(struct ew_test_store *store)
{
    EW_EACH (mapping, store->mappings)
        ew_file_unmap(*mapping);
    ew_arena_free(&store->arena);
    *store = (struct ew_test_store){0};
}
