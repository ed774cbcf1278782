/* The report formats. */
#ifndef EW_COVERAGE_WRITE_FORMAT_H
#define EW_COVERAGE_WRITE_FORMAT_H

#include "base/text/text.h"
#include "coverage/report/gather.h"

/* A format that is one stream of text: a head, a part for each file, and a tail. Parts are written
 * in parallel; `out->arena` also serves as scratch. Each may be NULL. */
struct ew_format {
    void (*head)(struct ew_writer *out, const struct ew_report *report);
    void (*file)(struct ew_writer *out, const struct ew_report *report, size_t index);
    void (*tail)(struct ew_writer *out, const struct ew_report *report);
    int (*order)(const void *, const void *); /* of files, if not by name */
};

extern const struct ew_format ew_annotated_format, ew_cobertura_format, ew_json_format,
    ew_lcov_format, ew_lcov2_format, ew_sonarqube_format, ew_coveralls_format, ew_markdown_format;

/* A NULL path is standard output. */
int ew_write_report(const struct ew_report *report, const struct ew_format *format,
                    const char *path, struct ew_error *error);

int ew_write_summary(const struct ew_report *report, const char *path, struct ew_error *error);

/* "87.5%", or "-" if there is nothing to cover, in `width` columns. */
void ew_text_percent(struct ew_writer *out, struct ew_ratio ratio, int width);

/* "3-5, 9": the lines for which `is_listed` holds, joined across lines without code. If that would
 * take more than `room` columns, the rest is given as a number. */
void ew_text_ranges(struct ew_writer *out, const struct ew_covered_file *file,
                    const bool *is_listed, size_t room);

/* The same for the lines that did not run. */
void ew_text_missed_lines(struct ew_writer *out, const struct ew_covered_file *file, size_t room);

/* A file's name as services know it: from the top of its repository, if it is in one. */
const char *ew_project_name(const struct ew_report *report, const struct ew_covered_file *file);

/* Numbers the branches of a line, and the outcomes of a branch. Call it for each outcome in turn.
 */
struct ew_branch_number {
    uint32_t block, index;
};
void ew_number_branch(struct ew_branch_number *number, const struct ew_covered_file *file,
                      const struct ew_covered_branch *branch);

/* Walks a finished file's branches, conditions and regions in step with its lines. A zeroed one is
 * at the start. */
struct ew_line_cursor {
    size_t first_branch, branch_end, first_condition, condition_end, first_region, region_end;
    struct ew_ratio branches, conditions;
};

/* Advances to `line`, which must be greater than the previous one. */
void ew_line_cursor_move(struct ew_line_cursor *cursor, const struct ew_covered_file *file,
                         uint32_t line);

#endif
