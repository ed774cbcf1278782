/* All that is needed to ask about named tests: their records, and the sources that they ran. */
#ifndef EW_COVERAGE_TESTS_INDEX_H
#define EW_COVERAGE_TESTS_INDEX_H

#include "profdata/io/input.h"
#include "profdata/tests/answers.h"
#include "profdata/tests/roster.h"

/* One version of a file, under one name that a compiler had for it. */
struct ew_tested_source {
    struct ew_source_file file;
    ew_ids records;   /* of the functions with code in it */
    uint32_t sibling; /* the next source with this content, or EW_NONE */
};

/* It points into itself, so it must not move. */
struct ew_test_index {
    struct ew_test_store store;
    struct ew_test_roster roster; /* `roster.names` has the tests, by id */
    bool has_waste;               /* a third of the entries, or more, are in no test's latest run */
    struct ew_profile profile;    /* without counts */
    struct ew_test_notes notes;
    EW_VECTOR(struct ew_tested_source) sources;
    struct ew_map by_content;
    struct ew_bits kept; /* if it has words, ew_tests_with leaves out all other tests */
};

/* Loads the names alone into a zeroed index. Finding no test is not an error. */
int ew_test_index_open(struct ew_test_index *index, ew_input_list inputs, struct ew_error *error);

/* Loads the rest. */
int ew_test_index_complete(struct ew_test_index *index, struct ew_error *error);

/* The first source with this content, or EW_NONE. */
static inline uint32_t ew_source_with(const struct ew_test_index *index, uint64_t content_hash)
{
    return ew_map_get(&index->by_content, content_hash);
}

struct ew_tested_function {
    uint32_t record;
    struct ew_function function;
};
typedef EW_VECTOR(struct ew_tested_function) ew_tested_functions;

/* The functions with a mapping and with code in the sources of this content, each once. */
ew_tested_functions ew_functions_in(struct ew_arena *arena, const struct ew_test_index *index,
                                    uint64_t content_hash);

/* The tests that have any of these entries. */
struct ew_bits ew_tests_with(struct ew_arena *arena, const struct ew_test_index *index,
                             struct ew_bits entries);

/* The tests whose processes loaded a binary that holds a function with code in a source of this
 * content. */
struct ew_bits ew_tests_that_load(struct ew_arena *arena, const struct ew_test_index *index,
                                  uint64_t content_hash);

/* Sets the counts of a profile to those of the tests whose names match a shell pattern. */
int ew_keep_tests(struct ew_test_index *index, ew_strings patterns, struct ew_profile *profile,
                  struct ew_error *error);

int ew_fail_without_tests(struct ew_error *error);

#endif
