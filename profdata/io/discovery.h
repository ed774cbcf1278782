/* Input discovery: expands a path from the command line into files, and classifies them. Every
 * command finds its inputs here. */
#ifndef EW_PROFDATA_IO_DISCOVERY_H
#define EW_PROFDATA_IO_DISCOVERY_H

#include "base/bytes.h"
#include "base/error.h"

/* Bits, so that a caller can ask for several. */
enum ew_file_kind {
    EW_UNKNOWN_FILE = 0,
    EW_RAW_FILE = 1,    /* the notes, pool or dump of a binary, or an archive of those */
    EW_MERGED_FILE = 2, /* a merged profile, binary or text */
    EW_CACHE_FILE = 4,  /* see profdata/io/cache.h */
    EW_LLVM_FILE = 8,   /* a raw, indexed or text profile of LLVM's */
    EW_GCDA_FILE = 16,
    EW_GCNO_FILE = 32,
    EW_OBJECT_FILE = 64, /* perhaps an object, archive, library or executable */
};

/* Classifies a file by its base name alone. */
enum ew_file_kind ew_kind_of_name(const char *path);

struct ew_found_input {
    const char *path; /* as named */
    bool is_directory;
    /* Sorted. A directory is searched at any depth. Any other path gives just itself. */
    ew_strings files;
    struct ew_bytes piped; /* what was read, if it is standard input ("-") or a pipe */
};

/* Lists the files for `path`. In a directory, takes those whose names are of one of `kinds`;
 * finding none is not an error. */
int ew_discover(struct ew_arena *arena, const char *path, unsigned kinds,
                struct ew_found_input *found, struct ew_error *error);

/* Classifies one of an input's files. Files that users name freely are classified by content. */
enum ew_file_kind ew_kind_of_profile(const struct ew_found_input *input, const char *path);

/* Fails, saying what reads it, if this is the start of a profile of LLVM's or of gcc's. */
int ew_refuse_foreign(struct ew_bytes start, const char *path, struct ew_error *error);

/* For -fprofile-use: 1 for an indexed profile of LLVM's, which clang reads, and 0 for anything that
 * may be ours. It is an error if LLVM's counts have yet to be merged. */
int ew_is_clangs_profile(const char *path, struct ew_error *error);

/* Fails with the message for a directory that holds no profile of ours. */
int ew_fail_empty_directory(struct ew_error *error, const char *path);

#endif
