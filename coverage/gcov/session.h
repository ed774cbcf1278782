/* gcov's own view of some .gcno files: its sources, functions and lines, quirks included, so that
 * what we print can be the same bytes as gcov prints. Reports use coverage/model.h instead. */
#ifndef EW_COVERAGE_GCOV_SESSION_H
#define EW_COVERAGE_GCOV_SESSION_H

#include "base/map.h"
#include "coverage/gcov/style.h"
#include "coverage/read/gcov_lines.h"
#include "profdata/gcov/conditions.h"

struct ew_session_function {
    const struct ew_gcov_function *notes;
    const char *name; /* as printed */
    struct ew_gcov_graph graph;
    ew_line_shares shares;
    const struct ew_gcov_decision *decisions; /* NULL unless they are to be shown */
    bool in_group; /* another function starts on its line, as a template's instances do */
};

/* One .gcno and its .gcda, solved. */
struct ew_session_unit {
    const char *notes_path, *data_path;
    struct ew_gcov_unit unit;
    EW_VECTOR(struct ew_session_function) functions; /* all but the artificial ones */
};

/* The file contents stay in `scratch`, as do all arrays of `unit->unit` except `files`. */
int ew_session_load_unit(struct ew_arena *arena, struct ew_arena *scratch,
                         struct ew_session_unit *unit, const struct ew_gcov_style *style,
                         struct ew_error *error);

/* One function's share of one line. */
struct ew_line_part {
    const struct ew_session_function *function;
    const struct ew_line_share *share;
    uint32_t order;
    bool in_group; /* within the span of a grouped function, which is counted separately */
};

struct ew_session_source {
    const char *path, *name; /* `name` lacks the source prefix */
    const char *older_notes; /* the first .gcno that is older than the source, or NULL */
    EW_VECTOR(struct ew_line_part) parts;
    EW_VECTOR(struct ew_session_function *) functions;
};

struct ew_session {
    struct ew_arena *arena;
    const struct ew_gcov_style *style;
    EW_VECTOR(struct ew_session_source) sources; /* in order of first mention */
    struct ew_map by_name, first_at_start;
    EW_VECTOR(struct ew_session_function *) functions;
    EW_VECTOR(const uint32_t *) source_of_file; /* by function, then by its unit's file */
    bool marks_unexecuted;
    bool as_gcov_14; /* else as gcov 12 */
};

void ew_session_add_unit(struct ew_session *session, struct ew_session_unit *unit);

/* Distributes the functions' line shares to their sources. Call it after the last unit. */
void ew_session_close(struct ew_session *session);

/* Sorts a source's parts by line. */
void ew_session_sort_parts(struct ew_session_source *source);

/* Consecutive parts of one line, taken together. */
struct ew_session_line {
    const struct ew_line_part *parts;
    size_t part_count;
    bool exists, ordinary, unexecuted;
    int64_t count;
};

/* The line that starts at `parts[*next]`, if that is on line `number`; advances `*next`. Without
 * `with_groups`, the counts of functions in groups are left out. */
struct ew_session_line ew_session_next_line(const struct ew_session_source *source, size_t *next,
                                            uint32_t number, bool with_groups);

/* One line of a function in a group, counted separately from the rest of the group. */
struct ew_session_line ew_session_group_line(const struct ew_line_part *part);

/* The line shares of a function in a group that lie between its start and end lines. */
ew_line_shares ew_session_group_shares(const struct ew_session_function *function);

/* How many of a function's blocks ran, as gcov counts them. */
uint32_t ew_session_blocks_run(const struct ew_session_function *function);

#endif
