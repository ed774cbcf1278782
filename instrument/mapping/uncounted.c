#include "instrument/mapping/uncounted.h"

#include "instrument/mapping/outline.h"

/* An expression has the flow of this block. */
struct equation {
    uint32_t counter, block;
};
typedef EW_VECTOR(struct equation) equations;

struct solver {
    struct ew_mapper *m;
    uint64_t *unknown; /* by counter: its symbol while its flow is sought, else 0 */
    equations known, guessed;
};

static uint32_t first_point(ew_placed_codes codes, bool of_jumps)
{
    uint32_t first = EW_NONE;
    EW_EACH (code, codes)
        first = code->only_jumps == of_jumps ? EW_MIN(first, code->point) : first;
    return first;
}

static void read_view(struct solver *s, uint32_t view)
{
    struct ew_mapper *m = s->m;
    struct ew_outline outline = ew_outline_of(m, view);
    EW_EACH (outlined, outline.regions) {
        const struct ew_llvm_region *region = outlined->region;
        if (region->kind != EW_LLVM_CODE || ew_is_in_system_macro(region))
            continue;
        /* A region that starts with a loop may have no code of its own but the jump into it. */
        ew_placed_codes codes = ew_outline_code(&outline, outlined, region->start, region->end);
        uint32_t own = first_point(codes, false), jump = first_point(codes, true);
        if (own != EW_NONE)
            EW_PUSH(m->arena, s->known,
                    (struct equation){region->counter, m->points.list.at[own].block});
        uint32_t counter = region->counter >> 2;
        if (ew_llvm_tag(region->counter) != EW_LLVM_COUNTER || m->points.is_incremented[counter] ||
            !ew_outline_has_code(&outline, region->start, region->end))
            continue;
        s->unknown[counter] = m->symbols.counters[counter];
        if (own == EW_NONE && jump != EW_NONE)
            EW_PUSH(m->arena, s->guessed,
                    (struct equation){region->counter, m->points.list.at[jump].block});
    }
}

/* A counter that has a region, but no code in it, is that of something left out, and stays 0. */
static bool find_unknowns(struct solver *s)
{
    struct ew_mapper *m = s->m;
    uint32_t count = m->views.clang.counter_count;
    bool any = false;
    for (uint32_t c = 0; c < count; c++) {
        s->unknown[c] = m->points.is_incremented[c] ? 0 : m->symbols.counters[c];
        any |= s->unknown[c] != 0;
    }
    if (!any)
        return false;
    EW_EACH (region, m->views.clang.regions)
        if (ew_llvm_tag(region->counter) == EW_LLVM_COUNTER)
            s->unknown[region->counter >> 2] = 0;
    for (uint32_t v = 0; v < m->views.clang.views.count; v++)
        if (m->views.at[v].source && m->views.at[v].use == EW_NONE)
            read_view(s, v);
    return true;
}

/* Solves up to `most` of the equations that have just one unknown. */
static bool solve(struct solver *s, equations list, size_t most)
{
    struct ew_mapper *m = s->m;
    const struct ew_llvm_mapping *clang = &m->views.clang;
    struct ew_map by_symbol = {0};
    for (uint32_t c = 0; c < clang->counter_count; c++)
        if (s->unknown[c])
            *ew_map_slot(m->arena, &by_symbol, s->unknown[c]) = c;
    struct ew_llvm_values unknown = ew_llvm_evaluate(m->arena, clang, s->unknown);
    size_t solved = 0;
    EW_EACH (equation, list) {
        uint64_t symbol = ew_llvm_value(unknown, equation->counter);
        uint32_t c = symbol ? ew_map_get(&by_symbol, symbol) : EW_NONE;
        if (c == EW_NONE || !s->unknown[c] || solved == most)
            continue;
        struct ew_flow rest = ew_flow_of(m, equation->counter),
                       whole = m->circulation.flow[equation->block];
        m->counter_flow[c] =
            (struct ew_flow){whole.all - rest.all, whole.surviving - rest.surviving};
        s->unknown[c] = 0;
        solved++;
    }
    if (solved)
        ew_mapper_evaluate(m);
    return solved > 0;
}

/* Counters that only ever come as a sum can share its flow in any way. */
static bool give_up_one(struct solver *s)
{
    const struct ew_llvm_mapping *clang = &s->m->views.clang;
    struct ew_llvm_values unknown = ew_llvm_evaluate(s->m->arena, clang, s->unknown);
    EW_EACH (equation, s->known) {
        uint32_t counter = equation->counter;
        if (!ew_llvm_value(unknown, counter))
            continue;
        while (ew_llvm_tag(counter) != EW_LLVM_COUNTER) {
            struct ew_llvm_expression parts = clang->expressions.at[counter >> 2];
            counter = ew_llvm_value(unknown, parts.left) ? parts.left : parts.right;
        }
        s->unknown[counter >> 2] = 0;
        return true;
    }
    return false;
}

void ew_solve_uncounted(struct ew_mapper *m)
{
    struct solver s = {.m = m, .unknown = EW_NEW(m->arena, uint64_t, m->views.clang.counter_count)};
    if (find_unknowns(&s))
        while (solve(&s, s.known, SIZE_MAX) || solve(&s, s.guessed, 1) || give_up_one(&s))
            ;
}
