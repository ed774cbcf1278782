/* Our own files. A checksum would turn away every mutation, so the first byte says what the input
 * is, and for most kinds the harness packs it into sound frames. */
#include "coverage/read/mapped.h"
#include "opt/match/align.h"
#include "profdata/abi/checksum.h"
#include "profdata/format/journal.h"
#include "profdata/model/counts.h"

#include "profdata/format/counter_evaluation.h"
#include "profdata/io/save.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum { WHOLE_FILE, NOTES_AND_DUMP, CHUNK, INDEX_AND_DIRECTORY, JOURNAL, KINDS };

static struct ew_error error;

static void read_counters(struct ew_profile *profile, const struct ew_notes *notes,
                          struct ew_bytes plain)
{
    struct ew_dump dump;
    if (!ew_dump_parse(&dump, plain.data, plain.size))
        return;
    dump.counter_count = notes->counter_count;
    const struct ew_dumped_counter *listed = ew_list_dumped(&profile->arena, &dump);
    uint64_t *slab = EW_NEW(&profile->arena, uint64_t, notes->counter_count);
    if (!listed)
        return;
    assert(ew_dump_unpack(&dump, slab));
    ew_evaluate_dump(profile, notes, listed, 1);
    ew_evaluate_slab(profile, notes, slab, NULL, 3);
}

static void read_raw(struct ew_profile *profile, const struct ew_bytes parts[2])
{
    struct ew_writer binary = {.arena = &profile->arena}, file = binary;
    ew_put_u64(&binary, ew_binary_id_extend(
                            0, ew_part_pack(file.arena, EW_FRAME_MODULE, parts[0]).checksum));
    ew_put_string(&binary, "/");
    ew_frame_write(&file, EW_FRAME_BINARY, ew_written(&binary));
    ew_frame_write(&file, EW_FRAME_MODULE, parts[0]);
    struct ew_notes_cache cache = {0};
    struct ew_notes notes;
    if (ew_notes_read(profile, &cache, ew_written(&file), &notes, "notes", &error) == 0)
        read_counters(profile, &notes, parts[1]);
    ew_credit_probes(&cache);
}

static void read_index(struct ew_arena *arena, const struct ew_bytes parts[2])
{
    struct ew_writer file = {.arena = arena};
    ew_frame_write(&file, EW_FRAME_INDEX, parts[0]);
    ew_frame_write(&file, EW_FRAME_DIRECTORY, parts[1]);
    struct ew_merged merged;
    if (ew_merged_open(arena, ew_written(&file), "index", &merged, &error) == 0)
        ew_merged_verify(&merged, &error);
    ew_page_read(arena, ew_part_pack(arena, EW_FRAME_DIRECTORY, parts[1]), 3, &(ew_directory){0},
                 "page", &error);
}

static void report(struct ew_arena *arena, const struct ew_function *function,
                   const struct ew_record *record)
{
    struct ew_coverage coverage = {0};
    struct ew_covered_file *file = ew_coverage_file(&coverage, "/a.c");
    struct ew_covered_file **files = EW_NEW(arena, struct ew_covered_file *, function->files.count);
    for (size_t i = 0; i < function->files.count; i++)
        files[i] = file;
    ew_cover_mapped_function(&coverage, arena, function, record, files);
    ew_covered_file_settle(file);
    ew_covered_file_finish(&coverage.arena, file);
    ew_file_totals(file);
    ew_arena_free(&coverage.arena);
}

/* Whatever was read can be analysed, and what is written from it can be read again. */
static void use(struct ew_profile *profile)
{
    struct ew_arena *arena = &profile->arena;
    struct ew_function function, previous = {0};
    EW_EACH (record, profile->records) {
        if (!ew_function_decode(arena, record->description, &function))
            continue;
        ew_function_counts(arena, &function, record->counts);
        if (ew_has_mapping(&function))
            report(arena, &function, record);
        ew_align(arena, previous.anchors ? &previous : &function, &function);
        previous = function;
    }
    struct ew_profile again = {0};
    struct ew_sum sum = {.held = *profile};
    ew_sum_cut(&sum);
    char *written;
    struct ew_bytes file;
    FILE *out = open_memstream(&written, &file.size);
    assert(ew_sum_write(&sum, out, &error) == 0 && fclose(out) == 0);
    file.data = (const uint8_t *)written;
    *profile = sum.held;
    ew_arena_free(&sum.arena);
    assert(ew_merged_add(&again, &(struct ew_chunk_cache){0}, file, 1, "again", &error) == 0);
    assert(again.records.count == profile->records.count);
    ew_profile_free(&again);
    free(written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_profile profile = {0};
    struct ew_arena *arena = &profile.arena;
    struct ew_reader in = ew_read((struct ew_bytes){data, size_bytes});
    uint32_t kind = ew_get_below(&in, KINDS);
    struct ew_bytes parts[2];
    ew_fuzz_split(arena, in, parts);
    if (kind == WHOLE_FILE) {
        ew_merged_add(&profile, &(struct ew_chunk_cache){0}, parts[0], 1, "merged", &error);
        ew_notes_list_functions(&profile, parts[1], NULL, "object", &error);
    } else if (kind == NOTES_AND_DUMP) {
        read_raw(&profile, parts);
    } else if (kind == CHUNK) {
        struct ew_chunk chunk = {.descriptions =
                                     ew_part_pack(arena, EW_FRAME_DESCRIPTIONS, parts[0]),
                                 .counts = ew_part_pack(arena, EW_FRAME_COUNTS, parts[1])};
        ew_chunk_add(&profile, &(struct ew_chunk_cache){0}, &chunk, 2, "chunk", &error);
    } else if (kind == INDEX_AND_DIRECTORY) {
        read_index(arena, parts);
    } else {
        struct ew_writer frames = {.arena = arena};
        ew_frame_write(&frames, EW_FRAME_JOURNAL, parts[0]);
        ew_journal_read(arena, ew_written(&frames), &(struct ew_journal){0}, "journal", &error);
    }
    use(&profile);
    ew_profile_free(&profile);
    return 0;
}
