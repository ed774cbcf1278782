/* The records of tests: a module's notes and a row of entries, whose checksums are put right. */
#include "coverage/tests/minimal.h"
#include "profdata/abi/checksum.h"
#include "tests/fuzz/fuzz.h"

static struct ew_error error;

static int add_raw(struct ew_test_store *store, const struct ew_bytes parts[2])
{
    struct ew_writer binary = {.arena = &store->arena}, notes = binary, log = binary;
    ew_put_u64(&binary, ew_binary_id_extend(
                            0, ew_part_pack(&store->arena, EW_FRAME_MODULE, parts[0]).checksum));
    ew_frame_write(&notes, EW_FRAME_BINARY, ew_written(&binary));
    ew_frame_write(&notes, EW_FRAME_MODULE, parts[0]);
    ew_put_raw(&log,
               &(struct ew_test_log){EW_TEST_LOG_MAGIC, EW_FORMAT_VERSION, 0,
                                     sizeof(struct ew_test_log) + parts[1].size},
               sizeof(struct ew_test_log));
    ew_put_raw(&log, parts[1].data, parts[1].size);
    uint32_t index;
    if (ew_test_store_add_notes(store, ew_written(&notes), "notes", &index, &error) != 0 ||
        ew_test_store_add_log(store, index, ew_written(&log), "log", &error) != 0)
        return -1;
    EW_EACH (stored, store->entries)
        ((struct ew_test_entry *)stored->entry)->checksum = ew_entry_checksum(stored->entry);
    return ew_test_store_verify(store, 0, &error);
}

/* What is written can be read again. */
static void write_and_read(struct ew_test_store *store)
{
    struct ew_writer section = {.arena = &store->arena};
    struct ew_test_store again = {0};
    ew_test_store_prune(store);
    ew_pieces pieces = ew_test_store_section(store);
    EW_EACH (piece, pieces)
        ew_put_raw(&section, piece->data, piece->size);
    assert(pieces.count == 0 ||
           ew_test_store_add_section(&again, ew_written(&section), "again", &error) == 0);
    assert(again.entries.count == store->entries.count);
    ew_test_store_free(&again);
}

/* The first part as a section's index, and the second as what follows. */
static void read_section(const struct ew_bytes parts[2])
{
    struct ew_test_store store = {0};
    struct ew_writer section = {.arena = &store.arena};
    ew_frame_write(&section, EW_FRAME_TESTS, parts[0]);
    ew_put_raw(&section, parts[1].data, parts[1].size);
    if (ew_test_store_add_section(&store, ew_written(&section), "section", &error) == 0)
        ew_test_store_verify(&store, 0, &error);
    ew_test_store_free(&store);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_test_index index = {0};
    struct ew_profile kept = {0};
    struct ew_arena *arena = &index.store.arena;
    struct ew_bytes parts[2];
    ew_fuzz_split(arena, ew_read((struct ew_bytes){data, size_bytes}), parts);
    read_section(parts);
    if (add_raw(&index.store, parts) == 0 &&
        ew_test_index_open(&index, (ew_input_list){0}, &error) == 0 &&
        ew_test_index_complete(&index, &error) == 0) {
        ew_minimal_tests(arena, &index);
        ew_keep_tests(&index, (ew_strings){(const char *[]){"*"}, 1, 1}, &kept, &error);
        write_and_read(&index.store);
    }
    ew_profile_free(&kept);
    ew_profile_free(&index.profile);
    ew_test_store_free(&index.store);
    return 0;
}
