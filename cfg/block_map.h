/* The machine blocks of a module's functions, as a trial run of the back end reports them.
 *
 * The back end first reports each function, its blocks in order, and each block's instructions and
 * edges. Block sizes are known only once the object is written, and are reported afterwards in the
 * same order. A function whose two reports disagree is left out. */
#ifndef EW_CFG_BLOCK_MAP_H
#define EW_CFG_BLOCK_MAP_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ew_reported_block {
    uint32_t id;
    bool is_landing_pad, has_address_taken, is_asm_goto_target;
};

struct ew_reported_instruction {
    uint32_t line;
    bool emits_nothing, is_unwind_directive, is_not_duplicable, is_indirect_branch;
};

struct ew_block_map;

void ew_block_map_add_function(struct ew_block_map *map, const char *name);
void ew_block_map_add_block(struct ew_block_map *map, struct ew_reported_block block);
void ew_block_map_add_instruction(struct ew_block_map *map,
                                  struct ew_reported_instruction instruction);
void ew_block_map_add_edge(struct ew_block_map *map, uint32_t successor_id, double probability);
void ew_block_map_add_size(struct ew_block_map *map, uint32_t id, uint32_t size_bytes);

#ifdef __cplusplus
}
#else

#include "cfg/graph.h"

struct ew_machine_block {
    uint32_t id, copy; /* the back end's block number; copy number, 0 for the original */
    uint32_t size_bytes, line;
    bool is_landing_pad;
    bool jumps_indirectly; /* by a table or a computed goto */
    bool can_be_copied;
};

struct ew_mapped_function {
    const char *name;
    EW_VECTOR(struct ew_machine_block) blocks;
    ew_edges edges; /* `dst` is the back end's block number */
    EW_VECTOR(double) probability;
    bool has_code; /* if not, the object has no sizes for it */
    size_t sized;  /* how many blocks have received their size */
};

/* To initialize, zero it and set `arena`. */
struct ew_block_map {
    struct ew_arena *arena;
    EW_VECTOR(struct ew_mapped_function) functions;
    size_t next_to_size;
};

/* Builds the function's graph, with blocks numbered in list order. Returns false if the reported
 * blocks, edges and sizes are inconsistent. */
bool ew_mapped_graph(struct ew_arena *arena, const struct ew_mapped_function *function,
                     struct ew_cfg *cfg);

#endif
#endif
