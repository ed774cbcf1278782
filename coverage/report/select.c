#include "coverage/report/select.h"

#include "base/os/path.h"
#include "coverage/report/patterns.h"

#include <fnmatch.h>
#include <string.h>

/* An edited file counts, so that the names of the others do not change when it is left out. */
static const char *common_directory(struct ew_coverage *coverage)
{
    const char *common = NULL;
    EW_EACH (file, coverage->files) {
        if (!ew_covered_file_has_code(*file) && !(*file)->was_edited)
            continue;
        common = common ? common : ew_path_directory(&coverage->arena, (*file)->path);
        while (!ew_path_within(common, (*file)->path))
            common = ew_path_directory(&coverage->arena, common);
    }
    return common ? common : "/";
}

/* A relative pattern that matches only above the root says nothing about the project's files. */
static bool matches(struct ew_arena *arena, const char *pattern, const char *path, const char *root)
{
    pattern = ew_path_join(arena, "", pattern);
    const char *above = ew_path_directory(arena, root);
    bool inside = pattern[0] != '/' && ew_path_within(root, path);
    for (const char *at = path; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL) {
        size_t offset = (size_t)(at - path);
        bool only_above = inside && offset < strlen(above) &&
                          fnmatch(pattern, above + offset, FNM_LEADING_DIR) == 0;
        if (!only_above && fnmatch(pattern, at, FNM_LEADING_DIR) == 0)
            return true;
    }
    return false;
}

static bool matches_any(struct ew_patterns patterns, const char *path, const char *root)
{
    struct ew_arena arena = {0};
    bool any = false;
    for (size_t i = 0; i < patterns.texts.count; i++)
        if (!(any && patterns.has_matched[i]) && matches(&arena, patterns.texts.at[i], path, root))
            any = patterns.has_matched[i] = true;
    ew_arena_free(&arena);
    return any;
}

static bool selects(struct ew_patterns include, struct ew_patterns exclude, const char *path,
                    const char *root)
{
    bool is_excluded = matches_any(exclude, path, root);
    return (include.texts.count == 0 || matches_any(include, path, root)) && !is_excluded;
}

bool ew_is_selected(struct ew_arena *scratch, const char *path, const char *root,
                    ew_strings include, ew_strings exclude)
{
    return selects(ew_patterns_of(scratch, include), ew_patterns_of(scratch, exclude), path, root);
}

static int by_name(const void *left, const void *right)
{
    return strcmp((*(struct ew_covered_file *const *)left)->name,
                  (*(struct ew_covered_file *const *)right)->name);
}

const char *ew_select_files(struct ew_coverage *coverage, const char *root, ew_strings include,
                            ew_strings exclude)
{
    root = root ? root : common_directory(coverage);
    struct ew_patterns included = ew_patterns_of(&coverage->arena, include),
                       excluded = ew_patterns_of(&coverage->arena, exclude);
    size_t kept = 0;
    EW_EACH (each, coverage->files) {
        struct ew_covered_file *file = *each;
        if (!selects(included, excluded, file->path, root))
            continue;
        const char *relative = ew_path_within(root, file->path);
        file->name = relative ? relative : file->path;
        coverage->files.at[kept++] = file;
    }
    ew_warn_of_idle_patterns(&included, "--include");
    ew_warn_of_idle_patterns(&excluded, "--exclude");
    coverage->files.count = kept;
    coverage->by_path = (struct ew_map){0};
    EW_SORT(coverage->files, by_name);
    return root;
}
