/* The block address map, and all that the layout does with it. LLVM decodes the section's bytes;
 * the input here is what it passes on, as a series of numbers. */
#include "opt/layout/arrange.h"
#include "opt/layout/tail_duplication.h"
#include "tests/fuzz/fuzz.h"

enum { FUNCTION, BLOCK, EDGE, SIZE, KINDS };

static void report_one(struct ew_block_map *map, struct ew_reader *in)
{
    uint64_t kind = ew_get_number(in) % KINDS;
    uint32_t id = (uint32_t)ew_get_number(in), value = (uint32_t)ew_get_number(in);
    if (kind == FUNCTION) {
        ew_block_map_add_function(map, "f");
    } else if (kind == BLOCK) {
        ew_block_map_add_block(map,
                               (struct ew_reported_block){.id = id, .is_landing_pad = value & 1});
        ew_block_map_add_instruction(
            map, (struct ew_reported_instruction){.is_indirect_branch = value & 2,
                                                  .is_not_duplicable = value & 4,
                                                  .emits_nothing = value & 8});
    } else if (kind == EDGE) {
        ew_block_map_add_edge(map, id, value / 100.0);
    } else {
        ew_block_map_add_size(map, id, value);
    }
}

/* An order starts at the entry, names no block twice, and has a place for every copy. */
static void lay_out(struct ew_arena *arena, const struct ew_mapped_function *mapped)
{
    struct ew_machine_function function = {.blocks = mapped->blocks.at};
    if (!ew_mapped_graph(arena, mapped, &function.cfg))
        return;
    ew_machine_count(arena, &function, mapped->probability.at, 1000);
    ew_paths paths = ew_clone_paths(arena, &function, 1);
    ew_ids order = ew_arrange(arena, &function, (struct ew_layout_steps){true, true, true});
    assert(order.count > 0 ? order.at[0] == 0 : paths.count == 0);
    bool *placed = EW_NEW(arena, bool, function.cfg.block_count);
    EW_EACH (block, order) {
        assert(!placed[*block]);
        placed[*block] = true;
    }
    for (size_t b = mapped->blocks.count; b < function.cfg.block_count; b++)
        assert(placed[b]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    struct ew_arena arena = {0};
    struct ew_block_map map = {.arena = &arena};
    for (struct ew_reader in = ew_read((struct ew_bytes){data, size_bytes}); ew_left(&in) > 0;)
        report_one(&map, &in);
    EW_EACH (function, map.functions)
        lay_out(&arena, function);
    ew_arena_free(&arena);
    return 0;
}
