/* The names of functions, as raw profiles and programs pack them. */
#ifndef EW_PROFDATA_LLVM_NAMES_H
#define EW_PROFDATA_LLVM_NAMES_H

#include "profdata/llvm/profile.h"

struct ew_llvm_names {
    ew_strings all;
    struct ew_map by_hash;
};

/* Returns false if the bytes are malformed. */
bool ew_llvm_unpack_names(struct ew_arena *arena, struct ew_bytes packed,
                          struct ew_llvm_names *names);

/* NULL if there is none. */
static inline const char *ew_llvm_name_of(const struct ew_llvm_names *names, uint64_t hash)
{
    uint32_t index = ew_map_get(&names->by_hash, hash);
    return index < names->all.count ? names->all.at[index] : NULL;
}

/* Without the file's name that LLVM puts before a static function's. */
const char *ew_llvm_bare_name(const char *name);

#endif
