/* The coverage mappings in an object or a program of clang 14 to 22, or of rustc. */
#ifndef EW_PROFDATA_LLVM_COVERED_BINARY_H
#define EW_PROFDATA_LLVM_COVERED_BINARY_H

#include "base/error.h"
#include "base/map.h"
#include "profdata/llvm/coverage_mapping.h"

#define EW_LLVM_UNITS_SECTION "__llvm_covmap"

struct ew_llvm_mapped_function {
    const char *name;
    uint64_t name_hash, hash; /* its key in a profile */
    uint32_t unit;
    struct ew_bytes mapping; /* for ew_llvm_read_mapping */
};

struct ew_llvm_binary {
    EW_VECTOR(ew_strings) units; /* the files of each; the first is where it was compiled */
    EW_VECTOR(struct ew_llvm_mapped_function) functions;
};

/* The sections' contents. The entries of the first two start at multiples of 8 bytes. */
struct ew_llvm_sections {
    struct ew_bytes units, functions, names;
};

struct ew_llvm_sections ew_llvm_sections_of(struct ew_arena *arena, const char *path);

/* The result points into the sections. `path` is for messages. */
int ew_llvm_read_binary(struct ew_arena *arena, struct ew_llvm_sections sections,
                        struct ew_llvm_binary *binary, const char *path, struct ew_error *error);

#endif
