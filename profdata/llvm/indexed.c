/* .profdata: a header, summaries, and an on-disk hash table from names to their records. */
#include "profdata/llvm/formats.h"
#include "profdata/model/summary.h"

enum { CONTEXT_HASH_BIT = 60 };

/* The words of the header. Those from MEMORY on were added by later versions. */
enum { VERSION_WORD = 1, TABLE = 4, MEMORY, BINARY_IDS, TRACES, VTABLE_NAMES, MOST_HEADER_WORDS };

static size_t header_bytes(unsigned version)
{
    return sizeof(uint64_t) *
           (MEMORY + (version >= 8) + (version >= 9) + (version >= 10) + (version >= 12));
}

static int read_record(const struct ew_llvm_input *input, struct ew_reader *in, const char *name,
                       uint64_t name_hash, unsigned version)
{
    uint64_t hash = ew_get_u64(in);
    struct ew_reader counters = ew_read(ew_get_raw(in, ew_multiply_saturating(ew_get_u64(in), 8)));
    struct ew_reader bitmap = ew_read(ew_get_raw(
        in, version >= EW_LLVM_WITH_BITMAPS ? ew_multiply_saturating(ew_get_u64(in), 8) : 0));
    struct ew_llvm_shape shape = {.counters = (uint32_t)(ew_left(&counters) / 8),
                                  .bitmap_bytes = (uint32_t)(ew_left(&bitmap) / 8)};
    if (!ew_llvm_peek_sites(*in, &shape))
        return ew_llvm_fail(input, "a function's record is malformed");
    struct ew_llvm_record *record =
        ew_llvm_intern(input->profile, name, name_hash, hash, shape, input->path, input->error);
    if (!record)
        return -1;
    for (uint32_t c = 0; c < shape.counters; c++)
        ew_llvm_add_count(&record->counters[c], ew_get_u64(&counters), input->weight);
    for (uint32_t b = 0; input->weight > 0 && b < shape.bitmap_bytes; b++)
        record->bitmap[b] |= (uint8_t)ew_get_u64(&bitmap);
    ew_llvm_add_values(input, in, record, NULL);
    return in->failed ? ew_llvm_fail(input, "a function's record is malformed") : 0;
}

/* `text` is room for the name. */
static int read_item(const struct ew_llvm_input *input, struct ew_reader *in, unsigned version,
                     struct ew_llvm_share share, struct ew_writer *text)
{
    uint64_t name_hash = ew_get_u64(in), name_bytes = ew_get_u64(in), data_bytes = ew_get_u64(in);
    struct ew_bytes name = ew_get_raw(in, name_bytes);
    struct ew_reader data = ew_read(ew_get_raw(in, data_bytes));
    if (!in->failed && ((name_hash >> 32) * share.count) >> 32 != share.index)
        return 0;
    if (in->failed || ew_llvm_name_hash(name) != name_hash)
        return ew_llvm_fail(input, "a function's entry is malformed");
    text->count = 0;
    ew_put_raw(text, name.data, name.size);
    ew_put_string(text, "");
    while (ew_left(&data) > 0)
        if (read_record(input, &data, (const char *)text->at, name_hash, version) != 0)
            return -1;
    return 0;
}

int ew_llvm_read_share(const struct ew_llvm_input *input, struct ew_llvm_share share)
{
    struct ew_reader in = ew_read(input->file), table = in;
    uint64_t header[MOST_HEADER_WORDS] = {0};
    ew_get_into(&in, header, header_bytes(EW_LLVM_OLDEST));
    unsigned version = (uint32_t)header[VERSION_WORD];
    if (!in.failed && (version < EW_LLVM_OLDEST || version > EW_LLVM_WITH_SHORT_HASHES))
        return ew_fail(input->error,
                       "%s: indexed profile version %u is %s than this Edgewise reads (%d to %d); "
                       "use llvm-profdata",
                       input->path, version, version < EW_LLVM_OLDEST ? "older" : "newer",
                       EW_LLVM_OLDEST, EW_LLVM_WITH_SHORT_HASHES);
    if (ew_llvm_take_flags(input->profile, header[VERSION_WORD] >> 32 << 32, input->path,
                           input->error) != 0)
        return -1;
    ew_llvm_need_version(input->profile, EW_MIN(version, EW_LLVM_USUAL));
    ew_get_into(&in, header + MEMORY, header_bytes(version) - header_bytes(EW_LLVM_OLDEST));
    struct ew_reader ids = table;
    ew_get_raw(&ids, header[BINARY_IDS]);
    if (header[BINARY_IDS] != 0 &&
        ew_llvm_read_binary_ids(input, ew_get_raw(&ids, ew_get_u64(&ids))) != 0)
        return -1;
    for (int summaries = header[VERSION_WORD] & EW_LLVM_CONTEXT ? 2 : 1; summaries > 0;
         summaries--) {
        uint64_t fields = ew_get_u64(&in), cutoffs = ew_get_u64(&in);
        ew_get_raw(&in, ew_multiply_saturating(fields, 8));
        ew_get_raw(&in, ew_multiply_saturating(cutoffs, 24));
    }
    ew_get_raw(&table, header[TABLE]);
    uint64_t buckets = ew_get_u64(&table), items = ew_get_u64(&table);
    ew_get_raw(&table, ew_multiply_saturating(buckets, 8));
    ew_get_raw(&table, (uint64_t)8 * ((version >= 9) + (version >= 12)));
    struct ew_writer name = {.arena = input->scratch};
    /* The buckets follow each other, so the table itself is not needed to read them all. */
    for (uint16_t in_bucket = 0; items > 0 && !in.failed && !table.failed; items--, in_bucket--) {
        if (in_bucket == 0)
            ew_get_into(&in, &in_bucket, sizeof in_bucket);
        if (read_item(input, &in, version, share, &name) != 0)
            return -1;
    }
    return in.failed || table.failed || ids.failed ? ew_llvm_fail(input, "it is cut short") : 0;
}

int ew_llvm_read_indexed(const struct ew_llvm_input *input)
{
    return ew_llvm_read_share(input, (struct ew_llvm_share){0, 1});
}

static void write_summary(struct ew_writer *out, const struct ew_llvm_profile *profile,
                          bool context)
{
    struct ew_distribution distribution = {0};
    uint64_t largest[2] = {0, 0}; /* among first counters, and among the others */
    EW_EACH (record, profile->records) {
        if (profile->flags & EW_LLVM_CONTEXT &&
            ((*record)->hash >> CONTEXT_HASH_BIT & 1) != context)
            continue;
        ew_distribution_add_function(&distribution, (*record)->counters, (*record)->shape.counters);
        for (uint32_t c = 0; c < (*record)->shape.counters; c++)
            largest[c > 0] = EW_MAX(largest[c > 0], (*record)->counters[c]);
    }
    struct ew_summary summary = ew_distribution_summarize(&distribution, 1);
    const uint64_t fields[] = {6,          EW_CUTOFF_COUNT, summary.functions, summary.counts,
                               largest[0], summary.largest, largest[1],        summary.total};
    ew_put_raw(out, fields, sizeof fields);
    for (int c = 0; c < EW_CUTOFF_COUNT; c++)
        ew_put_raw(out,
                   (const uint64_t[]){ew_cutoffs[c], summary.at[c].least, summary.at[c].counts},
                   3 * sizeof(uint64_t));
}

struct entry {
    uint64_t bucket, name_hash;
    const struct ew_llvm_record *record;
};

static int by_bucket(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->bucket != b->bucket         ? EW_COMPARE(a->bucket, b->bucket)
           : a->name_hash != b->name_hash ? EW_COMPARE(a->name_hash, b->name_hash)
                                          : EW_COMPARE(a->record->hash, b->record->hash);
}

static void patch(struct ew_writer *out, size_t offset, uint64_t value)
{
    memcpy(out->at + offset, &value, sizeof value);
}

/* Writes the records of one name, and returns the entry after them. */
static const struct entry *write_item(struct ew_writer *out, const struct entry *first,
                                      const struct entry *end, unsigned version)
{
    const char *name = first->record->name;
    ew_put_raw(out, (const uint64_t[]){first->name_hash, strlen(name), 0}, 3 * sizeof(uint64_t));
    size_t size_at = out->count - sizeof(uint64_t);
    ew_put_raw(out, name, strlen(name));
    size_t start = out->count;
    const struct entry *at = first;
    for (; at < end && at->name_hash == first->name_hash; at++) {
        const struct ew_llvm_record *record = at->record;
        ew_put_u64(out, record->hash);
        ew_put_u64(out, record->shape.counters);
        ew_put_raw(out, record->counters, record->shape.counters * sizeof(uint64_t));
        if (version >= EW_LLVM_WITH_BITMAPS)
            ew_put_u64(out, record->shape.bitmap_bytes);
        for (uint32_t b = 0; b < record->shape.bitmap_bytes; b++)
            ew_put_u64(out, record->bitmap[b]);
        ew_llvm_put_values(out, record);
    }
    patch(out, size_at, out->count - start);
    return at;
}

/* Slightly overestimates a record's size, so that the output buffer need not be reallocated. */
static size_t estimate_bytes(const struct ew_llvm_record *record)
{
    enum { FIXED_BYTES = 96, BYTES_FOR_A_SITE = 32 };
    const struct ew_llvm_shape *shape = &record->shape;
    return FIXED_BYTES + strlen(record->name) +
           sizeof(uint64_t) * ((size_t)shape->counters + shape->bitmap_bytes) +
           BYTES_FOR_A_SITE *
               ((size_t)shape->sites[EW_LLVM_CALL_TARGETS] + shape->sites[EW_LLVM_SIZES]);
}

/* Writes the buckets and then their table, and returns where that starts. */
static size_t write_table(struct ew_writer *out, const struct ew_llvm_profile *profile)
{
    size_t count = profile->records.count, bucket_count = 1, items = 0, bytes = 0;
    while (3 * bucket_count < 4 * count)
        bucket_count *= 2;
    struct entry *entries = EW_NEW(out->arena, struct entry, count);
    for (size_t i = 0; i < count; i++) {
        const struct ew_llvm_record *record = profile->records.at[i];
        entries[i] =
            (struct entry){record->name_hash & (bucket_count - 1), record->name_hash, record};
        bytes += estimate_bytes(record);
    }
    ew_sort(entries, count, sizeof *entries, by_bucket);
    EW_RESERVE(out->arena, *out, bytes);

    uint64_t *offsets = EW_NEW(out->arena, uint64_t, bucket_count);
    for (const struct entry *at = entries, *end = entries + count; at < end;) {
        uint64_t bucket = at->bucket;
        uint16_t names = 0;
        offsets[bucket] = out->count;
        ew_put_raw(out, &names, sizeof names);
        for (; at < end && at->bucket == bucket; names++)
            at = write_item(out, at, end, profile->version);
        memcpy(out->at + offsets[bucket], &names, sizeof names);
        items += names;
    }
    ew_put_raw(out, &(uint64_t){0}, -out->count % 8);
    size_t start = out->count;
    ew_put_u64(out, bucket_count);
    ew_put_u64(out, items);
    ew_put_raw(out, offsets, bucket_count * sizeof *offsets);
    return start;
}

/* Clang 22 truncates front-end function hashes to 60 bits, and expects truncated hashes only in
 * version 13, which clang 19 rejects. A raw profile does not name its compiler, so the width of its
 * hashes decides. */
static unsigned choose_version(const struct ew_llvm_profile *profile)
{
    if (profile->version < EW_LLVM_USUAL)
        return profile->version;
    uint64_t bits = 0;
    EW_EACH (record, profile->records)
        bits |= (*record)->hash;
    return !(profile->flags & EW_LLVM_IR) && bits >> 48 != 0 && bits >> 60 == 0
               ? EW_LLVM_WITH_SHORT_HASHES
               : EW_LLVM_USUAL;
}

static void write_binary_ids(struct ew_writer *out, const struct ew_llvm_profile *profile)
{
    size_t start = out->count;
    patch(out, BINARY_IDS * sizeof(uint64_t), start);
    ew_put_u64(out, 0);
    EW_EACH (id, profile->binary_ids) {
        ew_put_u64(out, id->size);
        ew_put_raw(out, id->data, id->size);
        ew_put_raw(out, &(uint64_t){0}, -id->size % 8);
    }
    patch(out, start, out->count - start - sizeof(uint64_t));
}

void ew_llvm_write_indexed(struct ew_writer *out, const struct ew_llvm_profile *profile)
{
    unsigned version = choose_version(profile);
    ew_put_raw(out,
               (const uint64_t[MOST_HEADER_WORDS]){EW_LLVM_INDEXED_MAGIC, profile->flags | version},
               header_bytes(version));
    write_summary(out, profile, false);
    if (profile->flags & EW_LLVM_CONTEXT)
        write_summary(out, profile, true);

    patch(out, TABLE * sizeof(uint64_t), write_table(out, profile));
    if (version >= EW_LLVM_WITH_BINARY_IDS)
        write_binary_ids(out, profile);
    if (version >= EW_LLVM_USUAL) {
        patch(out, VTABLE_NAMES * sizeof(uint64_t), out->count);
        ew_put_u64(out, 0);
    }
}
