/* The flags of gcov that shape its output. */
#ifndef EW_COVERAGE_GCOV_STYLE_H
#define EW_COVERAGE_GCOV_STYLE_H

#include <stdbool.h>

struct ew_gcov_style {
    bool all_blocks, branches, conditions, counts, unconditional, verbose;
    bool human, colours, hotness, demangle;
    bool long_names, preserve_paths, hash_names, relative_only;
    const char *source_prefix;
};

#endif
