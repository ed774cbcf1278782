#include "profdata/llvm/coverage_mapping.h"

#include "profdata/format/frame.h"

enum { MCDC_DECISION = 5, MCDC_BRANCH = 6, EXPANSION_BIT = 4, MOST_COUNTERS = 1 << 24 };
static const uint32_t GAP_BIT = 1U << 31;

bool ew_llvm_read_file_names(struct ew_arena *arena, struct ew_bytes bytes, ew_strings *files)
{
    struct ew_reader in = ew_read(bytes);
    uint64_t count = ew_get_number(&in), plain_size = ew_get_number(&in);
    struct ew_bytes packed = ew_get_bytes(&in), plain;
    if (packed.size > 0) {
        if (!ew_inflate(arena, packed, plain_size, &plain))
            return false;
        in = ew_read(plain);
    }
    for (; count > 0 && !in.failed; count--) {
        struct ew_bytes name = ew_get_bytes(&in);
        EW_PUSH(arena, *files, ew_copy(arena, name.data, name.size));
    }
    return !in.failed;
}

struct parser {
    struct ew_arena *arena;
    struct ew_reader in;
    struct ew_llvm_mapping *mapping;
    size_t expression_count;
};

static uint32_t check_counter(struct parser *p, uint32_t counter)
{
    uint32_t tag = ew_llvm_tag(counter), index = counter >> 2;
    if (tag == EW_LLVM_COUNTER ? index >= MOST_COUNTERS
                               : tag != EW_LLVM_ZERO && index >= p->expression_count) {
        ew_reject(&p->in);
        return EW_LLVM_ZERO;
    }
    if (tag == EW_LLVM_COUNTER)
        p->mapping->counter_count = EW_MAX(p->mapping->counter_count, index + 1);
    return counter;
}

static uint32_t get_u32(struct parser *p)
{
    return ew_get_below(&p->in, EW_NONE);
}

/* Returns the kind as stored, which may be one of MC/DC. */
static uint32_t read_kind(struct parser *p, struct ew_llvm_region *region)
{
    uint32_t code = get_u32(p), kind = code >> 3;
    if (ew_llvm_tag(code) != EW_LLVM_ZERO) {
        region->counter = check_counter(p, code);
        return EW_LLVM_CODE;
    }
    if (code & EXPANSION_BIT) {
        region->expanded = kind;
        if (kind == 0 || kind >= p->mapping->views.count)
            ew_reject(&p->in);
        return EW_LLVM_EXPANSION;
    }
    if (kind == EW_LLVM_BRANCH || kind == MCDC_BRANCH) {
        region->counter = check_counter(p, get_u32(p));
        region->false_counter = check_counter(p, get_u32(p));
    }
    for (int unused = kind == MCDC_BRANCH ? 3 : kind == MCDC_DECISION ? 2 : 0; unused > 0; unused--)
        get_u32(p);
    if (kind == EW_LLVM_EXPANSION || kind > MCDC_BRANCH)
        ew_reject(&p->in);
    return kind == MCDC_BRANCH ? EW_LLVM_BRANCH : kind;
}

static void read_regions(struct parser *p, uint32_t view)
{
    struct ew_llvm_mapping *mapping = p->mapping;
    size_t first = mapping->regions.count;
    for (uint32_t left = ew_get_count(&p->in), line = 0; left > 0; left--) {
        struct ew_llvm_region region = {.view = view};
        uint32_t kind = read_kind(p, &region);
        region.start.line = line += get_u32(p);
        region.start.column = get_u32(p);
        region.end.line = line + get_u32(p);
        region.end.column = get_u32(p);
        region.kind = region.end.column & GAP_BIT ? EW_LLVM_GAP : (enum ew_llvm_region_kind)kind;
        region.end.column &= ~GAP_BIT;
        if (line == 0 || region.end.line < line)
            ew_reject(&p->in);
        if (kind != MCDC_DECISION)
            EW_PUSH(p->arena, mapping->regions, region);
    }
    mapping->views.at[view].first_region = (uint32_t)first;
    mapping->views.at[view].region_count = (uint32_t)(mapping->regions.count - first);
}

/* A depth-first search without recursion: a switch's sum is as deep as it has labels. */
static void order_expressions(struct parser *p)
{
    enum { UNSEEN, OPEN, DONE };
    struct ew_llvm_mapping *mapping = p->mapping;
    uint8_t *state = EW_NEW(p->arena, uint8_t, 4 * p->expression_count);
    ew_ids stack = {0};
    EW_EACH (region, mapping->regions) {
        EW_PUSH(p->arena, stack, region->counter);
        EW_PUSH(p->arena, stack, region->false_counter);
    }
    while (stack.count > 0 && !p->in.failed) {
        uint32_t counter = stack.at[stack.count - 1];
        if (ew_llvm_tag(counter) < EW_LLVM_DIFFERENCE || state[counter] == DONE) {
            stack.count--;
        } else if (state[counter]++ == OPEN) {
            EW_PUSH(p->arena, mapping->order, counter);
        } else {
            struct ew_llvm_expression used = mapping->expressions.at[counter >> 2];
            for (int i = 0; i < 2; i++) {
                uint32_t operand = i ? used.right : used.left;
                if (ew_llvm_tag(operand) >= EW_LLVM_DIFFERENCE && state[operand] == OPEN)
                    ew_reject(&p->in);
                EW_PUSH(p->arena, stack, operand);
            }
        }
    }
}

bool ew_llvm_read_mapping(struct ew_arena *arena, struct ew_bytes bytes, size_t file_count,
                          struct ew_llvm_mapping *mapping)
{
    struct parser p = {.arena = arena, .in = ew_read(bytes), .mapping = mapping};
    *mapping = (struct ew_llvm_mapping){0};
    for (uint32_t left = ew_get_count(&p.in); left > 0; left--)
        EW_PUSH(arena, mapping->views,
                (struct ew_llvm_view){.file = ew_get_below(&p.in, file_count)});
    p.expression_count = ew_get_count(&p.in);
    for (size_t i = 0; i < p.expression_count; i++) {
        uint32_t left = check_counter(&p, get_u32(&p));
        EW_PUSH(arena, mapping->expressions,
                (struct ew_llvm_expression){left, check_counter(&p, get_u32(&p))});
    }
    for (uint32_t view = 0; view < mapping->views.count; view++)
        read_regions(&p, view);
    order_expressions(&p);
    return !p.in.failed;
}

struct ew_llvm_values ew_llvm_evaluate(struct ew_arena *arena,
                                       const struct ew_llvm_mapping *mapping,
                                       const uint64_t *counters)
{
    struct ew_llvm_values values = {
        counters, ew_arena_alloc(arena, mapping->expressions.count, sizeof *values.expressions)};
    EW_EACH (counter, mapping->order) {
        struct ew_llvm_expression used = mapping->expressions.at[*counter >> 2];
        uint64_t left = ew_llvm_value(values, used.left), right = ew_llvm_value(values, used.right);
        bool adds = ew_llvm_tag(*counter) == EW_LLVM_SUM;
        values.expressions[*counter >> 2][adds] = adds ? left + right : left - right;
    }
    return values;
}
