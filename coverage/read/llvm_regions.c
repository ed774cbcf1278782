#include "coverage/read/llvm_regions.h"

#include "base/hash.h"

/* It bounds the work that a few damaged bytes can ask for. */
enum { MOST_FUNCTION_LINES = 1 << 20 };

static const char SOME_MACRO[] = "macro"; /* the mapping has no names */

/* Where a view is shown. */
struct use {
    const struct ew_llvm_region *outermost; /* NULL for the function's own text */
    uint64_t key;
    bool is_reached;
};

struct covering {
    struct ew_coverage *coverage;
    struct ew_arena *scratch;
    struct ew_covered_file *file;
    const struct ew_llvm_mapping *mapping;
    struct ew_llvm_values values;
    struct use *uses; /* by view */
};

/* Racing threads and calls that do not return can leave a difference negative. */
static uint64_t value_of(const struct covering *c, uint32_t counter)
{
    uint64_t value = ew_llvm_value(c->values, counter);
    return (int64_t)value < 0 ? 0 : value;
}

/* The use of a macro has the count of the first region within it. */
static uint64_t count_of(const struct covering *c, const struct ew_llvm_region *region)
{
    for (size_t depth = 0; region->kind == EW_LLVM_EXPANSION; depth++) {
        const struct ew_llvm_view *view = &c->mapping->views.at[region->expanded];
        if (view->region_count == 0 || depth == c->mapping->views.count)
            return 0;
        region = &c->mapping->regions.at[view->first_region];
    }
    return value_of(c, region->counter);
}

/* What the regions before one that start at the same place say about it. */
struct neighbours {
    uint32_t twins;        /* of its kind and range, as when a macro uses an argument twice */
    bool starts_statement; /* the innermost code region there goes on past it */
};

static struct neighbours neighbours_of(const struct covering *c,
                                       const struct ew_llvm_region *region)
{
    enum { MOST_LOOKED_AT = 256 };
    const struct ew_llvm_region *first =
        &c->mapping->regions.at[c->mapping->views.at[region->view].first_region];
    struct neighbours found = {0};
    bool is_longer = false, is_as_short = false;
    for (ptrdiff_t back = 1; back <= region - first && back <= MOST_LOOKED_AT; back++) {
        const struct ew_llvm_region *other = region - back;
        if (ew_position_key(other->start) != ew_position_key(region->start))
            break;
        int order = EW_COMPARE(ew_position_key(other->end), ew_position_key(region->end));
        found.twins +=
            other->kind == region->kind && (order == 0 || region->kind == EW_LLVM_BRANCH);
        is_longer |= other->kind == EW_LLVM_CODE && order > 0;
        is_as_short |= other->kind != EW_LLVM_BRANCH && other->kind != EW_LLVM_GAP && order <= 0;
    }
    found.starts_statement = is_longer && !is_as_short;
    return found;
}

static uint32_t key_within(const struct covering *c, struct use use,
                           const struct ew_llvm_region *region)
{
    const struct ew_position range[] = {region->start, region->end};
    uint32_t twins = neighbours_of(c, region).twins;
    return use.outermost || twins ? (uint32_t)ew_hash(range, sizeof range, use.key + twins) | 1 : 0;
}

/* A counter that is the constant 0 stands for an outcome that the compiler has ruled out. A label
 * is given as a branch too, which is "false" when another label is taken; that is no outcome of it.
 */
static void cover_branch(const struct covering *c, struct use use,
                         const struct ew_llvm_region *region)
{
    const struct ew_llvm_region *place = use.outermost ? use.outermost : region;
    const uint32_t counters[] = {region->counter, neighbours_of(c, region).starts_statement
                                                      ? EW_LLVM_ZERO
                                                      : region->false_counter};
    if (region->counter == EW_LLVM_ZERO)
        return;
    struct ew_covered_branch branch = {.line = place->start.line,
                                       .column = place->start.column,
                                       .decision = key_within(c, use, region),
                                       .width = ew_condition_width(place->start, place->end),
                                       .reached = value_of(c, region->counter) > 0 ||
                                                  value_of(c, region->false_counter) > 0};
    for (; branch.outcome < 2 && counters[branch.outcome] != EW_LLVM_ZERO; branch.outcome++) {
        branch.count = value_of(c, counters[branch.outcome]);
        branch.words = ew_coverage_words(
            c->coverage, (struct ew_outcome_words){branch.outcome ? "false" : "true",
                                                   use.outermost ? SOME_MACRO : "", ""});
        EW_PUSH(&c->coverage->arena, c->file->branches, branch);
    }
}

static void cover_region(const struct covering *c, struct use use,
                         const struct ew_llvm_region *region)
{
    const struct ew_llvm_region *place = use.outermost ? use.outermost : region;
    uint32_t roles = (region->kind == EW_LLVM_CODE ? EW_REGION_IS_CODE : 0) |
                     (use.outermost ? 0 : EW_REGION_COUNTS_LINE);
    if (roles)
        EW_PUSH(&c->coverage->arena, c->file->regions,
                (struct ew_covered_region){place->start.line, place->start.column, place->end,
                                           key_within(c, use, region), roles, count_of(c, region),
                                           use.outermost ? SOME_MACRO : ""});
}

static void cover_views(const struct covering *c)
{
    ew_ids work = {0};
    EW_PUSH(c->scratch, work, 0);
    for (size_t next = 0; next < work.count; next++) {
        const struct ew_llvm_view *view = &c->mapping->views.at[work.at[next]];
        struct use use = c->uses[work.at[next]];
        for (uint32_t r = 0; r < view->region_count; r++) {
            const struct ew_llvm_region *region = &c->mapping->regions.at[view->first_region + r];
            if (region->kind == EW_LLVM_BRANCH)
                cover_branch(c, use, region);
            if (region->kind == EW_LLVM_CODE || region->kind == EW_LLVM_EXPANSION)
                cover_region(c, use, region);
            if (region->kind == EW_LLVM_EXPANSION && !c->uses[region->expanded].is_reached) {
                c->uses[region->expanded] = (struct use){use.outermost ? use.outermost : region,
                                                         key_within(c, use, region), true};
                EW_PUSH(c->scratch, work, region->expanded);
            }
        }
    }
}

/* Gives each line the count of the innermost region that is open at its start. */
static void cover_tokens(const struct covering *c, uint32_t end_line)
{
    const struct ew_llvm_region *first = c->mapping->regions.at, *next = first,
                                *end = first + c->mapping->views.at[0].region_count;
    EW_VECTOR(const struct ew_llvm_region *) open = {0};
    for (uint32_t line = first->start.line; line <= end_line; line++) {
        while (open.count > 0 && open.at[open.count - 1]->end.line < line)
            open.count--;
        const struct ew_llvm_region *around = open.count > 0 ? open.at[open.count - 1] : NULL;
        bool is_skipped = next < end && next->start.line == line && next->kind == EW_LLVM_SKIPPED &&
                          !(around && around->end.line == line);
        if (around && around->kind != EW_LLVM_SKIPPED && !is_skipped)
            EW_PUSH(&c->coverage->arena, c->file->tokens,
                    (struct ew_covered_token){line, ew_position_key(first->start),
                                              count_of(c, around)});
        for (; next < end && next->start.line <= line; next++)
            if (next->kind != EW_LLVM_BRANCH)
                EW_PUSH(c->scratch, open, next);
    }
}

bool ew_cover_llvm_function(struct ew_coverage *coverage, struct ew_arena *scratch,
                            struct ew_covered_file *file, const char *name,
                            const struct ew_llvm_mapping *mapping, const uint64_t *counters)
{
    if (mapping->views.count == 0 || mapping->views.at[0].region_count == 0)
        return true;
    struct covering c = {coverage,
                         scratch,
                         file,
                         mapping,
                         ew_llvm_evaluate(scratch, mapping, counters),
                         EW_NEW(scratch, struct use, mapping->views.count)};
    const struct ew_llvm_region *first = mapping->regions.at;
    uint32_t end_line = 0;
    for (uint32_t r = 0; r < mapping->views.at[0].region_count; r++)
        end_line = EW_MAX(end_line, first[r].end.line);
    if (end_line == UINT32_MAX || end_line - first->start.line > MOST_FUNCTION_LINES)
        return false;
    cover_views(&c);
    cover_tokens(&c, end_line);
    EW_PUSH(&coverage->arena, file->functions,
            (struct ew_covered_function){first->start.line, end_line,
                                         ew_coverage_name(coverage, name), count_of(&c, first),
                                         ew_position_key(first->start)});
    return true;
}
