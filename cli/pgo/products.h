/* The programs and libraries that a build has left. */
#ifndef EW_CLI_PGO_PRODUCTS_H
#define EW_CLI_PGO_PRODUCTS_H

#include "cli/pgo/stage.h"

enum ew_product_kind { EW_NO_PRODUCT, EW_PROGRAM, EW_SHARED_LIBRARY, EW_STATIC_LIBRARY };

struct ew_product {
    const char *path; /* absolute */
    enum ew_product_kind kind;
};
typedef EW_VECTOR(struct ew_product) ew_products;

/* The regular files below the current directory, as absolute paths, but for our own and those with
 * which CMake and Meson test the compiler. */
ew_strings ew_project_files(struct ew_arena *arena);

/* Those below the current directory, and what was linked elsewhere. */
ew_products ew_products_find(struct ew_arena *arena, const struct ew_build_run *run);

/* The path as a user would like to read it. */
const char *ew_product_name(struct ew_arena *arena, const char *path);

/* The absolute path of what an activity linked, if that is still there and is the project's. */
const char *ew_activity_product(struct ew_arena *arena, const struct ew_activity *activity);

#endif
