#include "coverage/sources/locate.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/path.h"
#include "coverage/sources/probes.h"

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

enum ew_source_kind ew_source_kind_of(const char *path)
{
    return fnmatch("*.@(c|cc|cpp|cxx|c++)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0 ? EW_C_UNIT
           : fnmatch("*.@(h|hh|hpp|hxx|h++|inc|inl|def)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0
               ? EW_C_HEADER
               : EW_OTHER_TEXT;
}

void ew_locator_hint(struct ew_locator *locator, const char *directory)
{
    for (;; directory = ew_path_directory(&locator->arena, directory)) {
        if (!ew_map_mark(&locator->arena, &locator->known_hints, ew_string_key(directory)))
            return;
        EW_PUSH(&locator->arena, locator->hints, directory);
    }
}

static bool is_system_header(const struct ew_locator *locator, const char *path)
{
    static const char *const places[] = {
        "/usr/include/",   "/usr/local/include/", "/include/c++/",       "/lib/gcc/",
        "/lib/gcc-cross/", "/lib/clang/",         "-linux-gnu/include/", "/.cargo/registry/",
        "/.cargo/git/",    "/rustlib/src/"};
    if (locator->system_headers)
        return false;
    if (ew_starts_with(path, "/rustc/"))
        return true;
    for (size_t i = 0; i < EW_LENGTH(places); i++) {
        const char *at = strstr(path, places[i]);
        if (at && !(locator->root && ew_path_within(locator->root, path) &&
                    at < path + strlen(locator->root)))
            return true;
    }
    return false;
}

struct search {
    struct ew_locator *locator;
    struct ew_arena *scratch;
    const char *name;
    uint64_t content_hash;
    const char *found;   /* the right file */
    const char *indexed; /* the first file with the right name but other content */
};

/* A file's content hash, or 0 if it is not a regular file. It is cached, since many lookups try the
 * same paths. */
static uint64_t hash_of(struct search *s, const char *path)
{
    struct ew_locator *locator = s->locator;
    uint64_t key = ew_string_key(path), hash = 0;
    pthread_mutex_lock(&locator->lock);
    uint32_t known = ew_map_get(&locator->hash_of_path, key);
    if (known < locator->hashes.count)
        hash = locator->hashes.at[known];
    pthread_mutex_unlock(&locator->lock);
    if (known != EW_NONE)
        return hash;

    struct ew_bytes mapping;
    hash = ew_content_hash(ew_file_glance(s->scratch, path, &mapping));
    ew_file_unmap(mapping);
    pthread_mutex_lock(&locator->lock);
    *ew_map_slot(&locator->arena, &locator->hash_of_path, key) = (uint32_t)locator->hashes.count;
    EW_PUSH(&locator->arena, locator->hashes, hash);
    pthread_mutex_unlock(&locator->lock);
    return hash;
}

static bool try_in(struct search *s, const char *directory)
{
    const char *path = s->name[0] == '/' ? s->name : ew_path_below(s->scratch, directory, s->name);
    uint64_t hash = s->content_hash != 0 ? hash_of(s, path) : 0;
    if (s->content_hash != 0 ? hash == s->content_hash : ew_is_regular_file(path))
        s->found = path;
    else if (hash != 0 && !s->indexed)
        s->indexed = path;
    return s->found != NULL;
}

/* Searches the source index. Without a content hash, the best match must be unique. */
static bool try_trees(struct search *s, const char *wanted)
{
    struct ew_source_index *source_index = &s->locator->source_index;
    pthread_mutex_lock(&s->locator->lock);
    struct ew_indexed_file closest = ew_source_index_find(source_index, wanted, s->content_hash);
    s->found = s->content_hash != 0 || !closest.has_rivals ? closest.path : NULL;
    if (!s->found && !s->indexed && s->content_hash != 0)
        s->indexed = ew_source_index_find(source_index, wanted, 0).path;
    pthread_mutex_unlock(&s->locator->lock);
    return s->found != NULL;
}

static bool try_hints(struct search *s, size_t first, size_t end)
{
    for (size_t i = first; s->name[0] != '/' && i < end && i < s->locator->hints.count; i++)
        if (try_in(s, s->locator->hints.at[i]))
            return true;
    return false;
}

/* An object may lie below the directory that it was compiled in, or have been moved up from it. */
static bool try_around(struct search *s, const char *directory)
{
    for (const char *above = directory; above[1];)
        if (try_in(s, above = ew_path_directory(s->scratch, above)))
            return true;
    struct search shorter = *s;
    while (!shorter.found && ew_starts_with(shorter.name, "../")) {
        shorter.name += strlen("../");
        try_in(&shorter, directory);
    }
    return (s->found = shorter.found) != NULL;
}

/* The first hints come from link commands and nearly always succeed, which saves listing the
 * tree. */
static void search(struct search *s, const char *directory, const char *recorded)
{
    enum { LIKELY_HINTS = 16 };
    const char *root = s->locator->root;
    bool knows_place = recorded[0] == '/';
    if (root && !(knows_place && ew_path_within(root, recorded)) &&
        ((!knows_place && try_in(s, root)) || try_trees(s, recorded)))
        return;
    if (knows_place && try_in(s, directory))
        return;
    if (directory && s->content_hash != 0 && try_around(s, directory))
        return;
    if (s->content_hash == 0) { /* no hash to confirm a match from another tree */
        if (!knows_place)
            try_hints(s, 0, SIZE_MAX);
        return;
    }
    if (!try_hints(s, 0, LIKELY_HINTS) && !try_trees(s, recorded))
        try_hints(s, LIKELY_HINTS, SIZE_MAX);
}

/* A prefix map, or a move, has given the path another start. So its tails are tried, the longest
 * first. Without a hash only the name vouches for a match, and so a file is not taken for a deleted
 * one of the same tree, nor for a header of which only the base name fits. */
static void try_tails(struct search *s, const char *recorded)
{
    const ew_strings *hints = &s->locator->hints;
    bool is_header = ew_source_kind_of(recorded) == EW_C_HEADER;
    struct search shorter = *s;
    for (const char *slash = recorded; slash && !shorter.found; slash = strchr(slash + 1, '/')) {
        shorter.name = slash + 1;
        bool is_vague = is_header && !strchr(shorter.name, '/');
        for (size_t i = 0; i < hints->count && !shorter.found; i++) {
            const char *edited = shorter.indexed;
            bool is_weak = is_vague || ew_path_within(hints->at[i], recorded);
            if (!is_weak || s->content_hash != 0)
                try_in(&shorter, hints->at[i]);
            shorter.indexed = is_weak ? edited : shorter.indexed;
        }
    }
    s->found = shorter.found;
    s->indexed = shorter.indexed;
}

/* A generator's #line names its input as seen from where the generator ran. */
static void try_as_input_of_generator(struct search *s)
{
    const char *tail = ew_path_after_parents(ew_path_join(s->scratch, "", s->name));
    if (s->name[0] != '/' && s->content_hash == 0 && ew_source_kind_of(tail) == EW_OTHER_TEXT &&
        try_trees(s, tail) && !ew_path_has_tail(s->found, tail))
        s->found = NULL;
}

/* ew_path_real takes a system call for each component, so it is called once for each directory. */
static const char *real_path(struct ew_arena *arena, struct ew_locator *locator, const char *file)
{
    char target;
    if (readlink(file, &target, 1) >= 0 || errno != EINVAL)
        return ew_path_real(arena, file);
    const char *directory = ew_path_directory(arena, file);
    pthread_mutex_lock(&locator->lock);
    uint32_t *known =
        ew_map_slot(&locator->arena, &locator->by_directory, ew_string_key(directory));
    if (*known >= locator->real_directories.count) {
        *known = (uint32_t)locator->real_directories.count;
        EW_PUSH(&locator->arena, locator->real_directories,
                ew_path_real(&locator->arena, directory));
    }
    directory = locator->real_directories.at[*known];
    pthread_mutex_unlock(&locator->lock);
    return ew_path_join(arena, directory, ew_path_base(file));
}

static struct ew_located answer(struct ew_arena *arena, struct ew_locator *locator,
                                const char *directory, const char *name, uint64_t content_hash)
{
    const char *recorded = ew_path_join(arena, directory ? directory : "", name);
    if (recorded[0] == '/' && is_system_header(locator, recorded))
        return (struct ew_located){recorded, EW_SOURCE_FOREIGN};
    struct search s = {
        .locator = locator, .scratch = arena, .name = name, .content_hash = content_hash};
    search(&s, directory, recorded);
    if (!s.found && recorded[0] == '/' && ew_is_compiler_probe(arena, recorded))
        return (struct ew_located){recorded, EW_SOURCE_FOREIGN};
    if (!s.found && name[0] == '/' && !ew_is_regular_file(name))
        try_tails(&s, recorded);
    if (!s.found)
        try_as_input_of_generator(&s);
    struct ew_located located = {s.found ? s.found : s.indexed,
                                 s.found ? EW_SOURCE_FOUND : EW_SOURCE_EDITED};
    if (located.path)
        located.path = real_path(arena, locator, located.path);
    else
        located = (struct ew_located){
            ew_path_join(arena, locator->hints.count ? locator->hints.at[0] : "/", recorded),
            EW_SOURCE_MISSING};

    if (is_system_header(locator, located.path) || ew_is_compiler_probe(arena, located.path))
        located.state = EW_SOURCE_FOREIGN;
    return located;
}

/* Returns the cached answer to `question`. If there is none, returns `found`, and caches it unless
 * its path is NULL. */
static struct ew_located recall(struct ew_locator *locator, uint64_t question,
                                struct ew_located found)
{
    pthread_mutex_lock(&locator->lock);
    uint32_t *known = ew_map_slot(&locator->arena, &locator->by_question, question);
    if (*known < locator->answers.count) {
        found = locator->answers.at[*known];
    } else if (found.path) {
        *known = (uint32_t)locator->answers.count;
        found.path = ew_copy(&locator->arena, found.path, strlen(found.path));
        EW_PUSH(&locator->arena, locator->answers, found);
    }
    pthread_mutex_unlock(&locator->lock);
    return found;
}

struct ew_located ew_locate(struct ew_locator *locator, const char *directory, const char *name,
                            uint64_t content_hash)
{
    uint64_t question =
        ew_hash(name, strlen(name),
                content_hash + (directory && name[0] != '/' ? ew_string_key(directory) : 0));
    struct ew_located located = recall(locator, question, (struct ew_located){0});
    if (located.path)
        return located;
    struct ew_arena scratch = {0};
    located = recall(locator, question, answer(&scratch, locator, directory, name, content_hash));
    ew_arena_free(&scratch);
    return located;
}

const char *ew_locate_by_name(struct ew_locator *locator, const char *directory, const char *name)
{
    struct ew_located near = ew_locate(locator, directory, name, 0);
    struct search s = {.locator = locator};
    return near.state == EW_SOURCE_FOUND ? near.path : try_trees(&s, name) ? s.found : NULL;
}

void ew_warn_of_source(const char *path, enum ew_source_state state)
{
    if (state == EW_SOURCE_EDITED)
        ew_warn("%s: has been edited, so its counts from before are left out; "
                "rebuild and run again, and delete the old profiles to end this warning",
                path);
    if (state == EW_SOURCE_MISSING)
        ew_warn("%s: source not found; if it has moved, name its new place with --root", path);
}
