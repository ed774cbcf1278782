#include "coverage/model.h"

const char *const ew_measure_names[EW_MEASURE_COUNT] = {"lines", "branches", "functions",
                                                        "conditions"};

struct ew_covered_file *ew_coverage_file(struct ew_coverage *coverage, const char *path)
{
    struct ew_arena *arena = &coverage->arena;
    uint32_t *index = ew_map_slot(arena, &coverage->by_path, ew_string_key(path));
    if (*index == EW_NONE) {
        *index = (uint32_t)coverage->files.count;
        struct ew_covered_file *file = EW_NEW(arena, struct ew_covered_file, 1);
        file->name = file->path = ew_copy(arena, path, strlen(path));
        EW_PUSH(arena, coverage->files, file);
    }
    return coverage->files.at[*index];
}

const char *ew_coverage_name(struct ew_coverage *coverage, const char *name)
{
    uint32_t *index = ew_map_slot(&coverage->arena, &coverage->by_name, ew_string_key(name));
    if (*index == EW_NONE) {
        *index = (uint32_t)coverage->names.count;
        EW_PUSH(&coverage->arena, coverage->names, ew_copy(&coverage->arena, name, strlen(name)));
    }
    return coverage->names.at[*index];
}

static int order_lines(const void *left, const void *right)
{
    const struct ew_covered_line *a = left, *b = right;
    return EW_COMPARE(a->line, b->line);
}

static int order_branches(const void *left, const void *right)
{
    const struct ew_covered_branch *a = left, *b = right;
    return a->line != b->line ? EW_COMPARE(a->line, b->line)
                              : EW_COMPARE(ew_pair_key(a->decision, a->outcome),
                                           ew_pair_key(b->decision, b->outcome));
}

static int order_conditions(const void *left, const void *right)
{
    const struct ew_covered_condition *a = left, *b = right;
    return a->line != b->line
               ? EW_COMPARE(a->line, b->line)
               : EW_COMPARE(ew_pair_key(a->decision, a->terms), ew_pair_key(b->decision, b->terms));
}

static int order_functions(const void *left, const void *right)
{
    const struct ew_covered_function *a = left, *b = right;
    return a->line != b->line ? EW_COMPARE(a->line, b->line) : strcmp(a->name, b->name);
}

static void add_line(struct ew_covered_line *into, const struct ew_covered_line *from)
{
    into->count = ew_add_saturating(into->count, from->count);
}

static void add_branch(struct ew_covered_branch *into, const struct ew_covered_branch *from)
{
    into->count = ew_add_saturating(into->count, from->count);
    into->reached |= from->reached;
}

static void add_condition(struct ew_covered_condition *into,
                          const struct ew_covered_condition *from)
{
    into->seen_true |= from->seen_true;
    into->seen_false |= from->seen_false;
}

void ew_covered_function_add(struct ew_covered_function *into,
                             const struct ew_covered_function *from)
{
    into->count = ew_add_saturating(into->count, from->count);
    into->end_line = EW_MAX(into->end_line, from->end_line);
}

#define SETTLE(vector, order, add)                                                                 \
    do {                                                                                           \
        EW_SORT(vector, order);                                                                    \
        size_t kept = 0;                                                                           \
        EW_EACH (item, vector) {                                                                   \
            if (kept > 0 && (order)(&(vector).at[kept - 1], item) == 0)                            \
                (add)(&(vector).at[kept - 1], item);                                               \
            else                                                                                   \
                (vector).at[kept++] = *item;                                                       \
        }                                                                                          \
        (vector).count = kept;                                                                     \
    } while (0)

static size_t size_of(const struct ew_covered_file *file)
{
    return file->lines.count + file->branches.count + file->conditions.count +
           file->functions.count;
}

void ew_covered_file_settle(struct ew_covered_file *file)
{
    SETTLE(file->lines, order_lines, add_line);
    SETTLE(file->branches, order_branches, add_branch);
    SETTLE(file->conditions, order_conditions, add_condition);
    SETTLE(file->functions, order_functions, ew_covered_function_add);
    file->settled_size = size_of(file);
}

void ew_covered_file_trim(struct ew_covered_file *file)
{
    enum { NOT_WORTH_SORTING = 4096 };
    if (size_of(file) > 2 * file->settled_size + NOT_WORTH_SORTING)
        ew_covered_file_settle(file);
}

#define APPEND(arena, into, from)                                                                  \
    do {                                                                                           \
        if ((into).count == 0)                                                                     \
            (into) = (from);                                                                       \
        else                                                                                       \
            EW_EACH (item, from)                                                                   \
                EW_PUSH(arena, into, *item);                                                       \
    } while (0)

void ew_coverage_absorb(struct ew_coverage *into, const struct ew_coverage *from)
{
    EW_EACH (other, from->files) {
        struct ew_covered_file *file = ew_coverage_file(into, (*other)->path);
        file->newest_notes_ns = EW_MAX(file->newest_notes_ns, (*other)->newest_notes_ns);
        file->was_edited |= (*other)->was_edited;
        file->is_missing |= (*other)->is_missing;
        APPEND(&into->arena, file->lines, (*other)->lines);
        APPEND(&into->arena, file->branches, (*other)->branches);
        APPEND(&into->arena, file->conditions, (*other)->conditions);
        APPEND(&into->arena, file->functions, (*other)->functions);
    }
}

void ew_ratio_add(struct ew_ratio *into, struct ew_ratio from)
{
    into->hit += from.hit;
    into->total += from.total;
}

void ew_totals_add(struct ew_totals *into, struct ew_totals from)
{
    for (int m = 0; m < EW_MEASURE_COUNT; m++)
        ew_ratio_add(&into->of[m], from.of[m]);
}

struct ew_ratio ew_condition_ratio(const struct ew_covered_condition *condition)
{
    struct ew_ratio ratio = {0};
    for (uint32_t term = 0; term < condition->terms; term++)
        ew_ratio_add(&ratio, (struct ew_ratio){(condition->seen_true >> term & 1) +
                                                   (condition->seen_false >> term & 1),
                                               2});
    return ratio;
}

struct ew_totals ew_file_totals(const struct ew_covered_file *file)
{
    struct ew_totals totals = {0};
    EW_EACH (line, file->lines)
        ew_ratio_add(&totals.of[EW_LINES], (struct ew_ratio){line->count > 0, 1});
    EW_EACH (branch, file->branches)
        ew_ratio_add(&totals.of[EW_BRANCHES], (struct ew_ratio){branch->count > 0, 1});
    EW_EACH (condition, file->conditions)
        ew_ratio_add(&totals.of[EW_CONDITIONS], ew_condition_ratio(condition));
    EW_EACH (function, file->functions)
        ew_ratio_add(&totals.of[EW_FUNCTIONS], (struct ew_ratio){function->count > 0, 1});
    return totals;
}

struct ew_totals ew_coverage_totals(const struct ew_coverage *coverage)
{
    struct ew_totals totals = {0};
    EW_EACH (file, coverage->files)
        ew_totals_add(&totals, ew_file_totals(*file));
    return totals;
}

unsigned ew_ratio_permille(struct ew_ratio ratio)
{
    if (ratio.hit == ratio.total || ratio.hit == 0)
        return ratio.hit == ratio.total ? 1000 : 0;
    uint64_t rounded = (ratio.hit * 1000 + ratio.total / 2) / ratio.total;
    return (unsigned)EW_MAX(1, EW_MIN(rounded, 999));
}
