#include "instrument/mapping/regions.h"

#include "base/text/comments.h"
#include "instrument/mapping/branches.h"
#include "instrument/mapping/outline.h"

#include <ctype.h>

struct walker {
    struct ew_mapper *m;
    const struct ew_view *view;
    struct ew_outline outline;
    struct ew_outline_cursor cursor;
    /* By how much clang's expressions exceed the flow here, for the dead ends that they miss. */
    uint64_t excess;
    uint32_t line_count; /* the count of the line that was last added */
    bool line_has_code, follows_statement;
    struct ew_map listed;
};

static const struct ew_position NOWHERE = {EW_NONE, 0};

enum likeness { UNLIKE, NEAR, EQUAL };

/* The first point among those whose flow is most like `flow`, and at least as like as `least`. */
static uint32_t best_point(const struct walker *w, ew_placed_codes codes, struct ew_flow flow,
                           enum likeness least)
{
    uint32_t best = EW_NONE;
    EW_EACH (code, codes) {
        struct ew_flow its = ew_flow_at(w->m, code->point);
        enum likeness likeness = its.all == flow.all               ? EQUAL
                                 : its.surviving == flow.surviving ? NEAR
                                                                   : UNLIKE;
        if (its.all == 0 || likeness < least || (likeness == UNLIKE && code->only_jumps))
            continue;
        best = likeness > least ? code->point : EW_MIN(best, code->point);
        least = likeness;
    }
    return best;
}

static uint32_t point_by_flow(const struct walker *w, uint32_t counter, uint32_t anchor)
{
    const struct ew_mapper *m = w->m;
    struct ew_flow flow = ew_flow_of(m, counter);
    uint32_t point = EW_NONE;
    if (flow.all && w->excess)
        point = ew_point_with_flow(m, m->by_all, flow.all - w->excess, anchor);
    if (point == EW_NONE)
        point = ew_point_with_flow(m, m->by_all, flow.all, anchor);
    if (point == EW_NONE)
        point = ew_point_with_flow(m, m->by_surviving, flow.surviving, anchor);
    return point;
}

/* Whether the code before `at` comes after the point, and the point's flow ends on the way. */
static bool is_past_dead_end(const struct walker *w, uint32_t point, struct ew_position at)
{
    return w->m->circulation.is_dead_end[w->m->points.list.at[point].block] &&
           ew_outline_point_before(&w->outline, at) > point;
}

/* For a region that no one point stands for. */
static uint32_t count_otherwise(struct walker *w, const struct ew_llvm_region *region,
                                uint32_t counter)
{
    uint64_t flow = ew_flow_of(w->m, counter).all;
    if (flow == 0 || flow == w->excess)
        return EW_NEVER;
    uint32_t count = ew_count_of_like_outcome(w->m, region);
    return count != EW_NONE ? count : ew_count_of_expression(w->m, counter);
}

/* All code of a macro has the location of its use, so only flows can tell its regions apart. */
static uint32_t count_in_macro(struct walker *w, const struct ew_llvm_region *region,
                               struct ew_position use)
{
    if (!w->m->graph || region->counter == EW_LLVM_ZERO)
        return EW_NEVER;
    uint32_t point = ew_point_of_condition(w->m, region);
    if (point == EW_NONE)
        point = point_by_flow(w, region->counter, ew_outline_anchor(&w->outline, use, NOWHERE));
    return point != EW_NONE ? ew_count_of_point(w->m, point)
                            : count_otherwise(w, region, region->counter);
}

static void move_to_point(struct walker *w, struct ew_outlined *outlined, uint32_t point)
{
    outlined->point = point;
    outlined->count = ew_count_of_point(w->m, point);
    w->excess = ew_flow_of(w->m, outlined->counter).all - ew_flow_at(w->m, point).all;
}

/* Clang goes on with a region right after the name of the macro in which it began. */
static bool starts_in_arguments(const struct walker *w, struct ew_position start)
{
    struct ew_bytes text = ew_text_from(&w->view->source->code, start);
    return text.size > 0 && start.column > 1 && ew_is_word_byte(text.data[-1]);
}

static void tie(struct walker *w, struct ew_outlined *outlined)
{
    const struct ew_llvm_region *region = outlined->region;
    if (outlined->count != EW_NONE)
        return;
    outlined->count = EW_NEVER;
    if (!w->m->graph || outlined->counter == EW_LLVM_ZERO)
        return;
    struct ew_flow flow = ew_flow_of(w->m, outlined->counter);
    ew_placed_codes codes = ew_outline_code(&w->outline, outlined, region->start, region->end);
    bool is_in_macro = region->kind == EW_LLVM_EXPANSION || starts_in_arguments(w, region->start);
    uint32_t point = flow.all
                         ? best_point(w, codes, flow, is_in_macro && !flow.surviving ? EQUAL : NEAR)
                         : EW_NONE;
    if (point == EW_NONE) {
        struct ew_position from = region->kind == EW_LLVM_GAP ? region->end : region->start;
        point =
            point_by_flow(w, outlined->counter,
                          ew_outline_anchor(&w->outline, from,
                                            region->kind == EW_LLVM_GAP ? NOWHERE : region->end));
        if (point != EW_NONE
                ? is_past_dead_end(w, point, from)
                : !flow.surviving &&
                      !ew_outline_has_code(&w->outline, region->start, region->end) && !is_in_macro)
            return;
    }
    if (point == EW_NONE && !is_in_macro) /* clang does not count the loops of OpenMP */
        point = best_point(w, codes, flow, UNLIKE);
    if (point != EW_NONE)
        move_to_point(w, outlined, point);
    else
        outlined->count = count_otherwise(w, region, outlined->counter);
}

/* A gap has the count of what it leads to. */
static void tie_gap(struct walker *w, struct ew_outlined *gap)
{
    struct ew_outlined *next = gap + 1;
    if (w->m->graph && next < w->outline.regions.at + w->outline.regions.count &&
        next->region->kind <= EW_LLVM_EXPANSION && !ew_is_in_system_macro(next->region) &&
        ew_llvm_value(w->m->symbols, next->counter) == ew_llvm_value(w->m->symbols, gap->counter)) {
        tie(w, next);
        gap->count = next->count;
    }
    tie(w, gap);
}

static void add_region(struct walker *w, const struct ew_llvm_region *region, uint32_t roles,
                       uint32_t count)
{
    struct ew_source_place place = ew_place_of(&w->m->views, region, "");
    EW_PUSH(w->m->arena, w->m->mapping->regions, (struct ew_region){place, roles, count});
}

static void add_macro(struct walker *w, uint32_t view, struct ew_position use)
{
    if (w->m->views.at[view].use == EW_NONE)
        return;
    EW_EACH_REGION (region, &w->m->views, view) {
        if (region->kind == EW_LLVM_CODE)
            add_region(w, region, EW_REGION_IS_CODE, count_in_macro(w, region, use));
        else if (region->kind == EW_LLVM_EXPANSION && region->expanded > view)
            add_macro(w, region->expanded, use);
    }
}

/* Of the regions that start together, only the innermost says how often that line ran. */
static bool is_innermost(const struct walker *w, const struct ew_outlined *outlined)
{
    const struct ew_outlined *next = outlined + 1;
    return next == w->outline.regions.at + w->outline.regions.count ||
           ew_position_key(next->region->start) != ew_position_key(outlined->region->start) ||
           ew_is_in_system_macro(next->region);
}

static void open_regions(struct walker *w, struct ew_position up_to)
{
    for (struct ew_outlined *opened; (opened = ew_outline_open(w->m->arena, &w->outline, &w->cursor,
                                                               ew_position_key(up_to)));) {
        const struct ew_llvm_region *region = opened->region;
        if (region->kind > EW_LLVM_EXPANSION)
            continue;
        if (ew_is_in_system_macro(region)) {
            bool is_alone = w->cursor.open.count == 1; /* a constructor's initializer */
            add_region(w, region, EW_REGION_IS_CODE | (is_alone ? EW_REGION_COUNTS_LINE : 0),
                       count_in_macro(w, region, region->start));
            continue;
        }
        tie(w, opened);
        uint32_t roles = (region->kind == EW_LLVM_CODE ? EW_REGION_IS_CODE : 0) |
                         (w->line_has_code && is_innermost(w, opened) ? EW_REGION_COUNTS_LINE : 0);
        bool is_implied = ew_position_key(region->start) == ew_position_key(up_to) ||
                          opened->count == w->line_count;
        if (region->kind == EW_LLVM_CODE || (roles && !is_implied))
            add_region(w, region, roles, opened->count);
        if (region->kind == EW_LLVM_EXPANSION)
            add_macro(w, region->expanded, region->start);
    }
}

/* For a statement that has no code, such as a declaration, or one that follows a dead end. */
static void move_past_statements(struct walker *w, struct ew_outlined *outlined,
                                 struct ew_position at)
{
    const struct ew_points *points = &w->m->points;
    if (ew_outline_code(&w->outline, outlined, outlined->region->start, at).count == 0)
        return;
    uint32_t anchor = ew_outline_anchor(&w->outline, at, outlined->region->end);
    uint32_t point =
        ew_point_with_flow(w->m, w->m->by_all, ew_flow_at(w->m, outlined->point).all, anchor);
    ew_placed_codes later = ew_outline_code(&w->outline, outlined, at, outlined->region->end);
    for (size_t i = 0; point < anchor && i < later.count; i++)
        point = later.at[i].point == anchor ? anchor : point;
    if (point == EW_NONE)
        return;
    move_to_point(w, outlined, point);
    if (point < anchor && w->m->circulation.is_dead_end[points->list.at[point].block])
        outlined->count = EW_NEVER;
}

/* A line without code has the count of the code before it. Code that runs less or more often than
 * its region, such as a macro's argument, gives its count to its own line alone. */
static uint32_t count_line(struct walker *w, struct ew_outlined *outlined, struct ew_position at,
                           bool starts_statement)
{
    if (outlined->region->kind == EW_LLVM_GAP)
        tie_gap(w, outlined);
    if (outlined->region->kind == EW_LLVM_GAP || outlined->point == EW_NONE ||
        ew_position_key(outlined->region->start) == ew_position_key(at))
        return outlined->count;
    struct ew_flow flow = ew_flow_at(w->m, outlined->point);
    ew_placed_codes codes =
        ew_outline_code(&w->outline, outlined, at, (struct ew_position){at.line + 1, 0});
    uint32_t point = best_point(w, codes, flow, starts_statement || flow.surviving ? NEAR : EQUAL);
    if (point != EW_NONE)
        move_to_point(w, outlined, point);
    else if ((point = best_point(w, codes, flow, UNLIKE)) != EW_NONE)
        return ew_count_of_point(w->m, point);
    else if (starts_statement)
        move_past_statements(w, outlined, at);
    return outlined->count;
}

static void add_line(struct walker *w, uint32_t number, uint32_t count)
{
    struct ew_mapping *mapping = w->m->mapping;
    struct ew_line line = ew_reported_line(&w->m->views, w->view, number);
    w->line_count = count;
    if (line.number == 0 ||
        (w->view->directives.count > 1 &&
         !ew_map_mark(w->m->arena, &w->listed, ew_pair_key(line.file, line.number))))
        return;
    struct ew_span *last =
        mapping->spans.count ? &mapping->spans.at[mapping->spans.count - 1] : NULL;
    if (last && last->file == line.file && last->first_line + last->line_count == line.number &&
        last->count == count && last->line_count < EW_MOST_SPAN_LINES)
        last->line_count++;
    else
        EW_PUSH(w->m->arena, mapping->spans, (struct ew_span){line.file, line.number, 1, count});
}

/* An arm of `?:`, or an operand of `&&` or `||`, that has a line of its own gives that line its
 * count. */
static uint32_t first_token(struct ew_bytes code)
{
    uint32_t at = 0;
    while (at < code.size && isspace(code.data[at]))
        at++;
    if (at + 1 >= code.size)
        return at;
    bool is_doubled = code.data[at + 1] == code.data[at];
    uint32_t after = at + 1 + is_doubled;
    while (after < code.size && isspace(code.data[after]))
        after++;
    bool leads = is_doubled ? strchr("&|", code.data[at]) != NULL
                            : strchr("?:", code.data[at]) && code.data[at + 1] != ':';
    return leads && after < code.size ? after : at;
}

/* The body of a switch starts with a gap that never runs, but its brace belongs to the switch. */
static struct ew_outlined *region_of_token(struct walker *w, struct ew_position at)
{
    struct ew_outlined *innermost =
        ew_outline_innermost(&w->outline, &w->cursor, ew_position_key(at));
    const ew_ids *open = &w->cursor.open;
    return innermost && innermost->region->kind == EW_LLVM_GAP && open->count > 1 &&
                   ew_position_key(innermost->region->start) == ew_position_key(at)
               ? &w->outline.regions.at[open->at[open->count - 2]]
               : innermost;
}

static void walk_line(struct walker *w, uint32_t number)
{
    /* Without its source, every line is taken for code. */
    struct ew_bytes code =
        w->view->source->code.count
            ? ew_text_from(&w->view->source->code, (struct ew_position){number, 1})
            : (struct ew_bytes){(const uint8_t *)"x", 1};
    while (code.size > 0 && (isspace(code.data[code.size - 1]) || code.data[code.size - 1] == '\\'))
        code.size--;
    w->line_count = EW_NONE;
    w->line_has_code = code.size > 0;
    if (w->line_has_code) {
        struct ew_position at = {number, first_token(code) + 1};
        uint8_t first = code.data[at.column - 1], last = code.data[code.size - 1];
        open_regions(w, at);
        struct ew_outlined *innermost = region_of_token(w, at);
        if (innermost && innermost->region->kind != EW_LLVM_SKIPPED) {
            add_line(w, number,
                     count_line(w, innermost, at, w->follows_statement && !strchr("#})", first)));
            w->follows_statement = first == '#' ? w->follows_statement : last == ';' || last == '}';
        }
    }
    open_regions(w, (struct ew_position){number, EW_NONE});
}

void ew_map_regions(struct ew_mapper *m)
{
    for (uint32_t v = 0; v < m->views.clang.views.count; v++) {
        const struct ew_view *view = &m->views.at[v];
        if (!view->source || view->use != EW_NONE)
            continue;
        struct walker w = {.m = m, .view = view, .outline = ew_outline_of(m, v)};
        for (uint32_t line = view->first_line; line <= view->last_line; line++)
            walk_line(&w, line);
    }
}
