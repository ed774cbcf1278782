#include "coverage/read/unhashed.h"

#include "base/os/path.h"

/* A source that was copied to the root from another place has the date of the copying. */
static bool has_own_date(const struct ew_unhashed_origin *origin, const char *name,
                         const char *path)
{
    if (!origin->locator->root)
        return true;
    struct ew_arena scratch = {0};
    bool is_in_place = strcmp(path, ew_path_join(&scratch, origin->directory, name)) == 0;
    ew_arena_free(&scratch);
    return is_in_place;
}

struct ew_covered_file *ew_unhashed_own_file(struct ew_arena *arena,
                                             const struct ew_unhashed_origin *origin,
                                             const char *name)
{
    struct ew_located source = ew_locate(origin->locator, origin->directory, name, 0);
    if (source.state == EW_SOURCE_MISSING && name[0] != '/') {
        struct ew_located elsewhere = ew_locate(origin->locator, NULL, name, 0);
        source = elsewhere.state == EW_SOURCE_MISSING ? source : elsewhere;
    }
    if (source.state == EW_SOURCE_FOREIGN ||
        (name[0] == '<' && ew_ends_with(name, ">"))) /* <built-in> */
        return NULL;
    bool is_own = arena && source.state == EW_SOURCE_MISSING;
    struct ew_covered_file *file = is_own ? EW_NEW(arena, struct ew_covered_file, 1)
                                          : ew_coverage_file(origin->coverage, source.path);
    file->path = is_own ? source.path : file->path;
    file->is_missing |= source.state == EW_SOURCE_MISSING;
    if (has_own_date(origin, name, source.path))
        ew_covered_file_date(file, origin->written_ns);
    return file;
}

struct ew_covered_file *ew_unhashed_file(const struct ew_unhashed_origin *origin, const char *name)
{
    return ew_unhashed_own_file(NULL, origin, name);
}
