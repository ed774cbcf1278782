/* The file names that gcov reads and writes. */
#ifndef EW_COVERAGE_GCOV_NAMES_H
#define EW_COVERAGE_GCOV_NAMES_H

#include "base/arena.h"
#include "coverage/gcov/style.h"

/* Without "." and doubled slashes, and without "DIR/.." where DIR is a real directory. */
const char *ew_gcov_canonical_name(struct ew_arena *arena, const char *name);

/* The .gcno's path without its extension. `object_directory` is -o's value, or NULL. */
const char *ew_gcov_input_stem(struct ew_arena *arena, const char *input,
                               const char *object_directory);

const char *ew_gcov_text_name(struct ew_arena *arena, const struct ew_gcov_style *style,
                              const char *input, const char *source);
const char *ew_gcov_json_name(struct ew_arena *arena, const struct ew_gcov_style *style,
                              const char *input);

#endif
