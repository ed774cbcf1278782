#include "coverage/write/lcov_view.h"

#include "coverage/read/tracefile.h"
#include "profdata/model/record.h"

static const char LAMBDA_MARK[] = "{lambda(";

struct viewer {
    struct ew_arena *arena;
    struct ew_covered_file view;
    bool has_ends, owns_lines;
};

static size_t index_from(const struct ew_covered_file *file, uint32_t line)
{
    size_t at;
    EW_FIRST_WHERE(at, file->lines.count, file->lines.at[at].line >= line);
    return at;
}

/* The first line in a range with at least this count; else NULL. */
static const struct ew_covered_line *first_with(const struct ew_covered_file *file, uint32_t first,
                                                uint32_t last, uint64_t count)
{
    for (size_t at = index_from(file, first);
         at < file->lines.count && file->lines.at[at].line <= last; at++)
        if (file->lines.at[at].count >= count)
            return &file->lines.at[at];
    return NULL;
}

static void set_line(struct viewer *v, uint32_t line, uint64_t count)
{
    struct ew_covered_file *view = &v->view;
    if (!v->owns_lines && view->lines.count > 0) {
        size_t bytes = view->lines.count * sizeof *view->lines.at;
        view->lines.at = memcpy(ew_arena_alloc(v->arena, 1, bytes), view->lines.at, bytes);
        view->lines.capacity = view->lines.count;
    }
    v->owns_lines = true;
    size_t at = index_from(view, line);
    if (at == view->lines.count || view->lines.at[at].line != line) {
        EW_RESERVE(v->arena, view->lines, 1);
        memmove(view->lines.at + at + 1, view->lines.at + at,
                (view->lines.count++ - at) * sizeof *view->lines.at);
    }
    view->lines.at[at] = (struct ew_covered_line){line, count};
}

/* Until some must change, the view shares the file's branches. */
static void fit_branches(struct viewer *v)
{
    struct ew_covered_file *view = &v->view;
    const struct ew_covered_branch *all = view->branches.at;
    size_t count = view->branches.count, at = 0;
    for (size_t first = 0, end; first < count; first = end) {
        uint32_t line = all[first].line;
        uint64_t most = 0;
        for (end = first; end < count && all[end].line == line; end++)
            most = EW_MAX(most, all[end].count);
        while (at < view->lines.count && view->lines.at[at].line < line)
            at++;
        if (at == view->lines.count || view->lines.at[at].line != line)
            set_line(v, line, most);
        bool ran = view->lines.at[at].count > 0;
        if (ran != (most > 0) && view->branches.at == all) {
            view->branches.at =
                memcpy(EW_NEW(v->arena, struct ew_covered_branch, count), all, first * sizeof *all);
            view->branches.count = first;
        }
        for (size_t b = first; view->branches.at != all && (most > 0 || !ran) && b < end; b++) {
            view->branches.at[view->branches.count] = all[b];
            view->branches.at[view->branches.count++].count = ran ? all[b].count : 0;
        }
    }
}

/* To lcov, the functions that start on one line are one function with several names. */
struct group {
    struct ew_covered_function *at;
    size_t count;
    uint32_t line, end_line;
    uint64_t calls;
    bool is_nested, is_lambda;
};
typedef EW_VECTOR(struct group) groups;

static groups group_functions(struct viewer *v)
{
    struct ew_covered_file *view = &v->view;
    struct ew_covered_function *copy =
        EW_NEW(v->arena, struct ew_covered_function, view->functions.count);
    groups all = {0};
    uint32_t reach = 0;
    for (size_t f = 0; f < view->functions.count; f++) {
        const struct ew_covered_function *function = &view->functions.at[f];
        copy[f] = *function;
        if (all.count == 0 || all.at[all.count - 1].line != function->line)
            EW_PUSH(v->arena, all,
                    (struct group){.at = &copy[f],
                                   .line = function->line,
                                   .end_line = function->line,
                                   .is_nested = reach >= function->line,
                                   .is_lambda = true});
        struct group *group = &all.at[all.count - 1];
        group->count++;
        group->end_line = EW_MAX(group->end_line, function->end_line);
        group->calls = ew_add_saturating(group->calls, function->count);
        group->is_lambda &= strstr(function->name, LAMBDA_MARK) != NULL;
        reach = EW_MAX(reach, function->end_line);
    }
    view->functions.at = copy;
    return all;
}

/* `last` is the last line that lcov would take for the function's. */
static void fit_uncalled(struct viewer *v, struct group *group, uint32_t last)
{
    const struct ew_covered_line *ran = first_with(&v->view, group->line, last, 1);
    if (!ran)
        return;
    if (!group->is_nested && !group->is_lambda && group->count == 1 && group->at->body == 0 &&
        ran->line <= group->end_line) {
        group->at->count = ran->count;
        return;
    }
    const struct ew_covered_line *later = first_with(&v->view, group->line + 1, group->end_line, 1);
    group->end_line = later ? later->line - 1 : group->end_line;
    if (v->has_ends && ran->line > group->line)
        return;
    for (size_t i = 0; i < group->count; i++)
        if (!strstr(group->at[i].name, LAMBDA_MARK))
            group->at[i].name = ew_format(v->arena, "%s" EW_LAMBDA_SUFFIX, group->at[i].name);
    group->is_lambda = true;
}

struct ew_covered_file ew_lcov_view(struct ew_arena *arena, const struct ew_covered_file *file,
                                    bool has_ends)
{
    struct viewer v = {.arena = arena, .view = *file, .has_ends = has_ends};
    groups all = group_functions(&v);
    for (size_t g = 0; g < all.count; g++) {
        const struct group *group = &all.at[g];
        uint32_t last = EW_MIN(group->end_line, g + 1 < all.count ? group[1].line - 1 : UINT32_MAX);
        if (!first_with(&v.view, group->line, last, group->calls > 0))
            set_line(&v, group->line, group->calls);
    }
    fit_branches(&v);
    uint32_t before_next = UINT32_MAX; /* that is not a lambda */
    for (size_t g = all.count; g-- > 0;) {
        struct group *group = &all.at[g];
        if (group->calls == 0)
            fit_uncalled(&v, group, has_ends ? group->end_line : before_next);
        for (size_t i = 0; i < group->count; i++)
            group->at[i].end_line = group->end_line;
        before_next = group->is_lambda ? before_next : group->line - 1;
    }
    return v.view;
}
