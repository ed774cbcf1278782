/* Finds the source files that notes name.
 *
 * Our notes hold a name as the compiler was given it, and a hash of the content, but no build
 * directory. So a name is tried in the directories where things were built, and then the tree is
 * searched; the hash tells the right file from another of the same name and from an edited version.
 * Lookups are thread-safe and cached. */
#ifndef EW_COVERAGE_SOURCES_LOCATE_H
#define EW_COVERAGE_SOURCES_LOCATE_H

#include "base/map.h"
#include "coverage/sources/source_index.h"

#include <pthread.h>

enum ew_source_state {
    EW_SOURCE_FOUND,
    EW_SOURCE_EDITED,
    EW_SOURCE_MISSING,
    EW_SOURCE_FOREIGN, /* a system header, or a build system's probe of the compiler */
};

enum ew_source_kind { EW_OTHER_TEXT, EW_C_UNIT, EW_C_HEADER };

/* By its suffix. C++ counts as C. */
enum ew_source_kind ew_source_kind_of(const char *path);

struct ew_located {
    const char *path; /* absolute; a guess if missing */
    enum ew_source_state state;
};

struct ew_locator {
    const char *root;    /* absolute; where the sources are now. May be NULL */
    bool system_headers; /* treat them like any other file */
    struct ew_source_index
        source_index; /* its trees are absolute, and searched when all else fails */
    ew_strings hints; /* absolute; directories that a relative name may start from */

    struct ew_arena arena;
    pthread_mutex_t lock;
    EW_VECTOR(struct ew_located) answers;
    EW_VECTOR(uint64_t) hashes;
    struct ew_map by_question, known_hints, hash_of_path;
};

/* Adds a directory and those above it to the hints. */
void ew_locator_hint(struct ew_locator *locator, const char *directory);

/* `content_hash` is 0 if unknown. `directory` is NULL, or where the file was compiled, or given a
 * hash a directory below that. */
struct ew_located ew_locate(struct ew_locator *locator, const char *directory, const char *name,
                            uint64_t content_hash);

/* The file with this base name in `directory`, or else the only one in the trees; NULL if there is
 * none. Its path lasts as long as the locator. */
const char *ew_locate_by_name(struct ew_locator *locator, const char *directory, const char *name);

/* Warns if `state` says that the source was edited or is missing. */
void ew_warn_of_source(const char *path, enum ew_source_state state);

#endif
