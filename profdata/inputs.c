#include "profdata/inputs.h"

#include "base/file.h"
#include "base/path.h"
#include "profdata/layout.h"
#include "profdata/raw.h"
#include "profdata/readings.h"

#include <errno.h>
#include <sys/stat.h>

static bool is_profile_name(const char *name)
{
    return ew_is_raw_name(name) || ew_ends_with(name, EW_MERGED_SUFFIX);
}

/* `files` is sorted, so one binary's files are neighbours. With `only`, takes just that stem. */
static void add_listing(struct ew_inputs *inputs, ew_strings files, const char *only)
{
    for (size_t i = 0; i < files.count;) {
        struct ew_input input = {.path = files.at[i], .weight = 1};
        if (ew_is_raw_name(ew_path_base(input.path))) {
            input.path = ew_raw_stem(inputs->arena, input.path);
            input.raw_files = files.at + i;
            while (i + input.raw_file_count < files.count &&
                   ew_starts_with(files.at[i + input.raw_file_count], input.path))
                input.raw_file_count++;
        }
        i += EW_MAX(input.raw_file_count, 1);
        if (!only || strcmp(input.path, only) == 0)
            EW_PUSH(inputs->arena, inputs->list, input);
    }
}

void ew_inputs_add_listing(struct ew_inputs *inputs, ew_strings files)
{
    add_listing(inputs, files, NULL);
}

int ew_fail_absent_profile(struct ew_error *error, const char *path)
{
    return ew_fail(error,
                   "%s: cannot read the profile: %s; "
                   "check the path, and that the instrumented program has run",
                   path, strerror(errno));
}

int ew_fail_empty_directory(struct ew_error *error, const char *path)
{
    return ew_fail(error, "%s: holds no profile; run the instrumented program first", path);
}

int ew_inputs_add(struct ew_inputs *inputs, const char *path, struct ew_error *error)
{
    struct ew_arena *arena = inputs->arena;
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0)
        return ew_fail_absent_profile(error, path);
    const char *stem = NULL;
    if (!S_ISDIR(status.st_mode)) {
        if (!ew_is_raw_name(ew_path_base(path))) {
            EW_PUSH(arena, inputs->list, (struct ew_input){.path = path, .weight = 1});
            return 0;
        }
        const char *name = ew_path_base(path);
        path = ew_path_directory(arena, path);
        stem = ew_format(arena, "%s/%.*s", path, EW_ID_DIGITS, name);
        if (!ew_map_mark(arena, &inputs->named_stems, ew_string_key(stem)))
            return 0;
    }
    ew_strings files = {0};
    if (ew_path_walk(arena, path, inputs->raw_only ? ew_is_raw_name : is_profile_name, &files,
                     error) != 0)
        return -1;
    if (files.count == 0)
        return ew_fail_empty_directory(error, path);
    add_listing(inputs, files, stem);
    return 0;
}

int ew_loader_add(struct ew_loader *loader, const struct ew_input *input, struct ew_error *error)
{
    if (input->raw_file_count > 0)
        return ew_raw_add(loader->profile, &loader->notes, input->path, input->raw_files,
                          input->raw_file_count, input->weight, error);
    struct ew_arena arena = {0};
    struct ew_bytes file = input->piped, mapping = {0};
    int status = file.data ? 0 : ew_file_view(&arena, input->path, &file, &mapping, error);
    if (status == 0)
        status = ew_merged_add(loader->profile, &loader->chunks, file, input->weight, input->path,
                               error);
    ew_file_unmap(mapping);
    ew_arena_free(&arena);
    return status;
}

void ew_loader_finish(const struct ew_loader *loader)
{
    ew_credit_readings(&loader->notes);
}

int ew_inputs_load(const struct ew_inputs *inputs, struct ew_profile *profile,
                   struct ew_error *error)
{
    struct ew_loader loader = {.profile = profile};
    EW_EACH (input, inputs->list)
        if (ew_loader_add(&loader, input, error) != 0)
            return -1;
    ew_loader_finish(&loader);
    return 0;
}

int ew_profile_load(struct ew_profile *profile, const char *path, struct ew_error *error)
{
    struct ew_inputs inputs = {.arena = &profile->arena};
    return ew_inputs_add(&inputs, path, error) != 0 ? -1 : ew_inputs_load(&inputs, profile, error);
}
