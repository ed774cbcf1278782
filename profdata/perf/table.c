#include "profdata/perf/table.h"

#include "base/text/text.h"
#include "profdata/llvm/profile.h"

/* The bits of the byte after a probe's index. */
enum { TYPE_MASK = 0xf, IS_SENTINEL = 0x20, HAS_DISCRIMINATOR = 0x40, IS_RELATIVE = 0x80 };

struct parser {
    struct ew_arena *arena;
    struct ew_reader in;
    ew_symbols symbols; /* by hash, and then in the linker's order */
    struct ew_sampled_binary *binary;
    struct ew_map module_of;
    /* The state of the current tree. */
    uint64_t symbol_hash, offset;
};

struct ew_symbol ew_symbol_for(const char *name, const char *file, uint64_t address,
                               uint64_t size_bytes)
{
    return (struct ew_symbol){
        ew_llvm_name_hash(ew_bytes_of(name)), address, size_bytes, file, 0, 0};
}

static uint64_t get_signed(struct ew_reader *in)
{
    const uint8_t *start = in->at;
    uint64_t value = ew_get_number(in);
    size_t bits = 7 * (size_t)(in->at - start);
    return !in->failed && bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value;
}

static void read_mark(struct parser *p, uint64_t owner)
{
    uint64_t index = ew_get_number(&p->in);
    uint8_t flags = 0;
    ew_get_into(&p->in, &flags, 1);
    if (flags & IS_SENTINEL)
        p->symbol_hash = ew_get_u64(&p->in);
    else if (flags & IS_RELATIVE)
        p->offset += get_signed(&p->in);
    else
        ew_reject(&p->in);
    if (flags & HAS_DISCRIMINATOR)
        ew_get_number(&p->in);
    if (!(flags & (IS_SENTINEL | TYPE_MASK)) && ew_map_has(&p->module_of, owner))
        EW_PUSH(p->arena, p->binary->ranges,
                (struct ew_range){.start = p->offset,
                                  .owner = owner,
                                  .index = index,
                                  .serial = p->binary->ranges.count});
}

/* Static functions of one name are told apart by their files' names, and then by their order. */
static struct ew_symbol *find_symbol(struct parser *p, uint64_t owner)
{
    size_t first, end;
    EW_FIRST_WHERE(first, p->symbols.count, p->symbols.at[first].name_hash >= p->symbol_hash);
    EW_FIRST_WHERE(end, p->symbols.count, p->symbols.at[end].name_hash > p->symbol_hash);
    if (end == first + 1)
        return &p->symbols.at[first];
    const char *file = p->binary->modules.at[ew_map_get(&p->module_of, owner)].file;
    struct ew_symbol *global = NULL;
    for (size_t i = first; i < end; i++) {
        struct ew_symbol *symbol = &p->symbols.at[i];
        if (strcmp(symbol->file, file) == 0 && (symbol->owner == 0 || symbol->owner == owner))
            return symbol;
        global = *symbol->file ? global : symbol;
    }
    return global;
}

/* The tree's shape does not matter here, so this only counts the nodes still to be read. */
static void read_tree(struct parser *p)
{
    __typeof__(p->binary->ranges) *ranges = &p->binary->ranges;
    size_t first = ranges->count;
    p->offset = 0;
    for (uint64_t left = 1, seen = 0; left > 0 && !p->in.failed; left--, seen++) {
        if (seen > 0)
            ew_get_number(&p->in); /* the call that it was inlined at */
        uint64_t owner = ew_get_u64(&p->in);
        p->symbol_hash = seen == 0 ? owner : p->symbol_hash;
        uint32_t marks = ew_get_count(&p->in);
        left += ew_get_below(&p->in, ew_left(&p->in) + 1);
        for (; marks > 0 && !p->in.failed; marks--)
            read_mark(p, owner);
    }
    struct ew_symbol *symbol =
        ranges->count > first ? find_symbol(p, ranges->at[first].owner) : NULL;
    size_t kept = first;
    for (size_t i = first; symbol && i < ranges->count; i++) {
        struct ew_range range = ranges->at[i];
        symbol->owner = ranges->at[first].owner;
        range.end = symbol->address + symbol->size_bytes;
        range.start += symbol->address;
        if (range.start - symbol->address < symbol->size_bytes)
            ranges->at[kept++] = range;
    }
    ranges->count = kept;
}

static int by_hash(const void *left, const void *right)
{
    const struct ew_symbol *a = left, *b = right;
    return a->name_hash != b->name_hash ? EW_COMPARE(a->name_hash, b->name_hash)
                                        : EW_COMPARE(a->serial, b->serial);
}

static int by_start(const void *left, const void *right)
{
    const struct ew_range *a = left, *b = right;
    return a->start != b->start ? EW_COMPARE(a->start, b->start) : EW_COMPARE(a->serial, b->serial);
}

bool ew_table_read(struct ew_arena *arena, struct ew_bytes table, ew_symbols symbols,
                   struct ew_sampled_binary *binary)
{
    struct parser p = {.arena = arena, .in = ew_read(table), .symbols = symbols, .binary = binary};
    for (uint32_t m = 0; m < binary->modules.count; m++)
        *ew_map_slot(arena, &p.module_of, binary->modules.at[m].owner) = m;
    for (size_t i = 0; i < symbols.count; i++)
        symbols.at[i].serial = i;
    EW_SORT(symbols, by_hash);
    while (ew_left(&p.in) > 0)
        read_tree(&p);
    EW_SORT(binary->ranges, by_start);
    for (size_t i = 1; i < binary->ranges.count; i++)
        binary->ranges.at[i - 1].end =
            EW_MIN(binary->ranges.at[i - 1].end, binary->ranges.at[i].start);
    return table.size > 0 && !p.in.failed;
}
