#include "coverage/locate.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <sys/stat.h>

void ew_locator_hint(struct ew_locator *locator, const char *directory)
{
    for (;; directory = ew_path_directory(&locator->arena, directory)) {
        uint32_t *known =
            ew_map_slot(&locator->arena, &locator->known_hints, ew_string_key(directory));
        if (*known != EW_NONE)
            return;
        *known = 0;
        EW_PUSH(&locator->arena, locator->hints, directory);
    }
}

static bool is_system_header(const struct ew_locator *locator, const char *path)
{
    static const char *const places[] = {
        "/usr/include/",   "/usr/local/include/", "/include/c++/",      "/lib/gcc/",
        "/lib/gcc-cross/", "/lib/clang/",         "-linux-gnu/include/"};
    if (locator->system_headers)
        return false;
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
    struct ew_arena scratch;
    const char *name;
    uint64_t content_hash;
    const char *found;    /* the right file */
    const char *namesake; /* the first with the right name and other content */
};

static bool try_path(struct search *s, const char *path, bool may_be_namesake)
{
    struct stat status;
    struct ew_bytes content;
    struct ew_error ignored;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (s->content_hash == 0 || (ew_file_read(&s->scratch, path, &content, &ignored) == 0 &&
                                 ew_hash(content.data, content.size, 0) == s->content_hash))
        s->found = path;
    else if (!s->namesake && may_be_namesake)
        s->namesake = path;
    return s->found != NULL;
}

static bool try_in(struct search *s, const char *directory)
{
    return try_path(
        s, s->name[0] == '/' ? s->name : ew_format(&s->scratch, "%s/%s", directory, s->name), true);
}

static int by_base_name(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(ew_path_base(a), ew_path_base(b));
    return order ? order : strcmp(a, b);
}

static bool any_name(const char *name)
{
    (void)name;
    return true;
}

static void list_trees(struct ew_locator *locator)
{
    struct ew_error ignored; /* what could be listed is still of use */
    for (size_t i = 0; i < (locator->root ? 1 : locator->trees.count); i++)
        ew_path_walk(&locator->arena, locator->root ? locator->root : locator->trees.at[i],
                     any_name, &locator->files, &ignored);
    EW_SORT(locator->files, by_base_name);
    locator->listed = true;
}

/* Tries the files of the same base name, those that share most of `wanted` first. */
static bool try_trees(struct search *s, const char *wanted)
{
    struct ew_locator *locator = s->locator;
    if (!locator->listed)
        list_trees(locator);
    const char *base = ew_path_base(wanted), **files = locator->files.at;
    size_t first = 0, end = locator->files.count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(ew_path_base(files[middle]), base) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    unsigned most = 0, best_count = 0;
    for (; end < locator->files.count && strcmp(ew_path_base(files[end]), base) == 0; end++) {
        unsigned shared = ew_path_shared_tail(files[end], wanted);
        best_count = shared > most ? 1 : best_count + (shared == most);
        most = EW_MAX(most, shared);
    }
    /* Without a hash to go by, only one clear favourite will do. */
    unsigned least = s->content_hash != 0 ? 1 : best_count == 1 ? most : most + 1;
    for (unsigned shared = most; shared >= least; shared--)
        for (size_t i = first; i < end; i++)
            if (ew_path_shared_tail(files[i], wanted) == shared &&
                try_path(s, files[i], shared == most))
                return true;
    return false;
}

static bool try_hints(struct search *s, size_t first, size_t end)
{
    for (size_t i = first; s->name[0] != '/' && i < end && i < s->locator->hints.count; i++)
        if (try_in(s, s->locator->hints.at[i]))
            return true;
    return false;
}

/* The first hints, from link commands, nearly always answer, and save listing the tree. */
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
    if (s->content_hash == 0) { /* a namesake in some other tree is too wild a guess */
        if (!knows_place)
            try_hints(s, 0, SIZE_MAX);
        return;
    }
    if (!try_hints(s, 0, LIKELY_HINTS) && !try_trees(s, recorded))
        try_hints(s, LIKELY_HINTS, SIZE_MAX);
}

static struct ew_located answer(struct ew_locator *locator, const char *directory, const char *name,
                                uint64_t content_hash)
{
    struct ew_arena *arena = &locator->arena;
    const char *recorded = ew_path_join(arena, directory ? directory : "", name);
    if (recorded[0] == '/' && is_system_header(locator, recorded))
        return (struct ew_located){recorded, EW_SOURCE_SYSTEM};
    struct search s = {.locator = locator, .name = name, .content_hash = content_hash};
    search(&s, directory, recorded);
    struct ew_located located = {s.found ? s.found : s.namesake,
                                 s.found ? EW_SOURCE_FOUND : EW_SOURCE_EDITED};
    if (located.path)
        located.path = ew_path_real(arena, located.path);
    else
        located = (struct ew_located){
            ew_path_join(arena, locator->hints.count ? locator->hints.at[0] : "/", recorded),
            EW_SOURCE_MISSING};
    ew_arena_free(&s.scratch);
    if (is_system_header(locator, located.path))
        located.state = EW_SOURCE_SYSTEM;
    return located;
}

struct ew_located ew_locate(struct ew_locator *locator, const char *directory, const char *name,
                            uint64_t content_hash)
{
    uint64_t question = ew_hash(
        name, strlen(name), directory && name[0] != '/' ? ew_string_key(directory) : content_hash);
    pthread_mutex_lock(&locator->lock);
    uint32_t known = ew_map_get(&locator->by_question, question);
    if (known == EW_NONE) {
        struct ew_located located = answer(locator, directory, name, content_hash);
        known = *ew_map_slot(&locator->arena, &locator->by_question, question) =
            (uint32_t)locator->answers.count;
        EW_PUSH(&locator->arena, locator->answers, located);
    }
    struct ew_located located = locator->answers.at[known];
    pthread_mutex_unlock(&locator->lock);
    return located;
}

void ew_warn_of_source(const char *path, enum ew_source_state state)
{
    if (state == EW_SOURCE_EDITED)
        ew_warn("%s: has been edited, so its counts from before are left out; "
                "rebuild and run again, and delete the old profiles to end this warning",
                path);
    /* A configure script deletes the programs that it tries. */
    if (state == EW_SOURCE_MISSING && !ew_starts_with(ew_path_base(path), "conftest."))
        ew_warn("%s: source not found; if it has moved, name its new place with --root", path);
}
