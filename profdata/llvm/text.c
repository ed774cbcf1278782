/* LLVM's text format: flag rows, then for each function one item a row. */
#include "base/text/text.h"
#include "base/text/lines.h"
#include "profdata/llvm/formats.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const char UNKNOWN_TARGET[] = "** External Symbol **";

static const struct {
    const char *row;
    uint64_t flags;
} FLAG_ROWS[] = {{":ir", EW_LLVM_IR},
                 {":csir", EW_LLVM_IR | EW_LLVM_CONTEXT},
                 {":entry_first", EW_LLVM_ENTRY_FIRST},
                 {":instrument_loop_entries", EW_LLVM_LOOP_ENTRIES},
                 {":fe", 0},
                 {":not_entry_first", 0}};

struct parser {
    const struct ew_llvm_input *input;
    ew_lines lines;
    size_t next;
    bool failed;
};

/* The next row that is neither blank nor a comment, without taking it; "" at the end. */
static const char *peek(struct parser *p)
{
    for (; p->next < p->lines.count; p->next++) {
        struct ew_bytes line = p->lines.at[p->next];
        while (line.size > 0 && isspace(line.data[line.size - 1]))
            line.size--;
        if (line.size > 0 && line.data[0] != '#' && line.data[0] != '\0')
            return ew_copy(p->input->scratch, line.data, line.size);
    }
    return "";
}

static const char *take(struct parser *p)
{
    const char *row = peek(p);
    p->failed |= !*row;
    p->next += !p->failed;
    return row;
}

static uint64_t number_in(struct parser *p, const char *text)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, text[0] == '0' && text[1] == 'x' ? 16 : 10);
    p->failed |= !isdigit((unsigned char)text[0]) || *end || errno;
    return value;
}

/* Parses the number of rows that follow, and fails if the file has fewer left. */
static uint32_t count_in(struct parser *p, const char *text)
{
    uint64_t count = number_in(p, text);
    p->failed |= count > p->lines.count - p->next;
    return p->failed ? 0 : (uint32_t)count;
}

static void read_sites(struct parser *p, struct ew_llvm_record *record)
{
    struct ew_arena *scratch = p->input->scratch;
    uint64_t kind = number_in(p, take(p));
    p->failed |= kind > EW_LLVM_SIZES;
    if (p->failed)
        return;
    record->shape.sites[kind] = count_in(p, take(p));
    record->sites[kind] = EW_NEW(scratch, ew_histogram, record->shape.sites[kind]);
    for (uint32_t s = 0; s < record->shape.sites[kind] && !p->failed; s++) {
        for (uint32_t left = count_in(p, take(p)); left > 0 && !p->failed; left--) {
            const char *row = take(p), *colon = strrchr(row, ':');
            const char *what = ew_copy(scratch, row, colon ? (size_t)(colon - row) : 0);
            struct ew_value_count value = {.count = number_in(p, colon ? colon + 1 : "")};
            value.value = kind == EW_LLVM_SIZES ? number_in(p, what)
                          : strcmp(what, UNKNOWN_TARGET) == 0
                              ? 0
                              : ew_llvm_name_hash(ew_bytes_of(what));
            ew_histogram_add(scratch, &record->sites[kind][s], value, p->input->weight);
        }
    }
}

static struct ew_llvm_record *read_record(struct parser *p)
{
    struct ew_arena *scratch = p->input->scratch;
    struct ew_llvm_record *record = EW_NEW(scratch, struct ew_llvm_record, 1);
    record->name = take(p);
    record->name_hash = ew_llvm_name_hash(ew_bytes_of(record->name));
    record->hash = number_in(p, take(p));
    record->shape.counters = count_in(p, take(p));
    record->counters = EW_NEW(scratch, uint64_t, record->shape.counters);
    for (uint32_t c = 0; c < record->shape.counters && !p->failed; c++)
        ew_llvm_add_count(&record->counters[c], number_in(p, take(p)), p->input->weight);
    record->shape.bitmap_bytes = peek(p)[0] == '$' ? count_in(p, take(p) + 1) : 0;
    record->bitmap = EW_NEW(scratch, uint8_t, record->shape.bitmap_bytes);
    for (uint32_t b = 0; b < record->shape.bitmap_bytes && !p->failed; b++)
        record->bitmap[b] = (uint8_t)number_in(p, take(p)) * (p->input->weight > 0);
    const char *row = peek(p);
    for (uint32_t kinds = *row && !row[strspn(row, "0123456789")] ? count_in(p, take(p)) : 0;
         kinds > 0 && !p->failed; kinds--)
        read_sites(p, record);
    return record;
}

int ew_llvm_read_text(const struct ew_llvm_input *input)
{
    struct parser p = {input, ew_split_lines(input->scratch, input->file), 0, false};
    struct ew_llvm_profile read = {.first_path = input->path};
    while (peek(&p)[0] == ':' && !p.failed) {
        const char *row = take(&p);
        size_t f = 0;
        while (f < EW_LENGTH(FLAG_ROWS) && strcasecmp(row, FLAG_ROWS[f].row) != 0)
            f++;
        p.failed |= f == EW_LENGTH(FLAG_ROWS);
        read.flags |= p.failed ? 0 : FLAG_ROWS[f].flags;
    }
    while (!p.failed && *peek(&p)) {
        struct ew_llvm_record *record = read_record(&p);
        EW_PUSH(input->scratch, read.records, record);
    }
    if (p.failed)
        return ew_fail(input->error,
                       "%s:%zu: not a profile, or a text profile that is malformed here; correct "
                       "it or collect it again",
                       input->path, p.next);
    return input->weight > 0 ? ew_llvm_absorb(input->profile, &read, input->error) : 0;
}

static void write_sites(struct ew_writer *out, const struct ew_llvm_profile *profile,
                        const struct ew_map *named, const struct ew_llvm_record *record, int kind)
{
    ew_text_format(out, "# ValueKind = %s:\n%d\n# NumValueSites:\n%u\n",
                   kind == EW_LLVM_SIZES ? "IPVK_MemOPSize" : "IPVK_IndirectCallTarget", kind,
                   record->shape.sites[kind]);
    for (uint32_t s = 0; s < record->shape.sites[kind]; s++) {
        ew_text_format(out, "%zu\n", record->sites[kind][s].count);
        EW_EACH (value, record->sites[kind][s]) {
            uint32_t target = ew_map_get(named, value->value);
            if (kind == EW_LLVM_SIZES)
                ew_text_number(out, "", value->value);
            else
                ew_text(out,
                        target == EW_NONE ? UNKNOWN_TARGET : profile->records.at[target]->name);
            ew_text_format(out, ":%" PRIu64 "\n", value->count);
        }
    }
}

static int by_name_and_hash(const void *left, const void *right)
{
    const struct ew_llvm_record *a = *(struct ew_llvm_record *const *)left,
                                *b = *(struct ew_llvm_record *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : EW_COMPARE(a->hash, b->hash);
}

void ew_llvm_write_text(struct ew_writer *out, const struct ew_llvm_profile *profile)
{
    ew_text(out, profile->flags & EW_LLVM_CONTEXT ? "# CSIR level Instrumentation Flag\n:csir\n"
                 : profile->flags & EW_LLVM_IR    ? "# IR level Instrumentation Flag\n:ir\n"
                                                  : "");
    ew_text(out, profile->flags & EW_LLVM_ENTRY_FIRST
                     ? "# Always instrument the function entry block\n:entry_first\n"
                     : "");
    ew_text(out, profile->flags & EW_LLVM_LOOP_ENTRIES ? ":instrument_loop_entries\n" : "");
    EW_SORT(profile->records, by_name_and_hash);
    struct ew_map named = {0};
    for (uint32_t r = 0; r < profile->records.count; r++)
        *ew_map_slot(out->arena, &named, profile->records.at[r]->name_hash) = r;
    EW_EACH (each, profile->records) {
        const struct ew_llvm_record *record = *each;
        ew_text_format(out,
                       "%s\n# Func Hash:\n%" PRIu64 "\n# Num Counters:\n%u\n# Counter Values:\n",
                       record->name, record->hash, record->shape.counters);
        for (uint32_t c = 0; c < record->shape.counters; c++)
            ew_text_format(out, "%" PRIu64 "\n", record->counters[c]);
        if (record->shape.bitmap_bytes > 0)
            ew_text_format(out, "# Num Bitmap Bytes:\n$%u\n# Bitmap Byte Values:\n",
                           record->shape.bitmap_bytes);
        for (uint32_t b = 0; b < record->shape.bitmap_bytes; b++)
            ew_text_format(out, b + 1 < record->shape.bitmap_bytes ? "0x%x\n" : "0x%x\n\n",
                           record->bitmap[b]);
        int kinds = (record->shape.sites[EW_LLVM_CALL_TARGETS] > 0) +
                    (record->shape.sites[EW_LLVM_SIZES] > 0);
        if (kinds > 0)
            ew_text_format(out, "# Num Value Kinds:\n%d\n", kinds);
        for (int kind = 0; kind <= EW_LLVM_SIZES; kind++)
            if (record->shape.sites[kind] > 0)
                write_sites(out, profile, &named, record, kind);
        ew_text(out, "\n");
    }
}
