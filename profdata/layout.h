/* The fixed-size parts of our files, and of what the compiler leaves in a program for
 * the runtime. docs/formats.md describes the rest. All numbers are little-endian. */
#ifndef EW_PROFDATA_LAYOUT_H
#define EW_PROFDATA_LAYOUT_H

#include <stdint.h>

enum { EW_FORMAT_VERSION = 1 };

#define EW_FRAME_MAGIC 0x46505745U /* "EWPF" */
#define EW_SLAB_MAGIC 0x4c535745U  /* "EWSL" */

/* A binary's files in a profile directory are ID.ewnotes, ID.ewdump and ID.N.ewslab. */
enum { EW_ID_DIGITS = 16 };
#define EW_NOTES_SUFFIX ".ewnotes"
#define EW_DUMP_SUFFIX ".ewdump"
#define EW_SLAB_SUFFIX ".ewslab"
#define EW_MERGED_SUFFIX ".ewprof"

enum ew_frame_type {
    EW_FRAME_MODULE = 1, /* one object's notes */
    EW_FRAME_BINARY,     /* opens a notes file */
    EW_FRAME_DUMP,
    EW_FRAME_INDEX, /* opens a merged profile */
    EW_FRAME_DIRECTORY,
    EW_FRAME_DESCRIPTIONS,
    EW_FRAME_COUNTS,
    EW_FRAME_JOURNAL,
    EW_FRAME_GRAPHS, /* of a build for sampling */
};

enum { EW_FRAME_MOST_BYTES = 1 << 30 };

/* Precedes a zlib stream. */
struct ew_frame_header {
    uint32_t magic;
    uint16_t version, type;
    uint32_t plain_bytes, packed_bytes;
    uint64_t checksum; /* of the stream, seeded with the hash of the fields above */
};

/* Precedes the counters of a slab file. A file whose `magic` is still 0 holds nothing. */
struct ew_slab_header {
    uint32_t magic;
    uint16_t version;
    uint16_t sealed; /* a fold took it: nobody counts here again, and the dump may hold it */
    uint64_t binary_id;
    uint64_t nonce; /* the name by which a dump lists it */
    uint64_t runs;
    /* Set when a library is unloaded under a thread that used it: the mapping stays in
     * that process, which takes it back if it loads the library again. */
    uint64_t stranded_pid, stranded_address;
    uint64_t reserved[2];
};

/* Each instrumented object puts one of these in the section EW_MODULES_SECTION. */
#define EW_MODULES_SECTION "edgewise_modules"
#define EW_NOTES_SECTION "edgewise_notes"
struct ew_module {
    const uint8_t *notes; /* a frame */
    uint64_t notes_checksum;
    uint32_t notes_bytes, counter_count;
    uint64_t *position; /* the runtime sets it to EW_BIAS + the offset of its counters in a slab */
    const char *directory; /* from -fprofile-generate=DIR, or NULL */
};

enum ew_naming {
    EW_NAMED_BY_US,
    EW_NAMED_BY_EITHER,   /* -fprofile-generate also obeys LLVM_PROFILE_FILE */
    EW_NAMED_AS_BY_CLANG, /* and -fprofile-instr-generate has clang's default too */
};

/* What the driver tells the runtime. It finds EW_LINK_MARK in the runtime's object and
 * writes this over it. */
#define EW_LINK_MARK "@edgewise link facts@"
struct ew_link_facts {
    /* The link command's directory, a NUL, and the directory that its flag named, if any. */
    char directories[4094];
    char is_library;
    char naming; /* an ew_naming */
};

/* A thread's one word of thread-local storage is 0, or EW_BIAS + the address of its slab. Adding
 * a module's `position` gives the address of its counters, and carries only if both are set. So
 * generated code needs one addition and one branch, which on no carry calls __edgewise_attach. */
#define EW_BIAS ((uint64_t)1 << 63)

#endif
