#include "profdata/format/journal.h"

#include "profdata/format/frame.h"

enum { MATCH, LOOP, LAYOUT, REMARK, KINDS };

static void put_numbers(struct ew_writer *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ew_put_number(out, numbers[i]);
}
#define PUT_NUMBERS(out, ...)                                                                      \
    put_numbers((out), (const uint64_t[]){__VA_ARGS__},                                            \
                EW_LENGTH(((const uint64_t[]){__VA_ARGS__})))

static uint32_t get_small(struct ew_reader *in)
{
    return ew_get_below(in, EW_NONE);
}

void ew_journal_put_match(struct ew_writer *out, const struct ew_match_entry *entry)
{
    PUT_NUMBERS(out, MATCH, entry->result, entry->kept_permille);
    ew_put_string(out, entry->name);
    ew_put_string(out, strcmp(entry->name, entry->old_name) == 0 ? "" : entry->old_name);
    ew_put_string(out, entry->old_unit);
}

static struct ew_match_entry get_match(struct ew_reader *in)
{
    struct ew_match_entry entry = {.result =
                                       (enum ew_match_result)ew_get_below(in, EW_UNMATCHED + 1)};
    entry.kept_permille = ew_get_below(in, 1001);
    entry.name = ew_get_string(in);
    entry.old_name = ew_get_string(in);
    entry.old_name = *entry.old_name ? entry.old_name : entry.name;
    entry.old_unit = ew_get_string(in);
    return entry;
}

void ew_journal_put_loop(struct ew_writer *out, const struct ew_loop_entry *entry)
{
    PUT_NUMBERS(out, LOOP, entry->line, entry->blocks, entry->entries, entry->trips);
    ew_put_string(out, entry->function);
    ew_put_string(out, entry->verdict);
}

static struct ew_loop_entry get_loop(struct ew_reader *in)
{
    struct ew_loop_entry entry = {.line = get_small(in)};
    entry.blocks = get_small(in);
    entry.entries = ew_get_number(in);
    entry.trips = ew_get_number(in);
    entry.function = ew_get_string(in);
    entry.verdict = ew_get_string(in);
    return entry;
}

void ew_journal_put_layout(struct ew_writer *out, const struct ew_layout_entry *entry)
{
    const struct ew_cfg *cfg = &entry->cfg;
    PUT_NUMBERS(out, LAYOUT, entry->jumps_before, entry->jumps_after, cfg->block_count);
    for (uint32_t b = 0; b < cfg->block_count; b++) {
        const struct ew_journal_block *block = &entry->blocks[b];
        PUT_NUMBERS(out, block->id, block->copy, block->size_bytes, block->line, block->count,
                    ew_out_degree(cfg, b));
        EW_EACH_OUT (e, cfg, b)
            PUT_NUMBERS(out, cfg->edge[e].dst, entry->edge_count[e]);
    }
    ew_put_number(out, entry->order.count);
    EW_EACH (block, entry->order)
        ew_put_number(out, *block);
    ew_put_string(out, entry->function);
}

static struct ew_layout_entry get_layout(struct ew_arena *arena, struct ew_reader *in)
{
    struct ew_layout_entry entry = {.jumps_before = ew_get_number(in)};
    entry.jumps_after = ew_get_number(in);
    uint32_t block_count = ew_get_count(in);
    entry.blocks = EW_NEW(arena, struct ew_journal_block, block_count);
    ew_edges edges = {0};
    EW_VECTOR(uint64_t) counts = {0};
    for (uint32_t b = 0; b < block_count; b++) {
        struct ew_journal_block *block = &entry.blocks[b];
        block->id = get_small(in);
        block->copy = get_small(in);
        block->size_bytes = get_small(in);
        block->line = get_small(in);
        block->count = ew_get_number(in);
        for (uint32_t left = ew_get_count(in); left > 0; left--) {
            ew_edges_add(arena, &edges, b, ew_get_below(in, block_count));
            EW_PUSH(arena, counts, ew_get_number(in));
        }
    }
    for (uint32_t left = ew_get_count(in); left > 0; left--)
        EW_PUSH(arena, entry.order, ew_get_below(in, block_count));
    entry.function = ew_get_string(in);
    if (block_count == 0)
        ew_reject(in);
    else
        entry.cfg = ew_cfg_build(arena, block_count, edges.at, edges.count);
    entry.edge_count = counts.at;
    return entry;
}

void ew_journal_put_remark(struct ew_writer *out, const struct ew_remark_entry *entry)
{
    PUT_NUMBERS(out, REMARK, entry->line);
    ew_put_string(out, entry->function);
    ew_put_string(out, entry->text);
}

static struct ew_remark_entry get_remark(struct ew_reader *in)
{
    struct ew_remark_entry entry = {.line = get_small(in)};
    entry.function = ew_get_string(in);
    entry.text = ew_get_string(in);
    return entry;
}

int ew_journal_read(struct ew_arena *arena, struct ew_bytes frames, struct ew_journal *journal,
                    const char *path, struct ew_error *error)
{
    for (struct ew_reader file = ew_read(frames); ew_left(&file) > 0;) {
        struct ew_bytes plain;
        if (ew_frame_read(arena, &file, EW_FRAME_JOURNAL, &plain, path, error) != 0)
            return -1;
        for (struct ew_reader in = ew_read(plain); ew_left(&in) > 0;) {
            uint32_t kind = ew_get_below(&in, KINDS);
            if (kind == MATCH)
                EW_PUSH(arena, journal->matches, get_match(&in));
            else if (kind == LOOP)
                EW_PUSH(arena, journal->loops, get_loop(&in));
            else if (kind == REMARK)
                EW_PUSH(arena, journal->remarks, get_remark(&in));
            else
                EW_PUSH(arena, journal->layouts, get_layout(arena, &in));
            if (in.failed)
                return ew_fail(error, "%s: the optimizer's journal is malformed; build it again",
                               path);
        }
    }
    return 0;
}
