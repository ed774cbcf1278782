/* What a run of `edgewise pgo` had achieved when it failed, so that the next can go on from there.
 *
 * Each achievement is kept with a hash of all that it depends on: commands, sources and files. It
 * counts only while that hash is the same. */
#ifndef EW_CLI_PGO_CHECKPOINT_H
#define EW_CLI_PGO_CHECKPOINT_H

#include "cli/pgo/options.h"
#include "cli/pgo/products.h"

enum ew_achievement {
    EW_TREE_IS_PLAIN,
    EW_HAS_TIMED_PLAIN,
    EW_TREE_IS_FOR_TRAINING,
    EW_HAS_TRAINED,
    EW_HAS_TUNED,
    EW_ACHIEVEMENTS
};

struct ew_spread {
    double least, median, most;
};

/* A zeroed one has achieved nothing. */
struct ew_checkpoint {
    bool has[EW_ACHIEVEMENTS];
    struct ew_spread before;
    ew_products products;          /* of the build that the tree holds */
    ew_strings source_directories; /* those outside the current one */
};

/* Notes what a build has compiled and left. */
void ew_checkpoint_note_build(struct ew_arena *arena, struct ew_checkpoint *checkpoint,
                              const struct ew_build_run *run);

/* Returns whether there was anything to keep, and it was kept. */
bool ew_checkpoint_save(const struct ew_stage *stage, const struct ew_pgo_options *options,
                        const struct ew_checkpoint *checkpoint);

/* Gives what still holds, and removes the file. */
struct ew_checkpoint ew_checkpoint_take(const struct ew_stage *stage,
                                        const struct ew_pgo_options *options);

#endif
