/* The output formats of gcov 12 and 14. Sources must first be sorted with ew_session_sort_parts. */
#ifndef EW_COVERAGE_GCOV_PRINT_H
#define EW_COVERAGE_GCOV_PRINT_H

#include "base/text/json.h"
#include "coverage/gcov/session.h"

struct ew_gcov_summary {
    uint32_t lines, lines_run, branches, branches_reached, branches_taken, calls, calls_reached;
    uint32_t outcomes, outcomes_seen; /* of conditions */
    int64_t hottest;
};

struct ew_gcov_summary ew_gcov_summarize(const struct ew_session *session,
                                         const struct ew_session_source *source, bool with_groups);

/* `part` of `whole` as a percentage, with gcov's rounding. */
void ew_gcov_print_percent(struct ew_writer *out, int64_t part, int64_t whole, int decimals);
void ew_gcov_print_line_summary(struct ew_writer *out, uint32_t lines, uint32_t lines_run);
void ew_gcov_print_file_summary(struct ew_writer *out, const struct ew_session *session,
                                const struct ew_session_source *source,
                                const struct ew_gcov_summary *summary);
void ew_gcov_print_function_summaries(struct ew_writer *out, const struct ew_session *session);

/* A .gcov file. `only_unit` is NULL if there are several inputs. `text` is NULL if the source
 * cannot be read. Sorts the source's functions. */
void ew_gcov_print_text(struct ew_writer *out, const struct ew_session *session,
                        struct ew_session_source *source, const struct ew_session_unit *only_unit,
                        const struct ew_bytes *text, int64_t hottest);

/* One element of the JSON format's "files". Sorts the source's functions. */
void ew_gcov_print_json(struct ew_json *json, const struct ew_session *session,
                        struct ew_session_source *source);

#endif
