/* From a change within a function's body to the lines that a test must have run to meet it. */
#ifndef EW_COVERAGE_IMPACT_STATEMENTS_H
#define EW_COVERAGE_IMPACT_STATEMENTS_H

#include "coverage/impact/project.h"

/* The lexemes of a body that differ from those of another version. Either may be empty. */
struct ew_body_change {
    const struct ew_text_version *text;
    uint32_t body; /* its opening brace */
    struct ew_extent changed;
};

/* The lexemes of `ours` of which a test must have run some for the change to matter to it: from the
 * first changed statement to the end of its block, since a declaration reaches that far. A change
 * of labels takes the whole switch. It is the whole body if nothing less is sure. For a changed
 * meaning of some lexemes, give the same twice. */
struct ew_extent ew_reach_of_change(struct ew_project *project, struct ew_body_change ours,
                                    struct ew_body_change theirs);

#endif
