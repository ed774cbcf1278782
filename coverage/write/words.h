/* How the reports that people read put outcomes, conditions and regions into words. */
#ifndef EW_COVERAGE_WRITE_WORDS_H
#define EW_COVERAGE_WRITE_WORDS_H

#include "coverage/write/format.h"

/* Such as "12:9 true", "case 40" or "12:5 false in CHECK: x < 0". An outcome without words is
 * "branch N", for the Nth of its line. */
const char *ew_outcome_name(struct ew_arena *arena, const struct ew_covered_branch *branch,
                            size_t number);

/* Names a condition and says whether it is covered, and if not what would cover it. `number` counts
 * the conditions of the line from 1. */
const char *ew_condition_verdict(struct ew_arena *arena,
                                 const struct ew_covered_condition *condition, uint32_t term,
                                 size_t number);

/* By byte of the cursor's line: whether it is in a region that starts there and never ran. NULL if
 * none is. */
const bool *ew_missed_bytes(struct ew_arena *arena, const struct ew_covered_file *file,
                            const struct ew_line_cursor *cursor, struct ew_bytes text);

/* At most `most_bytes` of some text, in whole characters, and "..." if that is not all. */
const char *ew_excerpt(struct ew_arena *arena, struct ew_bytes text, size_t most_bytes);

/* Starts with the name of the source, if it is about one. */
const char *ew_notice_sentence(struct ew_arena *arena, const struct ew_report *report,
                               const struct ew_notice *notice);

/* Numbers a name if one that is equal up to the first of `stops` has been seen. */
const char *ew_unique_name(struct ew_arena *arena, struct ew_map *seen, const char *name,
                           const char *stops);

#endif
