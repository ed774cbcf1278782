#include "cfg/block_map.h"

#include "base/map.h"

static struct ew_mapped_function *latest(const struct ew_block_map *map)
{
    return map->functions.count ? &map->functions.at[map->functions.count - 1] : NULL;
}

void ew_block_map_add_function(struct ew_block_map *map, const char *name)
{
    EW_PUSH(map->arena, map->functions,
            (struct ew_mapped_function){.name = ew_format(map->arena, "%s", name)});
}

void ew_block_map_add_block(struct ew_block_map *map, struct ew_reported_block block)
{
    struct ew_mapped_function *function = latest(map);
    if (function)
        EW_PUSH(map->arena, function->blocks,
                (struct ew_machine_block){.id = block.id,
                                          .is_landing_pad = block.is_landing_pad,
                                          .can_be_copied = !block.has_address_taken &&
                                                           !block.is_asm_goto_target});
}

void ew_block_map_add_instruction(struct ew_block_map *map,
                                  struct ew_reported_instruction instruction)
{
    struct ew_mapped_function *function = latest(map);
    if (!function || function->blocks.count == 0)
        return;
    struct ew_machine_block *block = &function->blocks.at[function->blocks.count - 1];
    function->has_code |= !instruction.emits_nothing;
    if (block->line == 0 && !instruction.emits_nothing)
        block->line = instruction.line;
    /* LLVM marks unwind directives as not duplicable, but its own block cloning copies them. */
    block->can_be_copied &= !instruction.is_not_duplicable || instruction.is_unwind_directive;
    block->jumps_indirectly = instruction.is_indirect_branch;
}

void ew_block_map_add_edge(struct ew_block_map *map, uint32_t successor_id, double probability)
{
    struct ew_mapped_function *function = latest(map);
    if (!function || function->blocks.count == 0)
        return;
    ew_edges_add(map->arena, &function->edges, (uint32_t)function->blocks.count - 1, successor_id);
    EW_PUSH(map->arena, function->probability, probability > 0 ? EW_MIN(probability, 1) : 0);
}

void ew_block_map_add_size(struct ew_block_map *map, uint32_t id, uint32_t size_bytes)
{
    for (; map->next_to_size < map->functions.count; map->next_to_size++) {
        struct ew_mapped_function *function = &map->functions.at[map->next_to_size];
        if (function->has_code && function->sized < function->blocks.count &&
            function->blocks.at[function->sized].id == id) {
            /* An empty block still needs an address of its own, to be told from its neighbours. */
            function->blocks.at[function->sized++].size_bytes = EW_MAX(size_bytes, 1);
            return;
        }
    }
}

bool ew_mapped_graph(struct ew_arena *arena, const struct ew_mapped_function *function,
                     struct ew_cfg *cfg)
{
    struct ew_map index_of = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++)
        *ew_map_slot(arena, &index_of, function->blocks.at[b].id) = b;
    if (function->sized == 0 || index_of.count != function->blocks.count ||
        function->sized != function->blocks.count)
        return false;
    ew_edges edges = {0};
    EW_EACH (edge, function->edges) {
        uint32_t dst = ew_map_get(&index_of, edge->dst);
        if (dst == EW_NONE)
            return false;
        ew_edges_add(arena, &edges, edge->src, dst);
    }
    *cfg = ew_cfg_build(arena, (uint32_t)function->blocks.count, edges.at, edges.count);
    return true;
}
