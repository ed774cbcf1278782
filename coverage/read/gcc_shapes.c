#include "coverage/read/gcc_shapes.h"

/* gcc's own arms are a few calls long. The limit keeps the cost linear. */
enum { LONGEST_ARM = 64 };

struct successors {
    uint32_t count, first[2];
};

static struct successors successors_of(const struct ew_gcov_graph *graph, uint32_t block)
{
    struct successors next = {0};
    EW_EACH_OUT (e, &graph->cfg, block)
        if (!graph->arcs[e].fake && !graph->arcs[e].throws && next.count++ < EW_LENGTH(next.first))
            next.first[next.count - 1] = graph->cfg.edge[e].dst;
    return next;
}

uint32_t ew_choice_count(const struct ew_gcov_graph *graph, uint32_t block)
{
    uint32_t choices = 0;
    EW_EACH_OUT (e, &graph->cfg, block)
        choices += ew_arc_is_choice(&graph->arcs[e]);
    return choices;
}

struct walk {
    const struct ew_gcov_graph *graph;
    const uint32_t *part;
    uint32_t within;
};

static bool is_within(const struct walk *walk, uint32_t block)
{
    return walk->part[block] == EW_NONE || walk->part[block] == walk->within;
}

/* The first block that is not part of the chain that starts at `block`. */
static uint32_t skip_chain(const struct walk *walk, uint32_t block)
{
    for (int length = 0; length < LONGEST_ARM; length++) {
        struct successors next = successors_of(walk->graph, block);
        if (next.count != 1 || ew_in_degree(&walk->graph->cfg, block) != 1 ||
            !is_within(walk, block))
            break;
        block = next.first[0];
    }
    return block;
}

/* Where the loop that `block` tests goes on; EW_NONE if it tests none. */
static uint32_t loop_exit(const struct walk *walk, uint32_t block)
{
    struct successors next = successors_of(walk->graph, block);
    for (int side = 0; next.count == 2 && side < 2; side++)
        if (skip_chain(walk, next.first[side]) == block)
            return next.first[!side];
    return EW_NONE;
}

static uint32_t skip_arm(const struct walk *walk, uint32_t start)
{
    uint32_t end = skip_chain(walk, start), after = loop_exit(walk, end);
    return end != start && after != EW_NONE && ew_in_degree(&walk->graph->cfg, end) == 2
               ? skip_chain(walk, after)
               : end;
}

enum ew_shape ew_shape_of(const struct ew_gcov_graph *graph, const uint32_t *part, uint32_t block)
{
    struct walk walk = {graph, part, part[block]};
    struct successors next = successors_of(graph, block);
    if (next.count != 2)
        return EW_SHAPE_OTHER;
    if (loop_exit(&walk, block) != EW_NONE)
        return EW_SHAPE_LOOP;
    uint32_t left = skip_arm(&walk, next.first[0]), right = skip_arm(&walk, next.first[1]);
    return left != right                                     ? EW_SHAPE_OTHER
           : left == next.first[0] || right == next.first[1] ? EW_SHAPE_SKIP
                                                             : EW_SHAPE_DIAMOND;
}

bool ew_follows_join(const struct ew_gcov_graph *graph, uint32_t block)
{
    const struct ew_cfg *cfg = &graph->cfg;
    for (int length = 0; length < LONGEST_ARM && ew_in_degree(cfg, block) == 1; length++) {
        block = cfg->edge[ew_in_edge(cfg, block, 0)].src;
        if (successors_of(graph, block).count != 1)
            return false;
    }
    return ew_in_degree(cfg, block) > 1;
}

uint32_t ew_second_guard(const struct ew_gcov_graph *graph, uint32_t block)
{
    struct successors first = successors_of(graph, block);
    if (first.count != 2)
        return EW_NONE;
    struct successors lock = successors_of(graph, first.first[0]);
    if (lock.count != 1)
        return EW_NONE;
    struct successors second = successors_of(graph, lock.first[0]);
    return second.count == 2 && second.first[1] == first.first[1] ? lock.first[0] : EW_NONE;
}
