/* .profraw: a dump of the program's own sections. Several may follow each other in one file. */
#include "profdata/llvm/formats.h"
#include "profdata/llvm/names.h"

/* The versions of clang 14 to 17, of clang 18, and of clang 19 on. */
enum { OLDEST = 8, WITH_BITMAPS, WITH_VTABLES };

/* As the newest version has them. */
struct header {
    uint64_t magic, version, binary_id_bytes, record_count, padding_before_counters, counter_count,
        padding_after_counters, bitmap_bytes, padding_after_bitmap, name_bytes, counters_delta,
        bitmap_delta, names_delta, vtable_count, vtable_name_bytes, last_value_kind;
};

struct record {
    uint64_t name_hash, hash, counters_offset, bitmap_offset, address, values;
    uint32_t counters;
    uint16_t sites[EW_LLVM_VALUE_KINDS], padding;
    uint32_t bitmap_bytes;
};

struct sections {
    struct header header;
    uint32_t version, record_bytes;
    struct ew_bytes records, counters, bitmap, packed_names;
    /* Unpacked only when a function is new to the profile. */
    struct ew_llvm_names names;
};

static void read_header(struct ew_reader *in, struct sections *s)
{
    struct header *h = &s->header;
    h->magic = ew_get_u64(in);
    h->version = ew_get_u64(in);
    s->version = (uint32_t)h->version;
    s->record_bytes = s->version == OLDEST ? 48 : sizeof(struct record);
    const struct {
        uint64_t *field;
        uint32_t since;
    } fields[] = {{&h->binary_id_bytes, OLDEST},
                  {&h->record_count, OLDEST},
                  {&h->padding_before_counters, OLDEST},
                  {&h->counter_count, OLDEST},
                  {&h->padding_after_counters, OLDEST},
                  {&h->bitmap_bytes, WITH_BITMAPS},
                  {&h->padding_after_bitmap, WITH_BITMAPS},
                  {&h->name_bytes, OLDEST},
                  {&h->counters_delta, OLDEST},
                  {&h->bitmap_delta, WITH_BITMAPS},
                  {&h->names_delta, OLDEST},
                  {&h->vtable_count, WITH_VTABLES},
                  {&h->vtable_name_bytes, WITH_VTABLES},
                  {&h->last_value_kind, OLDEST}};
    for (size_t i = 0; i < EW_LENGTH(fields); i++)
        if (s->version >= fields[i].since)
            *fields[i].field = ew_get_u64(in);
}

static int read_sections(const struct ew_llvm_input *input, struct ew_reader *in,
                         struct sections *s)
{
    static const unsigned indexed_versions[] = {EW_LLVM_OLDEST, EW_LLVM_WITH_BITMAPS,
                                                EW_LLVM_USUAL};
    const struct header *header = &s->header;
    read_header(in, s);
    if (in->failed || header->magic != EW_LLVM_RAW_MAGIC)
        return ew_llvm_fail(input, "it is cut short");
    if (s->version < OLDEST || s->version > WITH_VTABLES)
        return ew_fail(input->error,
                       "%s: raw profile version %u is not %d to %d, those of clang 14 to 22; "
                       "convert it with its own llvm-profdata",
                       input->path, s->version, OLDEST, WITH_VTABLES);
    ew_llvm_need_version(input->profile, indexed_versions[s->version - OLDEST]);
    if (header->vtable_count > 0)
        return ew_fail(input->error, "%s: vtable profiles are not supported; use llvm-profdata",
                       input->path);
    if (ew_llvm_take_flags(input->profile, header->version >> 32 << 32, input->path,
                           input->error) != 0)
        return -1;
    if (ew_llvm_read_binary_ids(input, ew_get_raw(in, header->binary_id_bytes)) != 0)
        return -1;
    s->records = ew_get_raw(in, ew_multiply_saturating(header->record_count, s->record_bytes));
    ew_get_raw(in, header->padding_before_counters);
    s->counters = ew_get_raw(in, ew_multiply_saturating(header->counter_count, sizeof(uint64_t)));
    ew_get_raw(in, header->padding_after_counters);
    s->bitmap = ew_get_raw(in, header->bitmap_bytes);
    ew_get_raw(in, header->padding_after_bitmap);
    s->packed_names = ew_get_raw(in, header->name_bytes);
    ew_get_raw(in, -header->name_bytes % 8);
    return in->failed ? ew_llvm_fail(input, "it is cut short") : 0;
}

static struct record record_at(const struct sections *s, size_t index)
{
    const uint8_t *at = s->records.data + index * s->record_bytes;
    struct record record = {0};
    if (s->version == OLDEST) {
        size_t head = offsetof(struct record, bitmap_offset);
        memcpy(&record, at, head);
        memcpy((char *)&record + offsetof(struct record, address), at + head,
               s->record_bytes - head);
        return record;
    }
    memcpy(&record, at, sizeof record);
    if (s->version == WITH_BITMAPS) { /* it has one kind of site fewer */
        memcpy(&record.bitmap_bytes, at + offsetof(struct record, sites[EW_LLVM_VTABLES]),
               sizeof record.bitmap_bytes);
        record.sites[EW_LLVM_VTABLES] = 0;
    }
    return record;
}

static bool holds(struct ew_bytes section, uint64_t offset, uint64_t size_bytes)
{
    return size_bytes == 0 || (offset <= section.size && size_bytes <= section.size - offset);
}

/* NULL on failure. */
static struct ew_llvm_record *find_record(const struct ew_llvm_input *input, struct sections *s,
                                          const struct record *raw, struct ew_llvm_shape shape)
{
    const struct ew_llvm_record *known = ew_llvm_find(input->profile, raw->name_hash, raw->hash);
    const char *name = known ? known->name : NULL;
    if (!known && (s->names.all.count > 0 ||
                   ew_llvm_unpack_names(input->scratch, s->packed_names, &s->names)))
        name = ew_llvm_name_of(&s->names, raw->name_hash);
    if (name)
        return ew_llvm_intern(input->profile, name, raw->name_hash, raw->hash, shape, input->path,
                              input->error);
    (void)ew_llvm_fail(input, "a function's name is missing");
    return NULL;
}

static uint64_t offset_of(const struct ew_llvm_program *program, const struct record *raw)
{
    return raw->address ? raw->address - program->base : UINT64_MAX;
}

/* Rebuilds the cached function table, unless this profile is of the same program as the last. */
static void recognize_program(struct ew_llvm_program *program, const struct sections *s)
{
    size_t count = s->header.record_count;
    bool is_same = program->count == count;
    program->base = 0;
    for (size_t i = 0; i < count && (is_same || !program->base); i++) {
        struct record raw = record_at(s, i);
        program->base = program->base ? program->base : raw.address;
        is_same = is_same && program->functions[i].name_hash == raw.name_hash &&
                  program->functions[i].offset == offset_of(program, &raw);
    }
    if (is_same)
        return;
    ew_arena_clear(&program->arena);
    program->count = count;
    program->functions = EW_NEW(&program->arena, struct ew_llvm_function, count);
    program->by_offset = (struct ew_map){0};
    for (uint32_t i = 0; i < count; i++) {
        struct record raw = record_at(s, i);
        program->functions[i] =
            (struct ew_llvm_function){raw.name_hash, offset_of(program, &raw), NULL};
        if (raw.address)
            *ew_map_slot(&program->arena, &program->by_offset, offset_of(program, &raw)) = i;
    }
}

/* Tests for all zeros first, since most functions never ran. */
static void add_counters(uint64_t *into, const uint8_t *counters, uint32_t count, uint64_t weight)
{
    uint64_t any = 0, value;
    for (uint32_t c = 0; c < count; c++)
        any |= *(uint64_t *)memcpy(&value, counters + c * sizeof value, sizeof value);
    for (uint32_t c = 0; any && c < count; c++)
        ew_llvm_add_count(&into[c],
                          *(uint64_t *)memcpy(&value, counters + c * sizeof value, sizeof value),
                          weight);
}

/* `values` reads the value data after the sections. `*claimed` accumulates the records' counters
 * and sites, to check them against the file's size. */
static int add_record(const struct ew_llvm_input *input, struct sections *s, size_t index,
                      struct ew_reader *values, uint64_t *claimed)
{
    struct record raw = record_at(s, index);
    struct ew_llvm_shape shape = {
        raw.counters, raw.bitmap_bytes, {raw.sites[0], raw.sites[1], raw.sites[2]}};
    uint64_t counters_at = raw.counters_offset - s->header.counters_delta + index * s->record_bytes;
    uint64_t bitmap_at = raw.bitmap_offset - s->header.bitmap_delta + index * s->record_bytes;
    uint32_t sites = shape.sites[0] + shape.sites[1] + shape.sites[2];
    *claimed += (uint64_t)raw.counters + raw.bitmap_bytes + sites;
    if (raw.counters == 0 || !holds(s->counters, counters_at, raw.counters * sizeof(uint64_t)) ||
        !holds(s->bitmap, bitmap_at, raw.bitmap_bytes) || *claimed > 4 * input->file.size)
        return ew_llvm_fail(input, "a function's counters are out of bounds");
    struct ew_llvm_program *program = &input->profile->program;
    struct ew_llvm_record *record = program->functions[index].record;
    if (!record || record->hash != raw.hash || memcmp(&record->shape, &shape, sizeof shape) != 0)
        record = program->functions[index].record = find_record(input, s, &raw, shape);
    if (!record)
        return -1;
    add_counters(record->counters, s->counters.data + counters_at, raw.counters, input->weight);
    for (uint32_t b = 0; input->weight > 0 && b < raw.bitmap_bytes; b++)
        record->bitmap[b] |= s->bitmap.data[bitmap_at + b];
    if (sites > 0)
        ew_llvm_add_values(input, values, record, program);
    return values->failed ? ew_llvm_fail(input, "its value data is cut short or malformed") : 0;
}

int ew_llvm_read_raw(const struct ew_llvm_input *input)
{
    uint64_t claimed = 0;
    for (struct ew_reader in = ew_read(input->file); ew_left(&in) > 0;) {
        struct sections s = {0};
        if (read_sections(input, &in, &s) != 0)
            return -1;
        recognize_program(&input->profile->program, &s);
        for (size_t i = 0; i < s.header.record_count; i++)
            if (add_record(input, &s, i, &in, &claimed) != 0)
                return -1;
        while (ew_left(&in) > 0 && *in.at == 0)
            in.at++;
    }
    return 0;
}
