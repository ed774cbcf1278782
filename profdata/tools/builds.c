#include "profdata/tools/builds.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/format/frame.h"
#include "profdata/io/raw.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char *read_output(struct ew_arena *arena, const char *path)
{
    struct ew_bytes file = {0}, plain;
    struct ew_error ignored;
    const char *output = NULL;
    struct ew_reader in =
        ew_file_map(path, &file, &ignored) == 0 ? ew_read(file) : (struct ew_reader){0};
    if (ew_frame_read(arena, &in, EW_FRAME_BINARY, &plain, path, &ignored) == 0) {
        struct ew_reader binary = ew_read(plain);
        ew_get_u64(&binary);
        ew_get_string(&binary);
        output = ew_get_string(&binary);
    }
    if (in.at)
        ew_file_unmap(file);
    return output && *output ? output : NULL;
}

/* Among builds of one output, the newest comes first. */
static int by_output_then_age(const void *left, const void *right)
{
    const struct ew_build *a = left, *b = right;
    int order = strcmp(a->output ? a->output : "", b->output ? b->output : "");
    return order ? order : EW_COMPARE(b->last_run_ns, a->last_run_ns);
}

ew_builds ew_builds_of(struct ew_arena *arena, ew_strings pools)
{
    ew_builds builds = {0};
    EW_EACH (pool, pools) {
        const char *stem = ew_raw_stem(arena, *pool);
        EW_PUSH(arena, builds,
                (struct ew_build){
                    .output = read_output(arena, ew_format(arena, "%s" EW_NOTES_SUFFIX, stem)),
                    .stem = stem,
                    .id = strtoull(ew_path_base(stem), NULL, 16),
                    .last_run_ns = ew_modified_ns(*pool)});
    }
    EW_SORT(builds, by_output_then_age);
    const struct ew_build *newest = NULL;
    EW_EACH (build, builds) {
        if (!build->output)
            continue;
        if (!newest || strcmp(newest->output, build->output) != 0)
            newest = build;
        build->is_gone =
            build->id != newest->id || (access(build->output, F_OK) != 0 && errno == ENOENT);
    }
    return builds;
}

bool ew_build_remove(struct ew_arena *arena, const char *stem)
{
    static const char *const suffixes[] = {".tmp", EW_DUMP_SUFFIX, EW_TESTS_SUFFIX, EW_NOTES_SUFFIX,
                                           EW_POOL_SUFFIX};
    for (size_t i = 0; i < EW_LENGTH(suffixes); i++)
        if (unlink(ew_format(arena, "%s%s", stem, suffixes[i])) != 0 && errno != ENOENT)
            return false;
    return true;
}
