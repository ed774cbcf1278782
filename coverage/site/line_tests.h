/* The named tests that ran each line. Lines with the same tests share one popover. */
#ifndef EW_COVERAGE_SITE_LINE_TESTS_H
#define EW_COVERAGE_SITE_LINE_TESTS_H

#include "coverage/site/frame.h"
#include "coverage/tests/lines.h"

struct ew_shown_tests {
    ew_strings names;
    struct ew_file_tests of_file;
    bool *is_used;      /* by set */
    const char *prefix; /* of ids */
};

struct ew_shown_tests ew_shown_tests_of(struct ew_arena *arena, const struct ew_report *report,
                                        const struct ew_covered_file *file, const char *prefix);

/* A button over the line's count, if it has tests. */
void ew_write_tests_button(struct ew_writer *out, struct ew_shown_tests *tests, uint32_t line);

/* The popovers that the buttons so far open. They must not lie in a chunk of lines. */
void ew_write_tests_panels(struct ew_writer *out, const struct ew_shown_tests *tests);

#endif
