#include "coverage/survey.h"

#include "base/parallel.h"
#include "base/path.h"
#include "coverage/own.h"
#include "profdata/inputs.h"
#include "profdata/notes.h"
#include "profdata/object.h"
#include "profdata/raw.h"

#include <stdlib.h>
#include <unistd.h>

static bool is_gcov_name(const char *name)
{
    return ew_ends_with(name, ".gcno") || ew_ends_with(name, ".gcda");
}

static bool is_of_interest(const char *name)
{
    return ew_is_raw_name(name) || is_gcov_name(name) || ew_may_be_object(name);
}

struct surveyor {
    struct ew_survey *survey;
    struct ew_arena *arena;
    struct ew_inputs inputs;
    struct ew_map gcov_stems;
    ew_strings candidates; /* for objects */
    bool *has_notes;       /* by candidate */
};

static uint64_t stem_key(struct ew_arena *arena, const char *path, size_t suffix_length)
{
    return ew_string_key(ew_copy(arena, path, strlen(path) - suffix_length));
}

static int add_gcov_file(struct surveyor *s, const char *path, struct ew_error *error)
{
    size_t suffix_length = strlen(".gcno");
    if (!ew_map_mark(s->arena, &s->gcov_stems, stem_key(s->arena, path, suffix_length)))
        return 0;
    const char *notes = ew_format(s->arena, "%.*s.gcno", (int)(strlen(path) - suffix_length), path);
    if (access(notes, F_OK) != 0)
        return ew_fail(error,
                       "%s: has no .gcno beside it, so its counts mean nothing; put it back beside "
                       "its object, or delete it",
                       path);
    EW_PUSH(s->arena, s->survey->gcov_notes, notes);
    return 0;
}

static int add_directory(struct surveyor *s, const char *path, struct ew_error *error)
{
    ew_strings files = {0}, raw = {0};
    if (ew_path_walk(s->arena, path, is_of_interest, &files, error) != 0)
        return -1;
    EW_PUSH(s->arena, s->survey->locator.namesakes.trees, path);
    EW_EACH (file, files) {
        if (ew_is_raw_name(ew_path_base(*file)))
            EW_PUSH(s->arena, raw, *file);
        else if (!is_gcov_name(*file))
            EW_PUSH(s->arena, s->candidates, *file);
        else if (add_gcov_file(s, *file, error) != 0)
            return -1;
    }
    ew_inputs_add_listing(&s->inputs, raw);
    return 0;
}

static int add_file(struct surveyor *s, const char *path, const char *real, struct ew_error *error)
{
    if (is_gcov_name(path))
        return add_gcov_file(s, real, error);
    if (ew_object_section(s->arena, real, EW_NOTES_SECTION).size == 0)
        return ew_inputs_add(&s->inputs, path, error);
    EW_PUSH(s->arena, s->candidates, real);
    return 0;
}

static int add_object(void *context, struct ew_task task)
{
    struct surveyor *s = context;
    const char *path = s->candidates.at[task.index];
    struct ew_bytes notes = ew_object_section(task.scratch, path, EW_NOTES_SECTION);
    s->has_notes[task.index] = notes.size > 0;
    pthread_mutex_lock(&s->survey->locator.lock);
    int status = ew_notes_list_functions(&s->survey->profile, notes, NULL, path, task.error);
    pthread_mutex_unlock(&s->survey->locator.lock);
    return status;
}

static int add_objects(struct surveyor *s, struct ew_error *error)
{
    s->has_notes = EW_NEW(s->arena, bool, s->candidates.count);
    if (ew_parallel("reading objects", s->candidates.count, add_object, s, error) != 0)
        return -1;
    for (size_t i = 0; i < s->candidates.count; i++) {
        const char *path = s->candidates.at[i];
        if (s->has_notes[i])
            ew_locator_hint(&s->survey->locator, ew_path_directory(s->arena, path));
        if (s->has_notes[i] && ew_ends_with(path, ".o"))
            EW_PUSH(s->arena, s->survey->objects, path);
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

/* A directory that lies within another, or is named twice, would be counted twice. */
static int add_paths(struct surveyor *s, ew_strings paths, struct ew_error *error)
{
    struct ew_map named = {0};
    const char **reals = EW_NEW(s->arena, const char *, paths.count); /* NULL for a repeat */
    for (size_t i = 0; i < paths.count; i++) {
        const char *real = ew_path_real(s->arena, paths.at[i]);
        reals[i] = ew_map_mark(s->arena, &named, ew_string_key(real)) ? real : NULL;
    }
    int status = 0;
    for (size_t i = 0; status == 0 && i < paths.count; i++) {
        if (!reals[i])
            continue;
        if (!ew_is_directory(reals[i]))
            status = add_file(s, paths.at[i], reals[i], error);
        else if (!lies_within(s->arena, reals[i], &named))
            status = add_directory(s, reals[i], error);
    }
    return status;
}

/* A profile directory or a merged profile alone has no sources in it. */
static void choose_trees(struct ew_survey *survey, const char *here)
{
    struct ew_locator *locator = &survey->locator;
    ew_strings *trees = &locator->namesakes.trees;
    if (locator->root)
        trees->count = 0;
    else if (survey->objects.count == 0 && locator->hints.count > 0)
        EW_PUSH(&locator->arena, *trees, locator->hints.at[0]);
    if (trees->count == 0)
        EW_PUSH(&locator->arena, *trees, locator->root ? locator->root : here);
}

int ew_survey_run(struct ew_survey *survey, ew_strings paths, struct ew_error *error)
{
    struct ew_locator *locator = &survey->locator;
    struct surveyor s = {
        .survey = survey, .arena = &locator->arena, .inputs.arena = &locator->arena};
    pthread_mutex_init(&locator->lock, NULL);
    if (add_paths(&s, paths, error) != 0 || ew_inputs_load(&s.inputs, &survey->profile, error) != 0)
        return -1;
    EW_EACH (directory, survey->profile.link_directories)
        ew_locator_hint(locator, *directory);
    if (add_objects(&s, error) != 0)
        return -1;
    EW_EACH (notes, survey->gcov_notes)
        ew_locator_hint(locator, ew_path_directory(s.arena, *notes));

    const char *here = ew_path_real(s.arena, ".");
    choose_trees(survey, here);
    ew_locator_hint(locator, here);
    ew_profile_sort(&survey->profile);
    return 0;
}

int ew_survey_cover_record(struct ew_survey *survey, const struct ew_record *record,
                           struct ew_coverage *coverage, struct ew_arena *scratch,
                           struct ew_error *error)
{
    struct ew_function function;
    if (record->key.purpose != EW_COVERAGE)
        return 0;
    if (ew_record_decode(scratch, record, &function, error) != 0)
        return -1;
    if (function.artificial)
        return 0;
    struct ew_covered_file **files =
        EW_NEW(scratch, struct ew_covered_file *, function.files.count);
    bool any = false;
    for (size_t f = 0; f < function.files.count; f++) {
        struct ew_located source = ew_locate(&survey->locator, NULL, function.files.at[f].name,
                                             function.files.at[f].content_hash);
        if (source.state == EW_SOURCE_SYSTEM)
            continue;
        struct ew_covered_file *file = ew_coverage_file(coverage, source.path);
        file->was_edited |= source.state == EW_SOURCE_EDITED;
        file->is_missing |=
            source.state == EW_SOURCE_MISSING && function.files.at[f].content_hash != 0;
        /* A #line directive may name a file that never was, and so cannot have been edited. */
        files[f] =
            source.state == EW_SOURCE_FOUND || function.files.at[f].content_hash == 0 ? file : NULL;
        any |= files[f] != NULL;
    }
    if (any)
        ew_cover_own_function(coverage, scratch, &function, record->counts, files);
    for (size_t f = 0; f < function.files.count; f++)
        if (files[f])
            ew_covered_file_trim(files[f]);
    return 0;
}
