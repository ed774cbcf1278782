/* The tests of a Meson build directory, as its meson-info/intro-tests.json lists them. */
#ifndef EW_CLI_MESON_H
#define EW_CLI_MESON_H

#include "base/arena.h"
#include "base/error.h"

bool ew_is_meson_build(struct ew_arena *arena, const char *directory);

int ew_meson_test_names(struct ew_arena *arena, const char *directory, ew_strings *names,
                        struct ew_error *error);

/* For `meson test --wrapper`, which does not say what test it runs: finds that from the command,
 * the environment and the directory, and becomes the command with EDGEWISE_TEST set. Returns only
 * on failure. */
int ew_meson_run_test(struct ew_arena *arena, const char *directory, ew_strings command,
                      struct ew_error *error);

#endif
