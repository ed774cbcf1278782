/* What there is to say of a line beyond its count: its outcomes, conditions and regions. */
#ifndef EW_COVERAGE_SITE_NOTES_H
#define EW_COVERAGE_SITE_NOTES_H

#include "coverage/site/frame.h"

struct ew_noted_line {
    const struct ew_covered_file *file;
    const struct ew_line_cursor *cursor; /* is at the line */
    struct ew_bytes text;
    uint64_t count;
};

struct ew_line_notes {
    struct ew_writer panel; /* markup; empty if there is nothing to say */
    struct ew_writer hint;  /* escaped text: the first few things that were missed */
    unsigned missed;
};

/* Replaces what `notes` holds. The arena of its writers also serves as scratch. */
void ew_site_note_line(struct ew_line_notes *notes, const struct ew_noted_line *line);

#endif
