/* Tail duplication: copies an interpreter's dispatch into its hot cases, on machine blocks.
 *
 *     add: ...; goto next;                  add: ...; op = *pc++; goto *table[op];
 *     sub: ...; goto next;             =>   sub: ...;
 *     next: op = *pc++; goto *table[op];    next: op = *pc++; goto *table[op];
 *
 * Only one case can fall into a shared dispatch. Each copy saves the others a jump, and gives the
 * processor a branch of its own to predict. Any short, straight path to an indirect jump counts as
 * a dispatch. It is copied after register allocation, which it therefore cannot disturb. */
#ifndef EW_OPT_LAYOUT_TAIL_DUPLICATION_H
#define EW_OPT_LAYOUT_TAIL_DUPLICATION_H

#include "opt/layout/machine.h"

/* Each path is a predecessor block, followed by the blocks that are duplicated for it. */
typedef EW_VECTOR(ew_ids) ew_paths;

/* Adds the copies to `function`, and moves their share of the counts to them. */
ew_paths ew_clone_paths(struct ew_arena *arena, struct ew_machine_function *function,
                        double hot_count);

#endif
