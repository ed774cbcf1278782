/* Which entries of a store ran which parts of which functions.
 *
 * Cost: for each entry, the counters of the optimized functions that hold a copy of a function that
 * is asked about, and those before them in their blocks. */
#ifndef EW_PROFDATA_TESTS_ANSWERS_H
#define EW_PROFDATA_TESTS_ANSWERS_H

#include "base/bits.h"
#include "profdata/format/notes.h"
#include "profdata/tests/store.h"

/* The notes of a store's binaries, bound to the records of a profile. */
struct ew_test_notes {
    const struct ew_test_store *store;
    struct ew_profile *profile;
    struct ew_notes_cache cache;
    struct ew_notes *binaries;
};

int ew_test_notes_bind(struct ew_test_notes *notes, const struct ew_test_store *store,
                       struct ew_profile *profile, struct ew_error *error);

/* Adds the counts of some entries to the profile. Call it once. */
void ew_test_notes_credit(struct ew_test_notes *notes, struct ew_bits entries);

/* An entry is in the answer if it has a count above 0 for any of the answer's questions. */
struct ew_test_question {
    uint32_t record;
    uint32_t term; /* of the record's mapping; EW_NONE for any part of the function */
    uint32_t answer;
};
typedef EW_VECTOR(struct ew_test_question) ew_test_questions;

/* Returns a set of entries for each answer. The records must be ones that can be decoded. Threads
 * may ask at once, and should then leave `in_parallel` false. */
struct ew_bits *ew_tests_answer(struct ew_arena *arena, const struct ew_test_notes *notes,
                                ew_test_questions questions, size_t answer_count, bool in_parallel);

#endif
