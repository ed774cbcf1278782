#include "coverage/read/gcc.h"

#include "coverage/read/gcov_lines.h"
#include "profdata/gcov/data.h"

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
    uint32_t *condition_of; /* by block */
};

static bool is_choice(const struct ew_arc_facts *arc)
{
    return arc->kind == EW_ARC_BRANCH && !arc->fake && !arc->throws;
}

static void cover_decisions(struct covering *c, const struct ew_line_share *share,
                            struct ew_covered_file *file)
{
    const struct ew_gcov_graph *graph = &c->graph;
    struct ew_arena *arena = &c->coverage->arena;
    uint32_t decisions = 0, conditions = 0;
    for (uint32_t i = 0; i < share->ending_count; i++) {
        uint32_t b = share->ending[i], choices = 0;
        if (i > 0 && b == share->ending[i - 1])
            continue;
        if (c->condition_of[b] != EW_NONE) {
            size_t index = c->condition_of[b];
            EW_PUSH(
                arena, file->conditions,
                (struct ew_covered_condition){
                    .line = share->line,
                    .decision = conditions++,
                    .terms = c->unit->conditions.at[c->function->first_condition + index].terms,
                    .seen_true = ew_gcov_counter(c->function->condition_masks, 2 * index),
                    .seen_false = ew_gcov_counter(c->function->condition_masks, 2 * index + 1)});
        }
        EW_EACH_OUT (e, &graph->cfg, b)
            choices += is_choice(&graph->arcs[e]);
        if (choices < 2 || c->dispatch[b])
            continue;
        struct ew_covered_branch branch = {
            .line = share->line, .decision = decisions++, .reached = graph->block_count[b] != 0};
        EW_EACH_OUT (e, &graph->cfg, b) {
            if (!is_choice(&graph->arcs[e]))
                continue;
            branch.count = sane(graph->arc_count[e]);
            EW_PUSH(arena, file->branches, branch);
            branch.outcome++;
        }
    }
}

static void cover_function(struct covering *c, struct ew_arena *scratch,
                           struct ew_covered_file *const *files)
{
    const struct ew_gcov_function *function = c->function;
    struct ew_arena *arena = &c->coverage->arena;
    c->dispatch = find_dispatch(scratch, &c->graph);
    c->condition_of = ew_new_ids(scratch, function->block_count);
    for (uint32_t i = 0; i < function->condition_count; i++)
        c->condition_of[c->unit->conditions.at[function->first_condition + i].block] = i;

    uint32_t end_line = function->end_line;
    ew_line_shares shares = ew_gcov_count_lines(scratch, scratch, c->unit, function, &c->graph);
    EW_EACH (share, shares) {
        if (!files[share->file])
            continue;
        EW_PUSH(arena, files[share->file]->lines,
                (struct ew_covered_line){share->line, sane(ew_line_executions(share))});
        cover_decisions(c, share, files[share->file]);
        if (c->unit->from_clang && share->file == function->file)
            end_line = EW_MAX(end_line, share->line);
    }
    if (files[function->file] && function->start_line > 0)
        EW_PUSH(arena, files[function->file]->functions,
                (struct ew_covered_function){function->start_line, end_line,
                                             ew_coverage_name(c->coverage, function->name),
                                             sane(c->graph.block_count[EW_GCOV_ENTRY])});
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
                       struct ew_covered_file *const *files, const char *path,
                       struct ew_error *error)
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
            cover_function(&c, &scratch, files);
        ew_arena_clear(&scratch);
    }
    ew_arena_free(&scratch);
    return status;
}
