/* Collects the tests that a change needs: those that ran some lines, and those taken wholesale. */
#ifndef EW_COVERAGE_IMPACT_VERDICT_H
#define EW_COVERAGE_IMPACT_VERDICT_H

#include "coverage/impact/project.h"
#include "coverage/tests/index.h"

/* A function of which some lines are asked about. Its place in the list is its answer. */
struct ew_changed_function {
    struct ew_text_version *text;
    const struct ew_item *item;
};

/* Set the first four, and zero the rest. */
struct ew_verdict {
    struct ew_arena *arena;
    const struct ew_test_index *index;
    struct ew_project *project;
    struct ew_bits tests;

    bool takes_all; /* nothing more need be looked at */
    ew_test_questions questions;
    EW_VECTOR(struct ew_changed_function) asked;
    EW_VECTOR(ew_tested_functions) functions;
    struct ew_map functions_of_text, said, answer_of_item, variables;
};

/* Each says why on standard error. `where` is a file, perhaps with a line. */
void ew_take_all(struct ew_verdict *verdict, const char *where, const char *reason);
void ew_take_loaders(struct ew_verdict *verdict, uint64_t content_hash, const char *where,
                     const char *reason);

/* Takes the tests that load a unit's binaries, or for any other text all. */
void ew_take_text(struct ew_verdict *verdict, const struct ew_text_version *text, uint32_t lexeme,
                  const char *reason);

/* Whether the records have a function with just this body. */
bool ew_is_counted(struct ew_verdict *verdict, const struct ew_text_version *text,
                   const struct ew_item *item);

/* Asks which tests ran the lines of an extent within a function. */
void ew_ask_for_lines(struct ew_verdict *verdict, struct ew_text_version *text,
                      const struct ew_item *item, struct ew_extent extent);

/* The same for an answer of the caller's own, after those for `asked`. */
void ew_ask_for(struct ew_verdict *verdict, struct ew_changed_function function,
                struct ew_extent extent, uint32_t answer);

#endif
