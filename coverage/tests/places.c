#include "coverage/tests/places.h"

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/demangle.h"
#include "coverage/tests/lines.h"

#include <stdlib.h>

typedef EW_VECTOR(uint64_t) hashes;

/* The versions of the sources whose names agree with `path`, as far as the shorter goes. */
static hashes versions_named(struct ew_arena *arena, const struct ew_test_index *index,
                             const char *path)
{
    hashes found = {0};
    struct ew_map seen = {0};
    EW_EACH (source, index->sources) {
        const char *name = ew_path_after_parents(ew_path_join(arena, "", source->file.name));
        if ((ew_path_has_tail(name, path) || ew_path_has_tail(path, name)) &&
            source->file.content_hash != 0 && ew_map_mark(arena, &seen, source->file.content_hash))
            EW_PUSH(arena, found, source->file.content_hash);
    }
    return found;
}

/* Empty if `name` is no file. */
static int find_versions(struct ew_arena *arena, const struct ew_test_index *index,
                         const char *name, bool needs_lines, hashes *found, struct ew_error *error)
{
    uint64_t hash = ew_file_read_and_hash(arena, name).hash;
    *found = (hashes){0};
    if (hash != 0 && ew_source_with(index, hash) != EW_NONE) {
        EW_PUSH(arena, *found, hash);
        return 0;
    }
    *found = versions_named(arena, index,
                            hash ? ew_path_real(arena, name) : ew_path_join(arena, "", name));
    if (found->count > 0 && hash != 0 && needs_lines)
        return ew_fail(error,
                       "%s: has been edited since the tests ran, so its lines have moved; use "
                       "--diff, name a function, or run the tests again",
                       name);
    if (found->count > 1 && hash == 0)
        return ew_fail(error,
                       "%s: the tests ran several files of this name, or several versions; "
                       "give the path of one that exists",
                       name);
    return 0;
}

static bool parse_range(const char *text, struct ew_line_range *range)
{
    size_t digits = strspn(text, "0123456789");
    const char *rest = text + digits + (text[digits] == '-');
    if (digits == 0 || rest[strspn(rest, "0123456789")] != '\0')
        return false;
    unsigned long first = strtoul(text, NULL, 10), last = *rest ? strtoul(rest, NULL, 10) : first;
    *range = (struct ew_line_range){(uint32_t)EW_MIN(first, UINT32_MAX),
                                    (uint32_t)EW_MIN(last, UINT32_MAX)};
    return true;
}

/* In every source if `versions` is empty. Returns whether there is such a function. */
static bool ask_functions(struct ew_arena *arena, const struct ew_test_index *index,
                          hashes versions, const char *wanted, ew_test_questions *questions)
{
    struct ew_map seen = {0};
    bool any = false;
    EW_EACH (source, index->sources) {
        bool is_wanted = versions.count == 0;
        EW_EACH (hash, versions)
            is_wanted |= *hash == source->file.content_hash;
        for (size_t i = 0; is_wanted && i < source->records.count; i++) {
            const struct ew_record *record = &index->profile.records.at[source->records.at[i]];
            if (!ew_map_mark(arena, &seen, source->records.at[i]) ||
                !ew_name_matches(record->key.name, wanted) ||
                !ew_function_decode(arena, record->description, &(struct ew_function){0}))
                continue;
            EW_PUSH(arena, *questions,
                    (struct ew_test_question){source->records.at[i], EW_NONE, 0});
            any = true;
        }
    }
    return any;
}

/* A function that lies wholly in the file needs no look at its lines. */
static void ask_lines(struct ew_arena *arena, const struct ew_test_index *index, uint64_t hash,
                      const struct ew_line_range *range, ew_test_questions *questions)
{
    ew_tested_functions functions = ew_functions_in(arena, index, hash);
    EW_EACH (tested, functions)
        if (!range && tested->function.files.count == 1)
            EW_PUSH(arena, *questions, (struct ew_test_question){tested->record, EW_NONE, 0});
    EW_REMOVE(tested, functions, !range && tested->function.files.count == 1);
    ew_test_questions of_lines = ew_line_questions(
        arena, functions, hash, range ? *range : (struct ew_line_range){1, UINT32_MAX});
    EW_EACH (question, of_lines)
        EW_PUSH(arena, *questions, (struct ew_test_question){question->record, question->term, 0});
}

/* The first colon that is not one of a pair, after which comes a function; or the last, before a
 * line. */
static const char *find_colon(const char *place)
{
    const char *last = strrchr(place, ':');
    if (last && parse_range(last + 1, &(struct ew_line_range){0}))
        return last;
    for (const char *at = place; (at = strchr(at, ':')); at += 2)
        if (at[1] != ':')
            return at;
    return NULL;
}

static int ask_place(struct ew_arena *arena, const struct ew_test_index *index, const char *place,
                     ew_test_questions *questions, struct ew_error *error)
{
    const char *colon = ew_is_regular_file(place) ? NULL : find_colon(place);
    const char *file = colon ? ew_copy(arena, place, (size_t)(colon - place)) : place;
    struct ew_line_range range;
    bool has_range = colon && parse_range(colon + 1, &range);
    hashes versions;
    if (find_versions(arena, index, file, has_range, &versions, error) != 0)
        return -1;
    if (versions.count == 0)
        return !has_range && ask_functions(arena, index, versions, place, questions)
                   ? 0
                   : ew_fail(error,
                             "%s: the programs that the tests ran have no code from such a %s; "
                             "check the name, and that it was built with --coverage",
                             has_range ? file : place, has_range ? "file" : "file or function");
    if (colon && !has_range)
        return ask_functions(arena, index, versions, colon + 1, questions)
                   ? 0
                   : ew_fail(error, "%s: has no function '%s'; check the name", file, colon + 1);
    EW_EACH (hash, versions)
        ask_lines(arena, index, *hash, has_range ? &range : NULL, questions);
    return questions->count > 0 || !has_range
               ? 0
               : ew_fail(error,
                         "%s: has no code that counts; for a declaration or a macro, edit it "
                         "and use --diff",
                         place);
}

int ew_tests_of_place(struct ew_arena *arena, const struct ew_test_index *index, const char *place,
                      struct ew_bits tests, struct ew_error *error)
{
    ew_test_questions questions = {0};
    if (ask_place(arena, index, place, &questions, error) != 0)
        return -1;
    ew_add_owners(&index->roster, *ew_tests_answer(arena, &index->notes, questions, 1, true),
                  EW_LATEST_RUN, tests);
    return 0;
}
