#include "profdata/format/merged.h"

/* In the index, among the causes of lost counts. */
enum { HAS_TESTS = 1 << 16 };

static void list_part(struct ew_writer *index, struct ew_part part)
{
    ew_put_number(index, part.bytes.size);
    ew_put_u64(index, part.checksum);
}

static void write_part(FILE *out, struct ew_part part)
{
    fwrite(part.bytes.data, 1, part.bytes.size, out);
}

void ew_merged_write(FILE *out, const struct ew_merged *merged)
{
    struct ew_arena arena = {0};
    struct ew_writer index = {.arena = &arena};
    ew_put_number(&index, merged->runs);
    size_t test_bytes = 0;
    EW_EACH (piece, merged->tests)
        test_bytes += piece->size;
    ew_put_number(&index, merged->losses | (test_bytes > 0 ? HAS_TESTS : 0));
    if (test_bytes > 0)
        ew_put_number(&index, test_bytes);
    ew_summary_encode(&index, &merged->summary);
    ew_put_number(&index, merged->pages.count);
    EW_EACH (page, merged->pages)
        list_part(&index, *page);
    EW_EACH (chunk, merged->chunks) {
        ew_put_string(&index, chunk->first_name);
        ew_put_string(&index, chunk->last_name);
        list_part(&index, chunk->descriptions);
        list_part(&index, chunk->counts);
    }

    write_part(out, ew_part_pack(&arena, EW_FRAME_INDEX, ew_written(&index)));
    EW_EACH (page, merged->pages)
        write_part(out, *page);
    EW_EACH (chunk, merged->chunks) {
        write_part(out, chunk->descriptions);
        write_part(out, chunk->counts);
    }
    EW_EACH (piece, merged->tests)
        fwrite(piece->data, 1, piece->size, out);
    ew_arena_free(&arena);
}

static struct ew_part take_part(struct ew_reader *file, struct ew_reader *index)
{
    struct ew_bytes bytes = ew_get_raw(file, ew_get_number(index));
    return (struct ew_part){bytes, ew_get_u64(index)};
}

int ew_merged_open(struct ew_arena *arena, struct ew_bytes file, const char *path,
                   struct ew_merged *merged, struct ew_error *error)
{
    const uint32_t magic = EW_FRAME_MAGIC;
    if (file.size >= sizeof magic && memcmp(file.data, &magic, sizeof magic) != 0)
        return ew_fail(
            error,
            "%s: not an Edgewise profile, or a damaged one; check the path, or collect it again",
            path);
    struct ew_reader in = ew_read(file);
    struct ew_bytes plain;
    struct ew_frame frame;
    if (ew_frame_next(&in, EW_FRAME_INDEX, &frame, path, error) != 0 ||
        ew_frame_unpack(arena, &frame, &plain, path, error) != 0)
        return -1;

    struct ew_reader index = ew_read(plain);
    *merged = (struct ew_merged){.path = path, .runs = ew_get_number(&index)};
    if (frame.header.version >= 2)
        merged->losses = ew_get_below(&index, EW_NONE);
    uint64_t test_bytes = merged->losses & HAS_TESTS ? ew_get_number(&index) : 0;
    merged->losses &= ~(unsigned)HAS_TESTS;
    merged->summary = ew_summary_decode(&index);
    for (uint32_t left = ew_get_count(&index); left > 0 && !index.failed; left--)
        EW_PUSH(arena, merged->pages, take_part(&in, &index));
    while (ew_left(&index) > 0 && !in.failed) {
        struct ew_chunk chunk = {.first_name = ew_get_string(&index)};
        chunk.last_name = ew_get_string(&index);
        chunk.descriptions = take_part(&in, &index);
        chunk.counts = take_part(&in, &index);
        EW_PUSH(arena, merged->chunks, chunk);
    }
    if (test_bytes > 0)
        EW_PUSH(arena, merged->tests, ew_get_raw(&in, test_bytes));
    if (in.failed)
        return ew_fail_damaged(error, path, "it is cut short");
    if (!ew_read_whole(&index) || !ew_read_whole(&in) || merged->pages.count == 0)
        return ew_fail_damaged(error, path, "it does not end where its index says");
    return 0;
}

static int verify(const struct ew_merged *merged, const struct ew_chunk_cache *cache,
                  struct ew_error *error)
{
    EW_EACH (page, merged->pages)
        if (ew_part_read(NULL, *page, EW_FRAME_DIRECTORY, NULL, merged->path, error) != 0)
            return -1;
    EW_EACH (chunk, merged->chunks)
        if ((!ew_chunk_cache_has_copy(cache, chunk->descriptions) &&
             ew_part_read(NULL, chunk->descriptions, EW_FRAME_DESCRIPTIONS, NULL, merged->path,
                          error) != 0) ||
            ew_part_read(NULL, chunk->counts, EW_FRAME_COUNTS, NULL, merged->path, error) != 0)
            return -1;
    return 0;
}

int ew_merged_verify(const struct ew_merged *merged, struct ew_error *error)
{
    return verify(merged, &(struct ew_chunk_cache){0}, error);
}

size_t ew_merged_seek(const struct ew_merged *merged, const char *name)
{
    size_t at;
    EW_FIRST_WHERE(at, merged->chunks.count, strcmp(merged->chunks.at[at].last_name, name) >= 0);
    return at;
}

int ew_merged_add(struct ew_profile *profile, struct ew_chunk_cache *cache, struct ew_bytes file,
                  uint64_t weight, const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct ew_merged merged;
    int status = ew_merged_open(&arena, file, path, &merged, error) != 0
                     ? -1
                     : verify(&merged, cache, error);
    for (size_t i = 0; status == 0 && i < merged.chunks.count; i++)
        status = ew_chunk_add(profile, cache, &merged.chunks.at[i], weight, path, error);
    if (status == 0) {
        ew_profile_add_runs(profile, merged.runs, weight);
        profile->losses |= merged.losses;
        profile->has_tests |= merged.tests.count > 0;
    }
    ew_arena_free(&arena);
    return status;
}
