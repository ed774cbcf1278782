/* Follows a change to a macro, a variable or a function's heading to the code that mentions its
 * name, and on through the macros and declarations that do. Scopes are not told apart, which can
 * only find too much. */
#ifndef EW_COVERAGE_IMPACT_NAMES_H
#define EW_COVERAGE_IMPACT_NAMES_H

#include "coverage/impact/statements.h"
#include "coverage/impact/verdict.h"

struct ew_changed_name {
    const struct ew_text_version *text;
    uint32_t lexeme;
    struct ew_token word;
    bool is_local;     /* to its unit and the headers */
    bool must_be_used; /* or else code from outside the project may be what uses it */
};

/* Set the first, and zero the rest. */
struct ew_tracer {
    struct ew_verdict *verdict;
    EW_VECTOR(struct ew_changed_name) names;
    struct ew_map known, checked_texts;
};

/* For an item that only one version has. */
void ew_trace_item(struct ew_tracer *tracer, struct ew_text_version *text,
                   const struct ew_item *item);

/* For a function whose body differs from another version's. */
void ew_trace_body(struct ew_tracer *tracer, struct ew_text_version *text,
                   const struct ew_item *item, struct ew_body_change ours,
                   struct ew_body_change theirs);

/* For a lexeme that is the same and now means something else. */
void ew_trace_mention(struct ew_tracer *tracer, struct ew_text_version *text, uint32_t lexeme);

/* Follows the names that those have come upon. */
void ew_trace_names(struct ew_tracer *tracer);

#endif
