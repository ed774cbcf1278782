#include "profdata/io/inputs.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "profdata/format/counter_evaluation.h"
#include "profdata/format/frame.h"
#include "profdata/io/copies.h"
#include "profdata/io/raw.h"
#include "profdata/text/text_profile.h"

#include <stdlib.h>

/* OLD-NEW.ewarchive is being merged into NEW.ewarchive, and is obsolete once that exists. */
static bool is_superseded(struct ew_arena *arena, const char *path, ew_strings sorted)
{
    const char *name = ew_path_base(path);
    if (!ew_ends_with(name, EW_ARCHIVE_SUFFIX) || name[EW_ID_DIGITS] != '-')
        return false;
    const char *successor =
        ew_format(arena, "%.*s%s", (int)(name - path), path, name + EW_ID_DIGITS + 1);
    return bsearch((const void *)&successor, (const void *)sorted.at, sorted.count,
                   sizeof *sorted.at, ew_compare_strings);
}

static bool has_stem(const char *path, const char *stem)
{
    return ew_starts_with(path, stem) && path[strlen(stem)] == '.';
}

/* `files` is sorted, so one pool's files are adjacent. If `only` is not NULL, takes just the raw
 * files whose paths start with it. */
static void add_listing(struct ew_inputs *inputs, ew_strings files, const char *only)
{
    for (size_t i = 0; i < files.count;) {
        struct ew_input input = {.path = files.at[i], .weight = 1};
        bool is_raw = ew_kind_of_name(input.path) == EW_RAW_FILE;
        bool is_wanted = !(is_raw && is_superseded(inputs->arena, input.path, files));
        if (is_raw) {
            input.path = ew_raw_stem(inputs->arena, input.path);
            input.raw_files = files.at + i;
            while (i + input.raw_file_count < files.count &&
                   has_stem(files.at[i + input.raw_file_count], input.path))
                input.raw_file_count++;
        }
        i += EW_MAX(input.raw_file_count, 1);
        if (is_wanted && (!only || (is_raw && ew_starts_with(input.path, only))))
            EW_PUSH(inputs->arena, inputs->list, input);
    }
}

void ew_inputs_add_listing(struct ew_inputs *inputs, ew_strings files)
{
    add_listing(inputs, files, NULL);
}

/* One raw file stands for all the files of its binary in that directory. */
static int add_raw_file(struct ew_inputs *inputs, const char *path, struct ew_error *error)
{
    struct ew_arena *arena = inputs->arena;
    const char *directory = ew_path_directory(arena, path);
    const char *stem = ew_format(arena, "%s/%.*s", directory, EW_ID_DIGITS, ew_path_base(path));
    struct ew_found_input beside;
    if (!ew_map_mark(arena, &inputs->named_stems, ew_string_key(stem)))
        return 0;
    if (ew_discover(arena, directory, EW_RAW_FILE, &beside, error) != 0)
        return -1;
    add_listing(inputs, beside.files, stem);
    return 0;
}

int ew_inputs_add_found(struct ew_inputs *inputs, const struct ew_found_input *found,
                        struct ew_error *error)
{
    if (found->files.count == 0)
        return ew_fail_empty_directory(error, found->path);
    if (found->is_directory) {
        size_t first = inputs->list.count;
        add_listing(inputs, found->files, NULL);
        ew_drop_copies(&inputs->list, first);
    } else if (ew_kind_of_name(found->path) == EW_RAW_FILE) {
        return add_raw_file(inputs, found->path, error);
    } else {
        EW_PUSH(inputs->arena, inputs->list,
                (struct ew_input){.path = found->path, .weight = 1, .piped = found->piped});
    }
    return 0;
}

int ew_inputs_add(struct ew_inputs *inputs, const char *path, struct ew_error *error)
{
    struct ew_found_input found;
    unsigned kinds = EW_RAW_FILE | (inputs->raw_only ? 0 : EW_MERGED_FILE);
    return ew_discover(inputs->arena, path, kinds, &found, error) != 0
               ? -1
               : ew_inputs_add_found(inputs, &found, error);
}

/* An archive is a frame with its number and the link directories, and then a merged profile. */
static int add_archive(struct ew_loader *loader, const char *path, uint64_t weight,
                       struct ew_error *error)
{
    struct ew_profile *profile = loader->profile;
    struct ew_bytes file, plain;
    if (ew_file_map(path, &file, error) != 0)
        return -1;
    struct ew_reader in = ew_read(file);
    int status = ew_frame_read(&profile->arena, &in, EW_FRAME_ARCHIVE, &plain, path, error);
    if (status == 0)
        status = ew_merged_add(profile, &loader->chunks, ew_get_raw(&in, ew_left(&in)), weight,
                               path, error);
    if (status == 0) {
        struct ew_reader head = ew_read(plain);
        for (ew_get_u64(&head); ew_left(&head) > 0;)
            EW_PUSH(&profile->arena, profile->link_directories, ew_get_string(&head));
    }
    ew_file_unmap(file);
    return status;
}

int ew_loader_add(struct ew_loader *loader, const struct ew_input *input, struct ew_error *error)
{
    if (input->raw_file_count > 0 && ew_ends_with(input->raw_files[0], EW_ARCHIVE_SUFFIX))
        return add_archive(loader, input->raw_files[0], input->weight, error);
    if (input->raw_file_count > 0)
        return ew_raw_add(loader->profile, &loader->notes, input->path, input->raw_files,
                          input->raw_file_count, input->weight, error);
    struct ew_arena arena = {0};
    struct ew_bytes file = input->piped, mapping = {0};
    int status = file.data ? 0 : ew_file_view(&arena, input->path, &file, &mapping, error);
    if (status == 0)
        status = ew_refuse_foreign(file, input->path, error);
    if (status == 0)
        status = ew_is_text_profile(file)
                     ? ew_text_profile_add(loader->profile, file, input->weight, input->path, error)
                     : ew_merged_add(loader->profile, &loader->chunks, file, input->weight,
                                     input->path, error);
    ew_file_unmap(mapping);
    ew_arena_free(&arena);
    return status;
}

void ew_loader_finish(const struct ew_loader *loader)
{
    ew_credit_probes(&loader->notes);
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
