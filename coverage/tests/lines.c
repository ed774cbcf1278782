#include "coverage/tests/lines.h"

#include "base/os/file.h"

struct part {
    uint32_t line;
    uint64_t function; /* as for a covered token; UINT64_MAX for a region */
    struct ew_test_question question;
};
typedef EW_VECTOR(struct part) parts;

static int by_line_then_innermost(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->line != b->line ? EW_COMPARE(a->line, b->line) : EW_COMPARE(b->function, a->function);
}

static void add_parts(struct ew_arena *arena, parts *found, const struct ew_tested_function *tested,
                      uint64_t content_hash, struct ew_line_range range)
{
    const struct ew_mapping *mapping = &tested->function.mapping;
    const struct ew_source_file *files = tested->function.files.at;
    uint64_t function =
        files[mapping->file].content_hash == content_hash ? ew_position_key(mapping->start) : 0;
    EW_EACH (span, mapping->spans)
        for (uint32_t i = 0, line = span->first_line; i < span->line_count; i++, line++)
            if (files[span->file].content_hash == content_hash && line >= range.first &&
                line <= range.last)
                EW_PUSH(arena, *found,
                        (struct part){line, function, {tested->record, span->count, line}});
    EW_EACH (region, mapping->regions) {
        uint32_t line = region->place.start.line;
        if (region->roles & EW_REGION_COUNTS_LINE && line >= range.first && line <= range.last &&
            files[region->place.file].content_hash == content_hash)
            EW_PUSH(arena, *found,
                    (struct part){line, UINT64_MAX, {tested->record, region->count, line}});
    }
}

/* A line within a lambda also lies in the function around it, which does not run it. */
ew_test_questions ew_line_questions(struct ew_arena *arena, ew_tested_functions functions,
                                    uint64_t content_hash, struct ew_line_range range)
{
    parts found = {0};
    EW_EACH (tested, functions)
        if (tested->function.key.purpose == EW_COVERAGE)
            add_parts(arena, &found, tested, content_hash, range);
    EW_SORT(found, by_line_then_innermost);
    ew_test_questions questions = {0};
    const struct part *innermost = NULL;
    EW_EACH (part, found) {
        if (part->function != UINT64_MAX && (!innermost || innermost->line != part->line))
            innermost = part;
        if (part->function == UINT64_MAX || part->function == innermost->function)
            EW_PUSH(arena, questions, part->question);
    }
    return questions;
}

struct ew_file_tests ew_tests_of_file(struct ew_arena *arena, const struct ew_test_index *index,
                                      const char *path)
{
    struct ew_arena scratch = {0};
    struct ew_file_tests found = {0};
    uint64_t hash = ew_file_read_and_hash(&scratch, path).hash;
    ew_test_questions questions = ew_line_questions(
        &scratch, hash ? ew_functions_in(&scratch, index, hash) : (ew_tested_functions){0}, hash,
        (struct ew_line_range){1, UINT32_MAX});
    ew_ids lines = {0};
    EW_EACH (question, questions) {
        if (lines.count == 0 || lines.at[lines.count - 1] != question->answer)
            EW_PUSH(&scratch, lines, question->answer);
        question->answer = (uint32_t)lines.count - 1;
    }
    const struct ew_bits *entries =
        ew_tests_answer(&scratch, &index->notes, questions, lines.count, false);
    struct ew_map known = {0};
    for (size_t i = 0; i < lines.count; i++) {
        struct ew_bits tests = ew_tests_with(&scratch, index, entries[i]);
        if (ew_bits_next(tests, 0) == EW_NONE)
            continue;
        uint32_t *set = ew_map_slot(&scratch, &known, ew_bits_key(tests));
        if (*set == EW_NONE) {
            *set = (uint32_t)found.sets.count;
            EW_PUSH(arena, found.sets, ew_bits_copy(arena, tests));
        }
        EW_PUSH(arena, found.lines, (struct ew_line_tests){lines.at[i], *set});
    }
    ew_arena_free(&scratch);
    return found;
}

uint32_t ew_set_of_line(const struct ew_file_tests *tests, uint32_t line)
{
    size_t at;
    EW_FIRST_WHERE(at, tests->lines.count, tests->lines.at[at].line >= line);
    return at < tests->lines.count && tests->lines.at[at].line == line ? tests->lines.at[at].set
                                                                       : EW_NONE;
}
