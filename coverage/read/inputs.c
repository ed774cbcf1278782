#include "coverage/read/inputs.h"

#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/read/twins.h"
#include "coverage/sources/probes.h"
#include "profdata/format/notes.h"
#include "profdata/format/object.h"
#include "profdata/io/copies.h"
#include "profdata/io/inputs.h"

#include <stdlib.h>

static bool is_gcov_name(const char *path)
{
    return ew_kind_of_name(path) & (EW_GCNO_FILE | EW_GCDA_FILE);
}

struct finder {
    struct ew_coverage_inputs *coverage_inputs;
    struct ew_arena *arena;
    struct ew_inputs inputs;
    ew_strings gcov_files;
    ew_strings candidates; /* files that may be objects */
    ew_strings with_notes;
    bool *has_notes; /* by candidate */
};

static int add_directory(struct finder *finder, const char *path, struct ew_error *error)
{
    ew_strings raw = {0};
    struct ew_found_input found;
    if (ew_discover(finder->arena, path, EW_RAW_FILE | EW_GCNO_FILE | EW_GCDA_FILE | EW_OBJECT_FILE,
                    &found, error) != 0)
        return -1;
    EW_PUSH(finder->arena, finder->coverage_inputs->locator.source_index.trees, path);
    EW_EACH (file, found.files) {
        enum ew_file_kind kind = ew_kind_of_name(*file);
        if (ew_is_compiler_probe(finder->arena, *file))
            continue;
        if (kind == EW_RAW_FILE)
            EW_PUSH(finder->arena, raw, *file);
        else if (kind == EW_OBJECT_FILE)
            EW_PUSH(finder->arena, finder->candidates, *file);
        else
            EW_PUSH(finder->arena, finder->gcov_files, *file);
    }
    ew_inputs_add_listing(&finder->inputs, raw);
    return 0;
}

static int add_file(struct finder *finder, const char *path, const char *real,
                    struct ew_error *error)
{
    if (is_gcov_name(path))
        EW_PUSH(finder->arena, finder->gcov_files, real);
    else if (ew_object_section(finder->arena, real, EW_NOTES_SECTION).size > 0)
        EW_PUSH(finder->arena, finder->candidates, real);
    else
        return ew_inputs_add(&finder->inputs, path, error);
    return 0;
}

static int add_object(void *context, struct ew_task task)
{
    struct finder *finder = context;
    const char *path = finder->candidates.at[task.index];
    struct ew_bytes notes = ew_object_section(task.scratch, path, EW_NOTES_SECTION);
    finder->has_notes[task.index] = notes.size > 0;
    pthread_mutex_lock(&finder->coverage_inputs->locator.lock);
    int status =
        ew_notes_list_functions(&finder->coverage_inputs->profile, notes, NULL, path, task.error);
    pthread_mutex_unlock(&finder->coverage_inputs->locator.lock);
    return status;
}

static int add_objects(struct finder *finder, struct ew_error *error)
{
    finder->has_notes = EW_NEW(finder->arena, bool, finder->candidates.count);
    if (ew_parallel("reading objects", finder->candidates.count, add_object, finder, error) != 0)
        return -1;
    for (size_t i = 0; i < finder->candidates.count; i++) {
        const char *path = finder->candidates.at[i];
        if (!finder->has_notes[i])
            continue;
        ew_locator_hint(&finder->coverage_inputs->locator, ew_path_directory(finder->arena, path));
        EW_PUSH(finder->arena, finder->with_notes, path);
        if (ew_ends_with(path, ".o"))
            EW_PUSH(finder->arena, finder->coverage_inputs->objects, path);
    }
    return 0;
}

static bool lies_within(struct ew_arena *arena, const char *real, const struct ew_map *named)
{
    while (strcmp(real, "/") != 0) {
        real = ew_path_directory(arena, real);
        if (ew_map_has(named, ew_string_key(real)))
            return true;
    }
    return false;
}

/* Skips a directory that lies within another or is named twice, so that it is counted only once. */
static int add_paths(struct finder *finder, ew_strings paths, struct ew_error *error)
{
    struct ew_map named = {0};
    const char **reals = EW_NEW(finder->arena, const char *, paths.count); /* NULL for a repeat */
    for (size_t i = 0; i < paths.count; i++) {
        const char *real = ew_path_real(finder->arena, paths.at[i]);
        reals[i] = ew_map_mark(finder->arena, &named, ew_string_key(real)) ? real : NULL;
    }
    int status = 0;
    for (size_t i = 0; status == 0 && i < paths.count; i++) {
        if (!reals[i])
            continue;
        if (!ew_is_directory(reals[i]))
            status = add_file(finder, paths.at[i], reals[i], error);
        else if (!lies_within(finder->arena, reals[i], &named))
            status = add_directory(finder, reals[i], error);
    }
    return status;
}

/* Chooses the trees to search for sources. A profile directory or a merged profile holds none, so
 * without objects the link directory is searched too. */
static void choose_trees(struct ew_coverage_inputs *coverage_inputs, const char *here)
{
    struct ew_locator *locator = &coverage_inputs->locator;
    ew_strings *trees = &locator->source_index.trees;
    if (locator->root)
        trees->count = 0;
    else if (coverage_inputs->objects.count == 0 && locator->hints.count > 0)
        EW_PUSH(&locator->arena, *trees, locator->hints.at[0]);
    if (trees->count == 0)
        EW_PUSH(&locator->arena, *trees, locator->root ? locator->root : here);
}

int ew_coverage_inputs_find(struct ew_coverage_inputs *coverage_inputs, ew_strings paths,
                            struct ew_error *error)
{
    struct ew_locator *locator = &coverage_inputs->locator;
    struct finder finder = {.coverage_inputs = coverage_inputs,
                            .arena = &locator->arena,
                            .inputs.arena = &locator->arena};
    pthread_mutex_init(&locator->lock, NULL);
    if (add_paths(&finder, paths, error) != 0 ||
        ew_pair_gcov_files(finder.arena, finder.gcov_files, &coverage_inputs->gcov_pairs, error) !=
            0)
        return -1;
    ew_drop_copies(&finder.inputs.list, 0);
    if (ew_inputs_load(&finder.inputs, &coverage_inputs->profile, error) != 0)
        return -1;
    EW_EACH (directory, coverage_inputs->profile.link_directories)
        ew_locator_hint(locator, *directory);
    if (add_objects(&finder, error) != 0)
        return -1;
    EW_EACH (pair, coverage_inputs->gcov_pairs)
        ew_locator_hint(locator, ew_path_directory(finder.arena, pair->notes));

    const char *here = ew_path_real(finder.arena, ".");
    choose_trees(coverage_inputs, here);
    ew_locator_hint(locator, here);
    if (ew_separate_twins(locator, &finder.inputs, finder.with_notes, &coverage_inputs->profile,
                          error) != 0)
        return -1;
    ew_profile_sort(&coverage_inputs->profile);
    return 0;
}
