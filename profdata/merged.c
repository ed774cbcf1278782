#include "profdata/merged.h"

#include "base/file.h"
#include "base/parallel.h"

/* Of descriptions: enough for the packer to find the repeats between functions, few enough to
 * unpack in a fraction of a millisecond. */
enum { CHUNK_BYTES = 64 << 10 };

static void encode_summary(struct ew_writer *out, const struct ew_summary *summary)
{
    ew_put_number(out, summary->functions);
    ew_put_number(out, summary->counts);
    ew_put_number(out, summary->total);
    ew_put_number(out, summary->largest);
    for (int c = 0; c < EW_CUTOFF_COUNT; c++) {
        ew_put_number(out, summary->at[c].least);
        ew_put_number(out, summary->at[c].counts);
    }
}

static struct ew_summary decode_summary(struct ew_reader *in)
{
    struct ew_summary summary;
    summary.functions = ew_get_number(in);
    summary.counts = ew_get_number(in);
    summary.total = ew_get_number(in);
    summary.largest = ew_get_number(in);
    for (int c = 0; c < EW_CUTOFF_COUNT; c++) {
        summary.at[c].least = ew_get_number(in);
        summary.at[c].counts = ew_get_number(in);
    }
    return summary;
}

static int by_clue(const void *left, const void *right)
{
    const struct ew_directory_entry *a = left, *b = right;
    return a->clue != b->clue ? EW_COMPARE(a->clue, b->clue) : EW_COMPARE(a->chunk, b->chunk);
}

static void list_clues(struct ew_arena *arena, ew_directory *directory,
                       const struct ew_record *record, uint32_t chunk)
{
    if (ew_record_weight(record) == 0)
        return;
    struct ew_clues clues = ew_clues_of(&record->key);
    for (size_t i = 0; i < EW_LENGTH(clues.at); i++)
        if (clues.at[i] != 0)
            EW_PUSH(arena, *directory, (struct ew_directory_entry){clues.at[i], chunk});
}

static uint64_t write_directory(struct ew_writer *out, ew_directory directory)
{
    struct ew_writer plain = {.arena = out->arena};
    struct ew_directory_entry previous = {0};
    EW_SORT(directory, by_clue);
    EW_EACH (entry, directory) {
        if (by_clue(entry, &previous) == 0)
            continue;
        ew_put_number(&plain, entry->clue - previous.clue);
        ew_put_number(&plain, entry->chunk);
        previous = *entry;
    }
    return ew_frame_write(out, EW_FRAME_DIRECTORY, ew_written(&plain)).checksum;
}

struct piece {
    const struct ew_record *records;
    size_t count;
    struct ew_bytes frames;
    uint64_t checksums[2];
};

struct packing {
    EW_VECTOR(struct piece) pieces;
    struct ew_arena arenas[EW_MOST_WORKERS];
};

static int pack_piece(void *context, struct ew_task task)
{
    struct packing *packing = context;
    struct piece *piece = &packing->pieces.at[task.index];
    struct ew_writer frames = {.arena = task.scratch};
    ew_chunk_write(&frames, piece->records, piece->count, piece->checksums);
    piece->frames = (struct ew_bytes){
        (const uint8_t *)ew_copy(&packing->arenas[task.worker], frames.at, frames.count),
        frames.count};
    return 0;
}

static void cut_into_pieces(struct ew_arena *arena, ew_records records, struct packing *packing,
                            ew_directory *directory)
{
    for (size_t i = 0, first = 0, bytes = 0; i < records.count; i++) {
        list_clues(arena, directory, &records.at[i], (uint32_t)packing->pieces.count);
        bytes += records.at[i].description.size;
        if (bytes < CHUNK_BYTES && i + 1 < records.count)
            continue;
        EW_PUSH(arena, packing->pieces,
                (struct piece){.records = records.at + first, .count = i + 1 - first});
        first = i + 1;
        bytes = 0;
    }
}

struct ew_bytes ew_merged_encode(struct ew_arena *arena, struct ew_profile *profile)
{
    ew_profile_sort(profile);
    struct packing packing = {0};
    ew_directory directory = {0};
    cut_into_pieces(arena, profile->records, &packing, &directory);
    ew_parallel("writing", packing.pieces.count, pack_piece, &packing, &(struct ew_error){0});

    struct ew_writer index = {.arena = arena}, clues = index;
    struct ew_summary summary = ew_summarize(profile);
    size_t packed_bytes = 0;
    ew_put_number(&index, profile->runs);
    encode_summary(&index, &summary);
    ew_put_u64(&index, write_directory(&clues, directory));
    EW_EACH (piece, packing.pieces) {
        ew_put_string(&index, piece->records[0].key.name);
        ew_put_string(&index, piece->records[piece->count - 1].key.name);
        ew_put_raw(&index, piece->checksums, sizeof piece->checksums);
        packed_bytes += piece->frames.size;
    }

    struct ew_writer file = {.arena = arena};
    ew_frame_write(&file, EW_FRAME_INDEX, ew_written(&index));
    EW_RESERVE(arena, file, clues.count + packed_bytes);
    ew_put_raw(&file, clues.at, clues.count);
    EW_EACH (piece, packing.pieces)
        ew_put_raw(&file, piece->frames.data, piece->frames.size);
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        ew_arena_free(&packing.arenas[worker]);
    return ew_written(&file);
}

int ew_merged_save(struct ew_profile *profile, const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    int status = ew_file_write(path, ew_merged_encode(&arena, profile), error);
    ew_arena_free(&arena);
    return status;
}

/* Takes the file's next frame, which the index knows by its checksum. */
static int take_frame(struct ew_reader *file, struct ew_reader *index, enum ew_frame_type type,
                      struct ew_frame *frame, const char *path, struct ew_error *error)
{
    if (ew_frame_next(file, type, frame, path, error) != 0)
        return -1;
    return frame->header.checksum == ew_get_u64(index)
               ? 0
               : ew_fail_damaged(error, path, "its parts do not belong together");
}

int ew_merged_open(struct ew_arena *arena, struct ew_bytes file, const char *path,
                   struct ew_merged *merged, struct ew_error *error)
{
    const uint32_t magic = EW_FRAME_MAGIC;
    if (file.size >= sizeof magic && memcmp(file.data, &magic, sizeof magic) != 0)
        return ew_fail(
            error, "%s: not an Edgewise profile, or a damaged one; make one with 'edgewise merge'",
            path);
    struct ew_reader in = ew_read(file);
    struct ew_bytes plain;
    if (ew_frame_read(arena, &in, EW_FRAME_INDEX, &plain, path, error) != 0)
        return -1;
    struct ew_reader index = ew_read(plain);
    *merged = (struct ew_merged){.path = path, .runs = ew_get_number(&index)};
    merged->summary = decode_summary(&index);
    if (take_frame(&in, &index, EW_FRAME_DIRECTORY, &merged->directory, path, error) != 0)
        return -1;
    while (ew_left(&index) > 0) {
        struct ew_chunk chunk = {.first_name = ew_get_string(&index)};
        chunk.last_name = ew_get_string(&index);
        if (take_frame(&in, &index, EW_FRAME_DESCRIPTIONS, &chunk.descriptions, path, error) != 0 ||
            take_frame(&in, &index, EW_FRAME_COUNTS, &chunk.counts, path, error) != 0)
            return -1;
        EW_PUSH(arena, merged->chunks, chunk);
    }
    if (!ew_read_whole(&index) || !ew_read_whole(&in))
        return ew_fail_damaged(error, path, "it does not end where its index says");
    return 0;
}

int ew_merged_read_directory(struct ew_arena *arena, const struct ew_merged *merged,
                             ew_directory *directory, struct ew_error *error)
{
    struct ew_bytes plain;
    if (ew_frame_unpack(arena, &merged->directory, &plain, merged->path, error) != 0)
        return -1;
    struct ew_reader in = ew_read(plain);
    for (uint32_t clue = 0; ew_left(&in) > 0;) {
        clue += (uint32_t)ew_get_number(&in);
        uint32_t chunk = ew_get_below(&in, merged->chunks.count);
        if (in.failed)
            return ew_fail_damaged(error, merged->path, "its directory is malformed");
        EW_PUSH(arena, *directory, (struct ew_directory_entry){clue, chunk});
    }
    return 0;
}

int ew_merged_add(struct ew_profile *profile, struct ew_chunk_cache *cache, struct ew_bytes file,
                  uint64_t weight, const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct ew_merged merged;
    int status = ew_merged_open(&arena, file, path, &merged, error);
    for (size_t i = 0; status == 0 && i < merged.chunks.count; i++)
        status = ew_chunk_add(profile, cache, &merged.chunks.at[i], weight, path, error);
    if (status == 0)
        ew_profile_add_runs(profile, merged.runs, weight);
    ew_arena_free(&arena);
    return status;
}
