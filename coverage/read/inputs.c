#include "coverage/read/inputs.h"

#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "coverage/read/tracefile.h"
#include "coverage/read/twins.h"
#include "coverage/sources/probes.h"
#include "profdata/format/notes.h"
#include "profdata/format/object.h"
#include "profdata/io/copies.h"
#include "profdata/io/inputs.h"
#include "profdata/llvm/covered_binary.h"
#include "profdata/llvm/formats.h"

#include <stdlib.h>

static bool is_gcov_name(const char *path)
{
    return ew_kind_of_name(path) & (EW_GCNO_FILE | EW_GCDA_FILE);
}

enum content { OTHER, TRACEFILE, LLVM_RAW, LLVM_MERGED, LLVM_FOR_PGO };

static enum content content_of(const char *path)
{
    struct ew_bytes file;
    if (!ew_is_regular_file(path) || ew_file_map(path, &file, &(struct ew_error){0}) != 0)
        return OTHER;
    struct ew_reader in = ew_read(file);
    uint64_t magic = ew_get_u64(&in), version = ew_get_u64(&in);
    enum content content = magic != EW_LLVM_RAW_MAGIC && magic != EW_LLVM_INDEXED_MAGIC
                               ? ew_is_tracefile(file) ? TRACEFILE : OTHER
                           : version & EW_LLVM_IR       ? LLVM_FOR_PGO
                           : magic == EW_LLVM_RAW_MAGIC ? LLVM_RAW
                                                        : LLVM_MERGED;
    ew_file_unmap(file);
    return content;
}

static bool has_llvm_mapping(struct ew_arena *arena, const char *path)
{
    return ew_object_section(arena, path, EW_LLVM_UNITS_SECTION).size > 0;
}

bool ew_needs_report(struct ew_arena *arena, const char *path)
{
    return ew_is_regular_file(path) &&
           (content_of(path) == TRACEFILE || has_llvm_mapping(arena, ew_path_real(arena, path)));
}

struct finder {
    struct ew_coverage_inputs *coverage_inputs;
    struct ew_arena *arena;
    struct ew_inputs inputs;
    ew_strings gcov_files;
    ew_strings candidates; /* files that may be objects */
    ew_strings with_notes;
    bool *has_notes, *has_mapping;     /* by candidate */
    ew_strings found_llvm_profiles[2]; /* raw and merged */

    struct ew_bytes *early_notes; /* by candidate; NULL data if they were not read ahead */
    struct ew_arena early_arenas[EW_MOST_WORKERS];
    _Atomic size_t early_bytes;
    _Atomic bool is_loaded;
};

static void add_llvm_profile(struct finder *finder, const char *path)
{
    enum content content = content_of(path);
    if (content == LLVM_RAW || content == LLVM_MERGED)
        EW_PUSH(finder->arena, finder->found_llvm_profiles[content == LLVM_MERGED], path);
}

static int add_directory(struct finder *finder, const char *path, struct ew_error *error)
{
    ew_strings raw = {0};
    struct ew_source_index *index = &finder->coverage_inputs->locator.source_index;
    ew_strings files = {0};
    if (ew_path_walk(finder->arena, path, NULL, NULL, &files, error) != 0)
        return -1;
    EW_PUSH(finder->arena, index->trees, path);
    EW_PUSH(finder->arena, index->listings, files);
    EW_EACH (file, files) {
        enum ew_file_kind kind = ew_kind_of_name(*file);
        if (!(kind & (EW_RAW_FILE | EW_GCNO_FILE | EW_GCDA_FILE | EW_OBJECT_FILE | EW_LLVM_FILE)) ||
            ew_is_compiler_probe(finder->arena, *file))
            continue;
        if (kind == EW_RAW_FILE)
            EW_PUSH(finder->arena, raw, *file);
        else if (kind == EW_OBJECT_FILE)
            EW_PUSH(finder->arena, finder->candidates, *file);
        else if (kind == EW_LLVM_FILE)
            add_llvm_profile(finder, *file);
        else
            EW_PUSH(finder->arena, finder->gcov_files, *file);
    }
    ew_inputs_add_listing(&finder->inputs, raw);
    return 0;
}

static int add_file(struct finder *finder, const char *path, const char *real,
                    struct ew_error *error)
{
    struct ew_coverage_inputs *found = finder->coverage_inputs;
    enum content content = is_gcov_name(path) ? OTHER : content_of(real);
    if (content == TRACEFILE)
        EW_PUSH(finder->arena, found->tracefiles, real);
    else if (content != OTHER)
        EW_PUSH(finder->arena, found->llvm_profiles, real);
    else if (is_gcov_name(path))
        EW_PUSH(finder->arena, finder->gcov_files, real);
    else if (ew_object_section(finder->arena, real, EW_NOTES_SECTION).size > 0)
        EW_PUSH(finder->arena, finder->candidates, real);
    else if (has_llvm_mapping(finder->arena, real))
        EW_PUSH(finder->arena, found->llvm_binaries, real);
    else
        return ew_inputs_add(&finder->inputs, path, error);
    return 0;
}

/* Loading the profiles takes one thread, as task 0. Meanwhile the others read objects ahead. */
static int load_or_read_ahead(void *context, struct ew_task task)
{
    enum { MOST_EARLY_BYTES = 8 << 20 };
    struct finder *finder = context;
    int status = 0;
    if (task.index == 0) {
        status = ew_inputs_load(&finder->inputs, &finder->coverage_inputs->profile, task.error);
        finder->is_loaded = true;
    } else if (!finder->is_loaded && finder->early_bytes < MOST_EARLY_BYTES) {
        struct ew_bytes *notes = &finder->early_notes[task.index - 1];
        *notes = ew_object_section(&finder->early_arenas[task.worker],
                                   finder->candidates.at[task.index - 1], EW_NOTES_SECTION);
        finder->early_bytes += notes->size;
    }
    return status;
}

static int add_object(void *context, struct ew_task task)
{
    struct finder *finder = context;
    const char *path = finder->candidates.at[task.index];
    struct ew_bytes notes = finder->early_notes[task.index];
    if (!notes.data)
        notes = ew_object_section(task.scratch, path, EW_NOTES_SECTION);
    finder->has_notes[task.index] = notes.size > 0;
    finder->has_mapping[task.index] = notes.size == 0 &&
                                      finder->coverage_inputs->llvm_profiles.count > 0 &&
                                      has_llvm_mapping(task.scratch, path);
    pthread_mutex_lock(&finder->coverage_inputs->locator.lock);
    int status =
        ew_notes_list_functions(&finder->coverage_inputs->profile, notes, NULL, path, task.error);
    pthread_mutex_unlock(&finder->coverage_inputs->locator.lock);
    return status;
}

static int add_objects(struct finder *finder, struct ew_error *error)
{
    finder->has_notes = EW_NEW(finder->arena, bool, finder->candidates.count);
    finder->has_mapping = EW_NEW(finder->arena, bool, finder->candidates.count);
    int status =
        ew_parallel("reading objects", finder->candidates.count, add_object, finder, error);
    for (int worker = 0; worker < EW_MOST_WORKERS; worker++)
        ew_arena_free(&finder->early_arenas[worker]);
    if (status != 0)
        return -1;
    for (size_t i = 0; i < finder->candidates.count; i++) {
        const char *path = finder->candidates.at[i];
        if (finder->has_mapping[i])
            EW_PUSH(finder->arena, finder->coverage_inputs->llvm_binaries, path);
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

/* A merged profile that is named is most likely the sum of those that were found. */
static void choose_llvm_profiles(struct finder *finder)
{
    ew_strings *chosen = &finder->coverage_inputs->llvm_profiles;
    finder->coverage_inputs->names_llvm_profile = chosen->count > 0;
    struct ew_map named = {0};
    EW_EACH (path, *chosen) {
        if (content_of(*path) == LLVM_MERGED)
            return;
        ew_map_mark(finder->arena, &named, ew_string_key(*path));
    }
    bool has_raw = chosen->count + finder->found_llvm_profiles[0].count > 0;
    EW_EACH (path, finder->found_llvm_profiles[!has_raw])
        if (!ew_map_has(&named, ew_string_key(*path)))
            EW_PUSH(finder->arena, *chosen, *path);
}

/* Chooses the trees to search for sources. A profile directory or a merged profile holds none, so
 * without objects the link directory is searched too. */
static void choose_trees(struct ew_coverage_inputs *coverage_inputs, const char *here)
{
    struct ew_locator *locator = &coverage_inputs->locator;
    ew_strings *trees = &locator->source_index.trees;
    if (locator->root)
        trees->count = locator->source_index.listings.count = 0;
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
    coverage_inputs->own = finder.inputs.list;
    finder.early_notes = EW_NEW(finder.arena, struct ew_bytes, finder.candidates.count);
    if (ew_parallel("reading", finder.candidates.count + 1, load_or_read_ahead, &finder, error) !=
        0)
        return -1;
    EW_EACH (directory, coverage_inputs->profile.link_directories)
        ew_locator_hint(locator, *directory);
    choose_llvm_profiles(&finder);
    if (add_objects(&finder, error) != 0)
        return -1;
    EW_EACH (path, coverage_inputs->llvm_binaries)
        ew_locator_hint(locator, ew_path_directory(finder.arena, *path));
    EW_EACH (path, coverage_inputs->tracefiles)
        ew_locator_hint(locator, ew_path_directory(finder.arena, *path));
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
