#include "profdata/format/chunk.h"

static const char MALFORMED_COUNTS[] = "a function's counts are malformed";

/* Most counts are 0, so only the others are written, each after the number of zeros skipped. */
static void encode_counts(struct ew_writer *out, const uint64_t *counts, uint32_t count)
{
    uint32_t listed = 0;
    for (uint32_t p = 0; p < count; p++)
        listed += counts[p] > 0;
    ew_put_number(out, listed);
    for (uint32_t p = 0, next = 0; p < count; p++) {
        if (counts[p] == 0)
            continue;
        ew_put_number(out, p - next);
        ew_put_number(out, counts[p]);
        next = p + 1;
    }
}

static void add_counts(struct ew_reader *in, uint64_t *counts, uint32_t count, uint64_t weight)
{
    for (uint32_t left = ew_get_count(in), p = 0; left > 0; left--, p++) {
        p += ew_get_below(in, count - p);
        uint64_t value = ew_multiply_saturating(ew_get_number(in), weight);
        if (in->failed)
            return;
        counts[p] = ew_add_saturating(counts[p], value);
    }
}

/* A record has one histogram for each value site, then one for its branch patterns. */
static ew_histogram *histogram_at(const struct ew_record *record, uint32_t index)
{
    return index < record->key.site_count ? &record->samples[index] : &record->details->windows;
}

static size_t count_bins(const struct ew_record *record)
{
    size_t bins = 0;
    for (uint32_t h = 0; h <= record->key.site_count; h++)
        bins += histogram_at(record, h)->count;
    return bins;
}

static void encode_record(struct ew_writer *out, const struct ew_record *record)
{
    encode_counts(out, record->counts, record->key.probe_count);
    ew_put_number(out, count_bins(record));
    for (uint32_t h = 0; h <= record->key.site_count; h++) {
        EW_EACH (bin, *histogram_at(record, h)) {
            ew_put_number(out, h);
            ew_put_number(out, bin->value);
            ew_put_number(out, bin->count);
        }
    }
    ew_put_number(out, record->details->contexts.count);
    EW_EACH (context, record->details->contexts) {
        ew_inline_stack_encode(out, &context->stack);
        encode_counts(out, context->counts, record->key.probe_count);
    }
}

static bool are_same_records(ew_records a, ew_records b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (a.at[i].description.data != b.at[i].description.data)
            return false;
    return a.count == b.count;
}

static struct ew_part pack_descriptions(struct ew_arena *arena, struct ew_arena *scratch,
                                        ew_records records, const struct ew_chunk_cache *cache)
{
    EW_EACH (known, cache->known)
        if (are_same_records(known->records, records))
            return known->descriptions;
    struct ew_writer plain = {.arena = scratch};
    EW_EACH (record, records)
        ew_put_bytes(&plain, record->description);
    return ew_part_pack(arena, EW_FRAME_DESCRIPTIONS, ew_written(&plain));
}

struct ew_chunk ew_chunk_pack(struct ew_arena *arena, ew_records records,
                              const struct ew_chunk_cache *cache)
{
    struct ew_arena scratch = {0};
    struct ew_writer counts = {.arena = &scratch};
    for (size_t i = 0, next = 0; i < records.count; i++) {
        if (ew_record_weight(&records.at[i]) == 0 && count_bins(&records.at[i]) == 0)
            continue;
        ew_put_number(&counts, i - next);
        encode_record(&counts, &records.at[i]);
        next = i + 1;
    }
    struct ew_chunk chunk = {ew_format(arena, "%s", records.at[0].key.name),
                             ew_format(arena, "%s", records.at[records.count - 1].key.name),
                             pack_descriptions(arena, &scratch, records, cache),
                             ew_part_pack(arena, EW_FRAME_COUNTS, ew_written(&counts))};
    ew_arena_free(&scratch);
    return chunk;
}

struct adder {
    struct ew_profile *profile;
    struct ew_arena scratch;
    uint64_t weight;
    const char *path;
    struct ew_error *error;
};

static void add_record(struct adder *a, struct ew_reader *in, const struct ew_record *record,
                       size_t *room)
{
    uint32_t probes = record->key.probe_count;
    add_counts(in, record->counts, probes, a->weight);
    for (uint32_t left = ew_get_count(in); left > 0 && !in->failed; left--) {
        ew_histogram *histogram =
            histogram_at(record, ew_get_below(in, record->key.site_count + 1));
        struct ew_value_count bin = {.value = ew_get_number(in)};
        bin.count = ew_get_number(in);
        ew_histogram_add(&a->profile->arena, histogram, bin, a->weight);
    }
    for (uint32_t left = ew_get_count(in); left > 0 && !in->failed; left--) {
        struct ew_inline_stack stack = ew_inline_stack_decode(in);
        if (!ew_take_context_room(room, probes))
            ew_reject(in);
        else
            add_counts(in, ew_profile_context(a->profile, record, &stack), probes, a->weight);
    }
}

static int find_records(struct adder *a, struct ew_chunk_cache *cache, struct ew_part part,
                        ew_records *records)
{
    struct ew_arena *arena = &a->profile->arena;
    uint32_t known = ew_map_get(&cache->by_checksum, part.checksum);
    if (known < cache->known.count) {
        *records = cache->known.at[known].records;
        return 0;
    }
    struct ew_bytes plain;
    if (ew_part_read(&a->scratch, part, EW_FRAME_DESCRIPTIONS, &plain, a->path, a->error) != 0)
        return -1;
    for (struct ew_reader in = ew_read(plain); ew_left(&in) > 0;) {
        const struct ew_record *record = ew_profile_intern(a->profile, ew_get_bytes(&in));
        if (!record)
            return ew_fail_damaged(a->error, a->path, "a function's description is malformed");
        EW_PUSH(arena, *records, *record);
    }
    *ew_map_slot(arena, &cache->by_checksum, part.checksum) = (uint32_t)cache->known.count;
    if (cache->queue)
        part.bytes.data = (const uint8_t *)ew_copy(arena, part.bytes.data, part.bytes.size);
    EW_PUSH(arena, cache->known, (struct ew_known_chunk){*records, part});
    return 0;
}

static int add_chunk_counts(struct adder *a, ew_records records, struct ew_part counts)
{
    struct ew_bytes plain;
    if (ew_part_read(&a->scratch, counts, EW_FRAME_COUNTS, &plain, a->path, a->error) != 0)
        return -1;
    struct ew_reader in = ew_read(plain);
    size_t room = ew_context_room(plain.size);
    for (size_t i = 0; ew_left(&in) > 0; i++) {
        i += ew_get_below(&in, records.count - i);
        if (!in.failed && i < records.count)
            add_record(a, &in, &records.at[i], &room);
    }
    return in.failed ? ew_fail_damaged(a->error, a->path, MALFORMED_COUNTS) : 0;
}

int ew_chunk_add(struct ew_profile *profile, struct ew_chunk_cache *cache,
                 const struct ew_chunk *chunk, uint64_t weight, const char *path,
                 struct ew_error *error)
{
    struct ew_chunk_queue *queue = cache->queue;
    uint32_t known = ew_map_get(&cache->by_checksum, chunk->descriptions.checksum);
    if (queue && known != EW_NONE) {
        struct ew_bytes frame = chunk->counts.bytes;
        EW_PUSH(&queue->arena, queue->counts,
                (struct ew_queued_counts){known, queue->frames.count, frame.size,
                                          chunk->counts.checksum, weight, path});
        queue->frames.arena = &queue->arena;
        ew_put_raw(&queue->frames, frame.data, frame.size);
        return 0;
    }
    struct adder a = {.profile = profile, .weight = weight, .path = path, .error = error};
    ew_records records = {0};
    int status = find_records(&a, cache, chunk->descriptions, &records) != 0
                     ? -1
                     : add_chunk_counts(&a, records, chunk->counts);
    ew_arena_free(&a.scratch);
    return status;
}

static int by_known_chunk(const void *left, const void *right)
{
    const struct ew_queued_counts *a = left, *b = right;
    return EW_COMPARE(a->known, b->known);
}

int ew_chunks_add_queued(struct ew_profile *profile, const struct ew_chunk_cache *cache,
                         struct ew_error *error)
{
    struct ew_chunk_queue *queue = cache->queue;
    struct adder a = {.profile = profile, .error = error};
    ew_sort_by_leading_number(queue->counts.at, queue->counts.count, sizeof *queue->counts.at,
                              by_known_chunk);
    int status = 0;
    for (size_t i = 0; status == 0 && i < queue->counts.count; i++) {
        const struct ew_queued_counts *queued = &queue->counts.at[i];
        a.weight = queued->weight;
        a.path = queued->path;
        struct ew_part part = {{queue->frames.at + queued->offset, queued->size}, queued->checksum};
        status = add_chunk_counts(&a, cache->known.at[queued->known].records, part);
        ew_arena_clear(&a.scratch);
    }
    ew_arena_free(&a.scratch);
    queue->counts.count = queue->frames.count = 0;
    return status;
}

bool ew_chunk_cache_has_copy(const struct ew_chunk_cache *cache, struct ew_part descriptions)
{
    uint32_t known =
        cache->queue ? ew_map_get(&cache->by_checksum, descriptions.checksum) : EW_NONE;
    if (known >= cache->known.count)
        return false;
    struct ew_bytes copy = cache->known.at[known].descriptions.bytes;
    return copy.size == descriptions.bytes.size &&
           memcmp(copy.data, descriptions.bytes.data, copy.size) == 0;
}

/* Reads what encode_counts wrote, and returns the sum. */
static uint64_t sum_counts(struct ew_reader *in)
{
    uint64_t sum = 0;
    for (uint32_t left = ew_get_count(in); left > 0; left--) {
        ew_get_number(in);
        sum = ew_add_saturating(sum, ew_get_number(in));
    }
    return sum;
}

int ew_chunk_weigh(struct ew_arena *arena, const struct ew_chunk *chunk, ew_weights *weights,
                   const char *path, struct ew_error *error)
{
    enum { NUMBERS_IN_A_BIN = 3 };
    struct ew_bytes plain;
    if (ew_part_read(arena, chunk->counts, EW_FRAME_COUNTS, &plain, path, error) != 0)
        return -1;
    struct ew_reader in = ew_read(plain);
    while (ew_left(&in) > 0) {
        ew_get_number(&in);
        uint64_t weight = sum_counts(&in);
        if (weight > 0)
            EW_PUSH(arena, *weights, weight);
        for (size_t left = NUMBERS_IN_A_BIN * (size_t)ew_get_count(&in); left > 0; left--)
            ew_get_number(&in);
        for (uint32_t left = ew_get_count(&in); left > 0; left--) {
            ew_inline_stack_decode(&in);
            sum_counts(&in);
        }
    }
    return in.failed ? ew_fail_damaged(error, path, MALFORMED_COUNTS) : 0;
}
