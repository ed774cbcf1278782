#include "profdata/merged.h"

#include "base/file.h"
#include "profdata/frame.h"

/* Large enough for zlib to find the repeats between functions, small enough to unpack
 * in a fraction of a millisecond. */
enum { CHUNK_BYTES = 32 << 10 };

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

static void encode_record(struct ew_writer *out, const struct ew_record *record)
{
    ew_put_bytes(out, record->description);
    for (uint32_t p = 0; p < record->key.probe_count; p++)
        ew_put_number(out, record->counts[p]);
    if (record->key.site_count == 0)
        return;
    size_t samples = 0;
    for (uint32_t s = 0; s < record->key.site_count; s++)
        samples += record->samples[s].count;
    ew_put_number(out, samples);
    for (uint32_t s = 0; s < record->key.site_count; s++) {
        EW_EACH (bar, record->samples[s]) {
            ew_put_number(out, s);
            ew_put_number(out, bar->value);
            ew_put_number(out, bar->count);
        }
    }
}

static void add_record(struct ew_profile *profile, struct ew_reader *in, uint64_t weight)
{
    const struct ew_record *record = ew_profile_intern(profile, ew_get_bytes(in));
    if (!record) {
        ew_reject(in);
        return;
    }
    for (uint32_t p = 0; p < record->key.probe_count; p++)
        record->counts[p] =
            ew_add_saturating(record->counts[p], ew_multiply_saturating(ew_get_number(in), weight));
    for (uint32_t left = record->key.site_count ? ew_get_count(in) : 0; left > 0; left--) {
        uint32_t site = ew_get_below(in, record->key.site_count);
        struct ew_bar bar = {.value = ew_get_number(in)};
        bar.count = ew_get_number(in);
        ew_histogram_add(&profile->arena, &record->samples[site], bar, weight);
    }
}

struct ew_bytes ew_merged_encode(struct ew_arena *arena, struct ew_profile *profile)
{
    ew_profile_sort(profile);
    struct ew_writer index = {.arena = arena}, chunks = {.arena = arena}, chunk = {.arena = arena};
    struct ew_summary summary = ew_summarize(profile);
    ew_put_number(&index, profile->runs);
    encode_summary(&index, &summary);
    for (size_t i = 0; i < profile->records.count; i++) {
        const struct ew_record *record = &profile->records.at[i];
        if (chunk.count == 0)
            ew_put_string(&index, record->key.name);
        encode_record(&chunk, record);
        if (chunk.count >= CHUNK_BYTES || i + 1 == profile->records.count) {
            ew_put_string(&index, record->key.name);
            ew_put_u64(&index,
                       ew_frame_write(&chunks, EW_FRAME_CHUNK, ew_written(&chunk)).checksum);
            chunk.count = 0;
        }
    }
    struct ew_writer file = {.arena = arena};
    ew_frame_write(&file, EW_FRAME_INDEX, ew_written(&index));
    ew_put_raw(&file, chunks.at, chunks.count);
    return ew_written(&file);
}

int ew_merged_save(struct ew_profile *profile, const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    int status = ew_file_write(path, ew_merged_encode(&arena, profile), error);
    ew_arena_free(&arena);
    return status;
}

static int add_chunk(struct ew_profile *profile, const struct ew_frame *frame, uint64_t weight,
                     const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct ew_bytes plain = {0};
    int status = ew_frame_unpack(&arena, frame, &plain, path, error);
    for (struct ew_reader in = ew_read(plain); status == 0 && ew_left(&in) > 0;) {
        add_record(profile, &in, weight);
        if (in.failed)
            status = ew_fail_damaged(error, path, "a function's record is malformed");
    }
    ew_arena_free(&arena);
    return status;
}

/* Whether a requested name lies between `first` and `last`. `*next` skips those before. */
static bool is_requested(const ew_strings *names, size_t *next, const char *first, const char *last)
{
    if (!names)
        return true;
    while (*next < names->count && strcmp(names->at[*next], first) < 0)
        (*next)++;
    return *next < names->count && strcmp(names->at[*next], last) <= 0;
}

typedef EW_VECTOR(struct ew_frame) frames;

static int verify_chunks(struct ew_arena *arena, frames *requested, struct ew_reader *index,
                         struct ew_reader *file, const ew_strings *names, const char *path,
                         struct ew_error *error)
{
    for (size_t next_name = 0; ew_left(index) > 0;) {
        const char *first = ew_get_string(index), *last = ew_get_string(index);
        struct ew_frame frame;
        if (ew_frame_next(file, EW_FRAME_CHUNK, &frame, path, error) != 0)
            return -1;
        if (frame.header.checksum != ew_get_u64(index))
            return ew_fail_damaged(error, path, "its parts do not belong together");
        if (is_requested(names, &next_name, first, last))
            EW_PUSH(arena, *requested, frame);
    }
    if (!ew_read_whole(index) || !ew_read_whole(file))
        return ew_fail_damaged(error, path, "it does not end where its index says");
    return 0;
}

int ew_merged_add(struct ew_profile *profile, struct ew_bytes file,
                  struct ew_merged_request request, const char *path, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct ew_reader in = ew_read(file);
    struct ew_bytes plain;
    int status = ew_frame_read(&arena, &in, EW_FRAME_INDEX, &plain, path, error);
    if (status == 0) {
        struct ew_reader index = ew_read(plain);
        uint64_t runs = ew_get_number(&index), weight = EW_MAX(request.weight, 1);
        struct ew_summary summary = decode_summary(&index);
        if (request.summary)
            *request.summary = summary;
        frames requested = {0};
        status = verify_chunks(&arena, &requested, &index, &in, request.names, path, error);
        for (size_t i = 0; status == 0 && i < requested.count; i++)
            status = add_chunk(profile, &requested.at[i], weight, path, error);
        if (status == 0)
            profile->runs = ew_add_saturating(profile->runs, ew_multiply_saturating(runs, weight));
    }
    ew_arena_free(&arena);
    return status;
}
