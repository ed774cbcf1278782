#include "coverage/read/gcc.h"

#include "base/hash.h"
#include "coverage/read/gcc_generated.h"
#include "coverage/read/gcc_shapes.h"
#include "profdata/gcov/conditions.h"

/* Racing threads can leave gcc's counts negative. Those are reported as 0. */
static uint64_t sane(uint64_t count)
{
    return (int64_t)count < 0 ? 0 : count;
}

static bool calls(const struct ew_gcov_graph *graph, uint32_t block)
{
    EW_EACH_OUT (e, &graph->cfg, block)
        if (graph->arcs[e].fake)
            return true;
    return false;
}

/* Finds the exception dispatch blocks, which run cleanups and select a handler: those from a throw
 * up to the first conditional branch, and from there up to the first call, which begins a
 * handler. */
static bool *find_dispatch(struct ew_arena *arena, const struct ew_gcov_graph *graph)
{
    enum { CLEANING_UP, CHOOSING };
    const struct ew_cfg *cfg = &graph->cfg;
    bool *dispatch = EW_NEW(arena, bool, cfg->block_count);
    ew_edges work = {0}; /* (phase, block) pairs */
    for (uint32_t e = 0; e < cfg->edge_count; e++)
        if (graph->arcs[e].throws)
            ew_edges_add(arena, &work, CLEANING_UP, cfg->edge[e].dst);
    while (work.count > 0) {
        struct ew_edge item = work.at[--work.count];
        uint32_t b = item.dst;
        if (dispatch[b] || !graph->exceptional[b] || (item.src == CHOOSING && calls(graph, b)))
            continue;
        dispatch[b] = true;
        bool chooses = item.src == CHOOSING || (!calls(graph, b) && ew_out_degree(cfg, b) > 1);
        EW_EACH_OUT (e, cfg, b)
            ew_edges_add(arena, &work, chooses ? CHOOSING : CLEANING_UP, cfg->edge[e].dst);
    }
    return dispatch;
}

struct covering {
    struct ew_coverage *coverage;
    const struct ew_gcov_unit *unit;
    const struct ew_gcov_function *function;
    struct ew_gcov_graph graph;
    const bool *dispatch;
    const struct ew_gcov_decision *decisions;
    struct ew_generated generated;
    const struct ew_gcov_run **first_run; /* by block; NULL if it has no line */
};

static bool is_of_the_source(const struct covering *c, const struct ew_line_share *share,
                             uint32_t block)
{
    if (ew_is_generated_test(&c->generated, share, block))
        return false;
    return !c->dispatch[block] || (c->generated.source && c->generated.in_handler[block]);
}

static const struct ew_gcov_run **find_first_runs(struct ew_arena *arena, const struct covering *c)
{
    const struct ew_gcov_run **first =
        EW_NEW(arena, const struct ew_gcov_run *, c->graph.cfg.block_count);
    for (size_t r = c->function->run_count; r-- > 0;) {
        const struct ew_gcov_run *run = &c->unit->runs_of_lines.at[c->function->first_run + r];
        if (run->line_count > 0)
            first[run->block] = run;
    }
    return first;
}

static bool is_inlined(const struct covering *c, uint32_t file, uint32_t line)
{
    const struct ew_gcov_function *function = c->function;
    return file != function->file || line < function->start_line ||
           (line > function->end_line && !c->unit->from_clang);
}

/* The line at which a block starts. It is 0 if there is none, or if it is outside the code that
 * `share` is part of, since that differs between the inlined copies of a function. */
static uint32_t target_line(const struct covering *c, const struct ew_line_share *share,
                            uint32_t block)
{
    const struct ew_gcov_run *run = c->first_run[block];
    if (!run || run->file != share->file)
        return 0;
    uint32_t line = ew_gcov_run_line(run, 0);
    return is_inlined(c, run->file, line) == is_inlined(c, share->file, share->line) ? line : 0;
}

/* The notes do not say which arc is the true one, so an outcome is named by the line that it leads
 * to. Where that does not tell the outcomes apart, their order is trusted only between builds by
 * one compiler in which the same ones lead to joins. */
static uint32_t shape_of(const struct covering *c, const struct ew_line_share *share,
                         uint32_t block)
{
    const struct ew_cfg *cfg = &c->graph.cfg;
    uint64_t lines = 0, joins = c->unit->header.version;
    uint32_t last = EW_NONE;
    bool is_vague = false;
    EW_EACH_OUT (e, cfg, block) {
        if (!ew_arc_is_choice(&c->graph.arcs[e]))
            continue;
        uint32_t target = cfg->edge[e].dst, line = target_line(c, share, target);
        is_vague |= line == last;
        last = line;
        lines = ew_hash(&line, sizeof line, lines);
        joins = joins * 3 + (ew_in_degree(cfg, target) > 1);
    }
    return (uint32_t)(is_vague ? ew_hash(&joins, sizeof joins, lines) : lines) | 1;
}

static void cover_decisions(struct covering *c, const struct ew_line_share *share,
                            struct ew_covered_file *file)
{
    const struct ew_gcov_graph *graph = &c->graph;
    struct ew_arena *arena = &c->coverage->arena;
    uint32_t decisions = 0, conditions = 0;
    size_t first_branch = file->branches.count, first_condition = file->conditions.count;
    for (uint32_t i = 0; i < share->ending_count; i++) {
        uint32_t b = share->ending[i];
        if (i > 0 && b == share->ending[i - 1])
            continue;
        bool is_written = is_of_the_source(c, share, b);
        struct ew_gcov_decision seen = ew_gcov_decision_at(c->decisions, b);
        if (seen.terms > (is_written ? 0 : 1)) /* gcc's own tests have one term */
            EW_PUSH(arena, file->conditions,
                    (struct ew_covered_condition){.line = share->line,
                                                  .decision = conditions++,
                                                  .terms = seen.terms,
                                                  .seen_true = seen.seen_true,
                                                  .seen_false = seen.seen_false});
        if (!is_written || ew_choice_count(graph, b) < 2)
            continue;
        struct ew_covered_branch branch = {.line = share->line,
                                           .decision = decisions++,
                                           .shape = shape_of(c, share, b),
                                           .reached = graph->block_count[b] != 0};
        EW_EACH_OUT (e, &graph->cfg, b) {
            if (!ew_arc_is_choice(&graph->arcs[e]))
                continue;
            branch.leap = ew_leap(share->line, target_line(c, share, graph->cfg.edge[e].dst));
            branch.count = sane(graph->arc_count[e]);
            EW_PUSH(arena, file->branches, branch);
            branch.outcome++;
        }
    }
    /* If a build has folded one of a line's decisions, the others have new numbers. */
    if (is_inlined(c, share->file, share->line))
        decisions = conditions = 1;
    for (size_t b = first_branch; b < file->branches.count; b++)
        file->branches.at[b].shape += 2 * decisions;
    for (size_t i = first_condition; i < file->conditions.count; i++)
        file->conditions.at[i].shape = conditions;
}

static void cover_function(struct covering *c, struct ew_arena *scratch,
                           struct ew_covered_file *const *files, struct ew_cxx_sources *sources)
{
    const struct ew_gcov_function *function = c->function;
    struct ew_arena *arena = &c->coverage->arena;
    struct ew_covered_file *home = files[function->file];
    c->dispatch = find_dispatch(scratch, &c->graph);
    c->first_run = find_first_runs(scratch, c);
    c->decisions = ew_gcov_decisions(scratch, c->unit, function);
    c->generated =
        ew_generated_find(scratch, sources, home ? home->path : NULL, c->unit, function, &c->graph);

    uint32_t end_line = function->end_line;
    ew_line_shares shares = ew_gcov_count_lines(scratch, scratch, c->unit, function, &c->graph);
    EW_EACH (share, shares) {
        uint64_t count = sane(ew_line_executions(share));
        if (!files[share->file] || (count == 0 && ew_is_cleanup_line(&c->generated, shares, share)))
            continue;
        EW_PUSH(arena, files[share->file]->lines,
                (struct ew_covered_line){.line = share->line, .count = count});
        cover_decisions(c, share, files[share->file]);
        if (c->unit->from_clang && share->file == function->file)
            end_line = EW_MAX(end_line, share->line);
    }
    if (home && function->start_line > 0)
        EW_PUSH(arena, home->functions,
                (struct ew_covered_function){.line = function->start_line,
                                             .end_line = end_line,
                                             .name = ew_coverage_name(c->coverage, function->name),
                                             .count = sane(c->graph.block_count[EW_GCOV_ENTRY])});
}

static bool touches_wanted_file(const struct ew_gcov_unit *unit,
                                const struct ew_gcov_function *function,
                                struct ew_covered_file *const *files)
{
    for (size_t r = 0; r < function->run_count; r++)
        if (files[unit->runs_of_lines.at[function->first_run + r].file])
            return true;
    return false;
}

int ew_cover_gcov_unit(struct ew_coverage *coverage, const struct ew_gcov_unit *unit,
                       struct ew_covered_file *const *files, struct ew_cxx_sources *sources,
                       const char *path, struct ew_error *error)
{
    struct ew_arena scratch = {0};
    int status = 0;
    for (size_t f = 0; f < unit->functions.count && status == 0; f++) {
        struct covering c = {
            .coverage = coverage, .unit = unit, .function = &unit->functions.at[f]};
        if (c.function->artificial || !touches_wanted_file(unit, c.function, files))
            continue;
        status = ew_gcov_solve(&scratch, &scratch, unit, c.function, &c.graph, path, error);
        if (status == 0)
            cover_function(&c, &scratch, files, sources);
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
    return status;
}
