/* Path manipulation, and finding files below a directory. */
#ifndef EW_BASE_OS_PATH_H
#define EW_BASE_OS_PATH_H

#include "base/arena.h"
#include "base/error.h"

bool ew_starts_with(const char *text, const char *prefix);
bool ew_ends_with(const char *text, const char *suffix);

/* The part after the last slash. */
const char *ew_path_base(const char *path);
/* The part before the last slash; "." if there is none. */
char *ew_path_directory(struct ew_arena *arena, const char *path);

/* "DIRECTORY/NAME", as they are. */
char *ew_path_below(struct ew_arena *arena, const char *directory, const char *name);

/* Resolves `name` against `directory`. "." and ".." are removed lexically. */
char *ew_path_join(struct ew_arena *arena, const char *directory, const char *name);

/* The absolute path with symbolic links resolved; if the file does not exist, only absolute. */
char *ew_path_real(struct ew_arena *arena, const char *path);

/* The rest of `path` if it lies below `directory`, else NULL. */
const char *ew_path_within(const char *directory, const char *path);

/* How many trailing components two paths share. */
unsigned ew_path_shared_tail(const char *a, const char *b);

/* Whether `path` ends in all the components of `tail`. */
bool ew_path_has_tail(const char *path, const char *tail);

/* The rest of a path after the "../" that it starts with. */
const char *ew_path_after_parents(const char *path);

/* Orders two elements of an `ew_strings` by their base names, and then as wholes. */
int ew_path_compare_by_base(const void *left, const void *right);

/* Both follow symbolic links. */
bool ew_is_regular_file(const char *path);
bool ew_is_directory(const char *path);

/* The modification time, or 0 if there is no such file. */
uint64_t ew_modified_ns(const char *path);

/* The name prefix of a profile directory that is read only through a symbolic link to it. */
#define EW_LINKED_PREFIX ".edgewise-"

/* Appends, in sorted order, the files below `root` whose names `wanted` accepts, or all if it is
 * NULL. Version-control directories are skipped. A directory named with EW_LINKED_PREFIX is entered
 * only through a symbolic link; no other link is followed. */
typedef bool ew_name_filter(const char *name, const void *context);
int ew_path_walk(struct ew_arena *arena, const char *root, ew_name_filter *wanted,
                 const void *context, ew_strings *found, struct ew_error *error);

#endif
