#include "instrument/mapping/outline.h"

static uint64_t start_of(const struct ew_outlined *outlined)
{
    return ew_position_key(outlined->region->start);
}

static uint64_t end_of(const struct ew_outlined *outlined)
{
    return ew_position_key(outlined->region->end);
}

/* Of two regions with one range and kind, clang lists the inner first. */
static int by_nesting(const void *left, const void *right)
{
    const struct ew_outlined *a = left, *b = right;
    return start_of(a) != start_of(b)           ? EW_COMPARE(start_of(a), start_of(b))
           : end_of(a) != end_of(b)             ? EW_COMPARE(end_of(b), end_of(a))
           : a->region->kind != b->region->kind ? EW_COMPARE(a->region->kind, b->region->kind)
                                                : EW_COMPARE(b->region, a->region);
}

static int by_position(const void *left, const void *right)
{
    const struct ew_placed_code *a = left, *b = right;
    return EW_COMPARE(a->at, b->at);
}

static int by_family(const void *left, const void *right)
{
    const struct ew_placed_code *a = left, *b = right;
    return a->family != b->family ? EW_COMPARE(a->family, b->family) : EW_COMPARE(a->at, b->at);
}

struct ew_outlined *ew_outline_innermost(const struct ew_outline *outline,
                                         struct ew_outline_cursor *cursor, uint64_t at)
{
    for (ew_ids *open = &cursor->open; open->count > 0; open->count--)
        if (end_of(&outline->regions.at[open->at[open->count - 1]]) > at)
            return &outline->regions.at[open->at[open->count - 1]];
    return NULL;
}

struct ew_outlined *ew_outline_open(struct ew_arena *arena, const struct ew_outline *outline,
                                    struct ew_outline_cursor *cursor, uint64_t at)
{
    if (cursor->next == outline->regions.count || start_of(&outline->regions.at[cursor->next]) > at)
        return NULL;
    ew_outline_innermost(outline, cursor, start_of(&outline->regions.at[cursor->next]));
    EW_PUSH(arena, cursor->open, (uint32_t)cursor->next);
    return &outline->regions.at[cursor->next++];
}

/* A statement that ends in a macro has a region for all of the macro, around those of its parts. */
static const struct ew_llvm_region *innermost_first(const struct ew_llvm_mapping *clang,
                                                    const struct ew_llvm_view *view)
{
    const struct ew_llvm_region *first = &clang->regions.at[view->first_region], *inner = first;
    for (const struct ew_llvm_region *at = first + 1;
         at < first + view->region_count &&
         ew_position_key(at->start) == ew_position_key(first->start);
         at++)
        if (at->kind <= EW_LLVM_EXPANSION &&
            (ew_position_key(at->end) < ew_position_key(inner->end) ||
             (ew_position_key(at->end) == ew_position_key(inner->end) &&
              at->kind == EW_LLVM_EXPANSION)))
            inner = at;
    return inner;
}

static uint32_t counter_of(const struct ew_llvm_mapping *clang, const struct ew_llvm_region *region)
{
    for (size_t depth = 0; region->kind == EW_LLVM_EXPANSION && depth < clang->views.count;
         depth++) {
        const struct ew_llvm_view *view = &clang->views.at[region->expanded];
        if (view->region_count == 0)
            break;
        region = innermost_first(clang, view);
    }
    return region->counter;
}

/* What stands at the end of a scope or a statement is its clean-ups, and those differ with the
 * optimization level. */
static void place_code(struct ew_mapper *m, struct ew_view *view, struct ew_outline *outline)
{
    EW_EACH (location, m->points.locations) {
        struct ew_position at = {ew_view_line(view, location->presumed, location->at.line),
                                 location->at.column};
        struct ew_bytes text = ew_text_from(&view->source->code, at);
        if (at.line >= view->first_line && !(text.size > 0 && strchr("});", text.data[0])))
            EW_PUSH(m->arena, outline->by_position,
                    (struct ew_placed_code){ew_position_key(at), EW_NONE, location->point,
                                            location->only_jumps});
    }
    EW_SORT(outline->by_position, by_position);
}

static bool holds_code(const struct ew_outlined *outlined)
{
    return outlined && outlined->region->kind != EW_LLVM_GAP &&
           outlined->region->kind != EW_LLVM_SKIPPED;
}

static void open_families(struct ew_mapper *m, struct ew_outline *outline,
                          struct ew_outline_cursor *cursor, uint64_t at)
{
    for (struct ew_outlined *opened; (opened = ew_outline_open(m->arena, outline, cursor, at));) {
        const struct ew_outlined *parent =
            cursor->open.count > 1 ? &outline->regions.at[cursor->open.at[cursor->open.count - 2]]
                                   : NULL;
        bool is_like_parent = m->graph && holds_code(parent) &&
                              ew_llvm_value(m->symbols, parent->counter) ==
                                  ew_llvm_value(m->symbols, opened->counter);
        opened->family = is_like_parent ? parent->family : (uint32_t)(opened - outline->regions.at);
    }
}

struct ew_outline ew_outline_of(struct ew_mapper *m, uint32_t view)
{
    struct ew_outline outline = {0};
    EW_EACH_REGION (region, &m->views, view)
        if (region->kind != EW_LLVM_BRANCH)
            EW_PUSH(m->arena, outline.regions,
                    (struct ew_outlined){region, counter_of(&m->views.clang, region), 0, EW_NONE,
                                         EW_NONE});
    EW_SORT(outline.regions, by_nesting);
    place_code(m, &m->views.at[view], &outline);

    struct ew_outline_cursor cursor = {0};
    EW_EACH (code, outline.by_position) {
        open_families(m, &outline, &cursor, code->at);
        const struct ew_outlined *innermost = ew_outline_innermost(&outline, &cursor, code->at);
        if (!holds_code(innermost))
            continue;
        code->family = innermost->family;
        EW_PUSH(m->arena, outline.by_family, *code);
    }
    open_families(m, &outline, &cursor, UINT64_MAX);
    EW_SORT(outline.by_family, by_family);
    return outline;
}

static size_t first_code_from(const struct ew_outline *outline, struct ew_position from)
{
    size_t at;
    EW_FIRST_WHERE(at, outline->by_position.count,
                   outline->by_position.at[at].at >= ew_position_key(from));
    return at;
}

uint32_t ew_outline_anchor(const struct ew_outline *outline, struct ew_position from,
                           struct ew_position to)
{
    enum { MOST_CODES = 64 }; /* what runs first is written near the start */
    size_t first = first_code_from(outline, from), end = first_code_from(outline, to);
    uint32_t anchor = outline->by_position.count > 0 ? EW_NONE : 0;
    for (size_t i = first;
         i < (end > first ? end : outline->by_position.count) && i < first + MOST_CODES; i++)
        anchor = EW_MIN(anchor, outline->by_position.at[i].point);
    return end > first ? anchor : EW_MAX(anchor, ew_outline_point_before(outline, from));
}

uint32_t ew_outline_point_before(const struct ew_outline *outline, struct ew_position at)
{
    size_t next = first_code_from(outline, at);
    return next > 0 ? outline->by_position.at[next - 1].point : 0;
}

bool ew_outline_has_code(const struct ew_outline *outline, struct ew_position from,
                         struct ew_position to)
{
    return first_code_from(outline, from) < first_code_from(outline, to);
}

ew_placed_codes ew_outline_code(const struct ew_outline *outline, const struct ew_outlined *region,
                                struct ew_position from, struct ew_position to)
{
    const struct ew_placed_code *all = outline->by_family.at;
    const struct ew_placed_code low = {.at = ew_position_key(from), .family = region->family},
                                high = {.at = EW_MIN(ew_position_key(to), end_of(region)),
                                        .family = region->family};
    size_t first, end;
    EW_FIRST_WHERE(first, outline->by_family.count, by_family(&all[first], &low) >= 0);
    EW_FIRST_WHERE(end, outline->by_family.count, by_family(&all[end], &high) >= 0);
    return end > first ? (ew_placed_codes){.at = all + first, .count = end - first}
                       : (ew_placed_codes){0};
}
