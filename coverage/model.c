#include "coverage/model.h"

#include "base/hash.h"
#include "profdata/model/record.h"

const char *const ew_measure_names[EW_MEASURE_COUNT] = {"lines", "branches", "functions",
                                                        "conditions", "regions"};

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

const struct ew_outcome_words *ew_coverage_words(struct ew_coverage *coverage,
                                                 struct ew_outcome_words words)
{
    static const struct ew_outcome_words plain[] = {{"true", "", ""}, {"false", "", ""}};
    if (!*words.macros && !*words.text && (*words.name == 't' || *words.name == 'f'))
        return &plain[*words.name == 'f'];
    uint64_t key = ew_hash(words.name, strlen(words.name),
                           ew_hash(words.text, strlen(words.text), ew_string_key(words.macros)));
    uint32_t *index = ew_map_slot(&coverage->arena, &coverage->by_words, key);
    if (*index >= coverage->words.count) {
        *index = (uint32_t)coverage->words.count;
        struct ew_outcome_words *kept = EW_NEW(&coverage->arena, struct ew_outcome_words, 1);
        *kept = (struct ew_outcome_words){ew_coverage_name(coverage, words.name),
                                          ew_coverage_name(coverage, words.macros),
                                          ew_coverage_name(coverage, words.text)};
        EW_PUSH(&coverage->arena, coverage->words, kept);
    }
    return coverage->words.at[*index];
}

static int order_lines(const void *left, const void *right)
{
    const struct ew_covered_line *a = left, *b = right;
    return EW_COMPARE(a->line, b->line);
}

/* Orders by the first pair, and then by the second. */
static int order_pairs(uint64_t a, uint64_t b, uint64_t then_a, uint64_t then_b)
{
    return a != b ? EW_COMPARE(a, b) : EW_COMPARE(then_a, then_b);
}

static int order_tokens(const void *left, const void *right)
{
    const struct ew_covered_token *a = left, *b = right;
    return order_pairs(a->line, b->line, a->function, b->function);
}

static int order_regions(const void *left, const void *right)
{
    const struct ew_covered_region *a = left, *b = right;
    int order = order_pairs(ew_pair_key(a->line, a->column), ew_pair_key(b->line, b->column),
                            ew_position_key(b->end), ew_position_key(a->end));
    return order ? order
                 : order_pairs(a->key, b->key, a->roles & EW_REGION_IS_CODE,
                               b->roles & EW_REGION_IS_CODE);
}

static int order_branches(const void *left, const void *right)
{
    const struct ew_covered_branch *a = left, *b = right;
    int order = order_pairs(ew_pair_key(a->line, a->column), ew_pair_key(b->line, b->column),
                            ew_pair_key(a->decision, a->shape), ew_pair_key(b->decision, b->shape));
    order = order ? order : EW_COMPARE(a->outcome, b->outcome);
    return order || a->words == b->words ? order
           : a->words && b->words        ? strcmp(a->words->name, b->words->name)
                                         : EW_COMPARE(!b->words, !a->words);
}

static int order_conditions(const void *left, const void *right)
{
    const struct ew_covered_condition *a = left, *b = right;
    int order = order_pairs(ew_pair_key(a->line, a->column), ew_pair_key(b->line, b->column),
                            ew_pair_key(a->decision, a->terms), ew_pair_key(b->decision, b->terms));
    return order ? order
                 : EW_COMPARE(a->mcdc ? a->mcdc->shape : a->shape,
                              b->mcdc ? b->mcdc->shape : b->shape);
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

static void add_token(struct ew_covered_token *into, const struct ew_covered_token *from)
{
    into->count = ew_add_saturating(into->count, from->count);
}

static void add_region(struct ew_covered_region *into, const struct ew_covered_region *from)
{
    into->count = ew_add_saturating(into->count, from->count);
    into->roles |= from->roles;
}

static void add_branch(struct ew_covered_branch *into, const struct ew_covered_branch *from)
{
    into->count = ew_add_saturating(into->count, from->count);
    into->reached |= from->reached;
    into->width = EW_MAX(into->width, from->width);
    if (from->words && !*into->words->text) /* only some builds keep the text */
        into->words = from->words;
}

static void add_condition(struct ew_covered_condition *into,
                          const struct ew_covered_condition *from)
{
    into->seen_true |= from->seen_true;
    into->seen_false |= from->seen_false;
    if (into->mcdc)
        ew_add_counts(into->mcdc->counts, from->mcdc->counts, into->mcdc->vector_count);
}

void ew_covered_function_add(struct ew_covered_function *into,
                             const struct ew_covered_function *from)
{
    into->count = ew_add_saturating(into->count, from->count);
    into->end_line = EW_MAX(into->end_line, from->end_line);
}

#define SETTLE(vector, order, add)                                                                 \
    do {                                                                                           \
        ew_sort_by_leading_number((vector).at, (vector).count, sizeof *(vector).at, order);        \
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
    return file->lines.count + file->tokens.count + file->regions.count + file->branches.count +
           file->conditions.count + file->functions.count;
}

void ew_covered_file_settle(struct ew_covered_file *file)
{
    SETTLE(file->lines, order_lines, add_line);
    SETTLE(file->tokens, order_tokens, add_token);
    SETTLE(file->regions, order_regions, add_region);
    SETTLE(file->branches, order_branches, add_branch);
    SETTLE(file->conditions, order_conditions, add_condition);
    SETTLE(file->functions, order_functions, ew_covered_function_add);
    file->settled_size = size_of(file);
}

/* As for llvm-cov, a line ran as often as the most of its first token and the regions that start on
 * it. Of the functions that hold the token, the innermost comes last. */
static void count_lines(struct ew_arena *arena, struct ew_covered_file *file)
{
    size_t t = 0, r = 0, others = file->lines.count;
    EW_RESERVE(arena, file->lines, file->tokens.count + file->functions.count);
    while (t < file->tokens.count || r < file->regions.count) {
        struct ew_covered_line line = {
            .line = EW_MIN(t < file->tokens.count ? file->tokens.at[t].line : EW_NONE,
                           r < file->regions.count ? file->regions.at[r].line : EW_NONE)};
        bool exists = false;
        for (; t < file->tokens.count && file->tokens.at[t].line == line.line; t++, exists = true)
            line.count = file->tokens.at[t].count;
        for (; r < file->regions.count && file->regions.at[r].line == line.line; r++) {
            if (file->regions.at[r].roles & EW_REGION_COUNTS_LINE) {
                line.count = EW_MAX(line.count, file->regions.at[r].count);
                exists = true;
            }
        }
        if (exists)
            EW_PUSH(arena, file->lines, line);
    }
    file->tokens.count = 0;
    if (others > 0 && file->lines.count > others)
        SETTLE(file->lines, order_lines, add_line);
}

void ew_covered_file_finish(struct ew_arena *arena, struct ew_covered_file *file)
{
    ew_covered_file_settle(file);
    count_lines(arena, file);
    EW_EACH (condition, file->conditions)
        if (condition->mcdc)
            ew_mcdc_judge(arena, condition->mcdc);
}

void ew_covered_file_trim(struct ew_covered_file *file)
{
    enum { NOT_WORTH_SORTING = 4096 };
    size_t size = size_of(file);
    if (size <= 2 * file->settled_size + NOT_WORTH_SORTING)
        return;
    ew_covered_file_settle(file);
    if (file->settled_size > size - size / 8) /* it has few duplicates, so wait longer */
        file->settled_size *= 8;
}

#define APPEND(arena, into, from)                                                                  \
    do {                                                                                           \
        if ((into).count == 0)                                                                     \
            (into) = (from);                                                                       \
        else                                                                                       \
            EW_EACH (item, from)                                                                   \
                EW_PUSH(arena, into, *item);                                                       \
    } while (0)

struct ew_covered_file *ew_covered_file_absorb(struct ew_arena *arena, struct ew_covered_file *into,
                                               const struct ew_covered_file *from)
{
    ew_covered_file_date(into, from->notes_ns);
    into->was_edited |= from->was_edited;
    into->is_missing |= from->is_missing;
    APPEND(arena, into->lines, from->lines);
    APPEND(arena, into->tokens, from->tokens);
    APPEND(arena, into->regions, from->regions);
    APPEND(arena, into->branches, from->branches);
    APPEND(arena, into->conditions, from->conditions);
    APPEND(arena, into->functions, from->functions);
    return into;
}

void ew_coverage_absorb(struct ew_coverage *into, const struct ew_coverage *from)
{
    EW_EACH (other, from->files)
        ew_covered_file_absorb(&into->arena, ew_coverage_file(into, (*other)->path), *other);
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

struct ew_ratio ew_term_ratio(const struct ew_covered_condition *condition, uint32_t term)
{
    return (struct ew_ratio){condition->mcdc ? condition->mcdc->conditions[term].is_shown
                                             : ew_term_decided(condition, term, true) +
                                                   ew_term_decided(condition, term, false),
                             condition->mcdc ? 1 : 2};
}

bool ew_term_decided(const struct ew_covered_condition *condition, uint32_t term, bool value)
{
    return condition->mcdc ? condition->mcdc->conditions[term].is_shown
                           : (value ? condition->seen_true : condition->seen_false) >> term & 1;
}

struct ew_ratio ew_condition_ratio(const struct ew_covered_condition *condition)
{
    struct ew_ratio ratio = {0};
    for (uint32_t term = 0; term < condition->terms; term++)
        ew_ratio_add(&ratio, ew_term_ratio(condition, term));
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
    EW_EACH (region, file->regions)
        if (region->roles & EW_REGION_IS_CODE)
            ew_ratio_add(&totals.of[EW_REGIONS], (struct ew_ratio){region->count > 0, 1});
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
