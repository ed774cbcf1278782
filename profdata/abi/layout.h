/* The fixed-size parts of our files, and of what the compiler leaves in a program for
 * the runtime. docs/formats.md describes the rest. All numbers are little-endian. */
#ifndef EW_PROFDATA_ABI_LAYOUT_H
#define EW_PROFDATA_ABI_LAYOUT_H

#include <stdint.h>

enum { EW_FORMAT_VERSION = 3 };

#define EW_FRAME_MAGIC 0x46505745U /* "EWPF" */

/* A raw profile is STEM.ewnotes, STEM.ewpool and STEM.ewdump. The stem is the binary's id, followed
 * by "-N" if the first pool could not be used. Format 1 had ID.N.ewslab in place of a pool. */
enum { EW_ID_DIGITS = 16 };
#define EW_NOTES_SUFFIX ".ewnotes"
#define EW_POOL_SUFFIX ".ewpool"
#define EW_DUMP_SUFFIX ".ewdump"
#define EW_TESTS_SUFFIX ".ewtests"
#define EW_SLAB_SUFFIX ".ewslab"
#define EW_ARCHIVE_SUFFIX ".ewarchive"
#define EW_MERGED_SUFFIX ".ewprof"
#define EW_TEXT_SUFFIX ".ewtext"
#define EW_CACHE_SUFFIX ".ewcache"
#define EW_DEFAULT_DIRECTORY "edgewise-profiles"

enum ew_frame_type {
    EW_FRAME_MODULE = 1, /* one object's notes */
    EW_FRAME_BINARY,     /* first in a notes file */
    EW_FRAME_DUMP,
    EW_FRAME_INDEX, /* first in a merged profile */
    EW_FRAME_DIRECTORY,
    EW_FRAME_DESCRIPTIONS,
    EW_FRAME_COUNTS,
    EW_FRAME_JOURNAL,
    EW_FRAME_GRAPHS,  /* the graphs of a sampling build */
    EW_FRAME_ARCHIVE, /* first in the archive of earlier builds */
    EW_FRAME_TESTS,   /* first in the tests of a merged profile */
};

enum { EW_FRAME_MOST_BYTES = 1 << 30 };

/* Precedes a zlib stream. */
struct ew_frame_header {
    uint32_t magic;
    uint16_t version, type;
    uint32_t plain_bytes, packed_bytes;
    uint64_t checksum; /* of the stream, seeded with the hash of the fields above */
};

/* Why a profile lacks counts. A profile holds a set of these. */
enum ew_loss {
    EW_LOST_POOL_FULL = 1,   /* a thread found no slab, and the pool could not grow */
    EW_LOST_DISK_FULL = 2,   /* a slab got no disk space */
    EW_LOST_LIBRARY = 4,     /* a library was loaded where it could open no pool */
    EW_LOST_TO_DELETION = 8, /* the directory was deleted under processes that could not recover */
    EW_LOST_NO_POOL = 16,    /* a program run by `edgewise pgo` reported that it had no pool */
};

/* Starts the one line that the runtime may write to standard error. */
#define EW_LOSS_WARNING "edgewise: counts are missing from "

/* Each instrumented object puts one of these in the section EW_MODULES_SECTION. */
#define EW_MODULES_SECTION "edgewise_modules"
#define EW_NOTES_SECTION "edgewise_notes"
struct ew_module {
    const uint8_t *notes; /* a frame */
    uint64_t notes_checksum;
    uint32_t notes_bytes, counter_count;
    uint64_t *position;    /* the runtime sets it to EW_BIAS + the offset of its counters */
    const char *directory; /* from -fprofile-generate=DIR, or NULL */
};

enum ew_naming {
    EW_NAMED_BY_US,
    EW_NAMED_BY_EITHER,   /* -fprofile-generate also obeys LLVM_PROFILE_FILE */
    EW_NAMED_AS_BY_CLANG, /* -fprofile-instr-generate also uses clang's default name */
};

/* What the driver tells the runtime at link time. The driver searches the runtime's object file for
 * EW_LINK_MARK and patches the fields after it. */
#define EW_LINK_MARK "@edgewise link facts@"
struct ew_link_facts {
    char mark[sizeof EW_LINK_MARK];
    char is_library;
    char naming; /* an ew_naming */
    /* Three strings: the link command's directory, the output file, and the directory that a flag
     * named or "". */
    char paths[3 * 4096];
};

/* A thread's one word of thread-local storage is 0, or EW_BIAS + the address of its counters.
 * Adding a module's `position` gives the address of that module's, and carries only if both are
 * set. So generated code needs one addition and one branch, which on no carry calls
 * __edgewise_attach. */
#define EW_BIAS ((uint64_t)1 << 63)

#endif
