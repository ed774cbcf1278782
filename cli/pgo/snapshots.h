/* Copies of the programs and shared libraries of several builds, which can take turns in the tree.
 * That lets one command, which knows only the tree, time them all in turn. */
#ifndef EW_CLI_PGO_SNAPSHOTS_H
#define EW_CLI_PGO_SNAPSHOTS_H

#include "base/map.h"
#include "cli/pgo/products.h"

#include <sys/types.h>

struct ew_kept_file {
    struct ew_product product;
    mode_t mode;
    uint64_t hash, size_bytes; /* the copy is named for the hash */
};
typedef EW_VECTOR(struct ew_kept_file) ew_snapshot;

/* To initialize, zero it and set `stage`. */
struct ew_shelf {
    const struct ew_stage *stage;
    ew_snapshot in_tree; /* what was last taken from the tree or put there */
};

#define EW_SHELF_DIRECTORY "candidates"

/* Copies the file at `path`, as the content of `file`. */
int ew_shelf_keep(const struct ew_shelf *shelf, const char *path, struct ew_kept_file *file);

/* Copies what a build has just left in the tree. */
int ew_snapshot_take(struct ew_shelf *shelf, const struct ew_build_run *run, ew_snapshot *snapshot);

int ew_snapshot_put_in_tree(struct ew_shelf *shelf, ew_snapshot snapshot);

bool ew_snapshots_equal(ew_snapshot a, ew_snapshot b);
uint64_t ew_snapshot_size(ew_snapshot snapshot);

#endif
