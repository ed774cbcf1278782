/* An LLVM instrumentation profile in memory: clang's -fprofile-generate and
 * -fprofile-instr-generate. Records are keyed by name and function hash. A zeroed profile is empty.
 */
#ifndef EW_PROFDATA_LLVM_PROFILE_H
#define EW_PROFDATA_LLVM_PROFILE_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/map.h"
#include "profdata/model/histogram.h"

/* Flags in the high half of the version word. */
#define EW_LLVM_LOOP_ENTRIES ((uint64_t)1 << 55)
#define EW_LLVM_IR ((uint64_t)1 << 56)
#define EW_LLVM_CONTEXT ((uint64_t)1 << 57)
#define EW_LLVM_ENTRY_FIRST ((uint64_t)1 << 58)

/* The two values above this mark a function as warm or hot. */
#define EW_LLVM_MOST_COUNT (UINT64_MAX - 2)

/* Versions of the indexed format. */
enum {
    EW_LLVM_OLDEST = 7,
    EW_LLVM_WITH_BINARY_IDS = 9,
    EW_LLVM_WITH_BITMAPS = 11,
    EW_LLVM_USUAL = 12,
    EW_LLVM_WITH_SHORT_HASHES = 13,
};

enum { EW_LLVM_CALL_TARGETS, EW_LLVM_SIZES, EW_LLVM_VTABLES, EW_LLVM_VALUE_KINDS };

/* What must be equal for two records to be added. */
struct ew_llvm_shape {
    uint32_t counters, bitmap_bytes, sites[EW_LLVM_VALUE_KINDS];
};

struct ew_llvm_record {
    const char *name;
    uint64_t name_hash, hash;
    struct ew_llvm_shape shape;
    uint64_t *counters;
    uint8_t *bitmap;
    ew_histogram *sites[EW_LLVM_VALUE_KINDS]; /* a call target is the hash of a name */
};

/* The function table of the last raw profile read, in file order. It is cached because the next
 * profile is usually of the same program, loaded at another address. */
struct ew_llvm_program {
    struct ew_arena arena;
    size_t count;
    struct ew_llvm_function {
        uint64_t name_hash, offset;    /* from `base`; all ones if it has no address */
        struct ew_llvm_record *record; /* or NULL */
    } *functions;
    struct ew_map by_offset;
    uint64_t base;
};

struct ew_llvm_profile {
    struct ew_arena arena;
    uint64_t flags;
    const char *first_path; /* of the input that set the flags */
    EW_VECTOR(struct ew_llvm_record *) records;
    struct ew_map by_key;
    unsigned version; /* of the indexed format: one that the newest input's compiler reads */
    EW_VECTOR(struct ew_bytes) binary_ids;
    struct ew_map known_ids;
    struct ew_llvm_program program;
};

/* The first half of the name's MD5. */
uint64_t ew_llvm_name_hash(struct ew_bytes name);

/* Fails if the profile already holds counts of another kind. */
int ew_llvm_take_flags(struct ew_llvm_profile *profile, uint64_t flags, const char *path,
                       struct ew_error *error);

static inline void ew_llvm_need_version(struct ew_llvm_profile *profile, unsigned version)
{
    profile->version = EW_MAX(profile->version, version);
}

void ew_llvm_add_binary_id(struct ew_llvm_profile *profile, struct ew_bytes id);

struct ew_llvm_record *ew_llvm_find(const struct ew_llvm_profile *profile, uint64_t name_hash,
                                    uint64_t hash);

/* Finds or creates a record. Returns NULL, with an error, if it exists with another shape. */
struct ew_llvm_record *ew_llvm_intern(struct ew_llvm_profile *profile, const char *name,
                                      uint64_t name_hash, uint64_t hash, struct ew_llvm_shape shape,
                                      const char *path, struct ew_error *error);

static inline void ew_llvm_add_count(uint64_t *into, uint64_t count, uint64_t weight)
{
    *into =
        EW_MIN(ew_add_saturating(*into, ew_multiply_saturating(count, weight)), EW_LLVM_MOST_COUNT);
}

void ew_llvm_free(struct ew_llvm_profile *profile);

int ew_llvm_absorb(struct ew_llvm_profile *into, const struct ew_llvm_profile *from,
                   struct ew_error *error);

/* Like ew_llvm_absorb, but takes over records in place of copying them. So `from` must outlive
 * `into`, and may then only be freed. */
int ew_llvm_adopt(struct ew_llvm_profile *into, struct ew_llvm_profile *from,
                  struct ew_error *error);

/* Keeps each site's commonest 255 values, in that order. Nothing may be added afterwards. With
 * `sparse`, drops the functions that never ran. */
void ew_llvm_finish(struct ew_llvm_profile *profile, bool sparse);

#endif
