#include "profdata/tools/explanation.h"

#include "base/text/demangle.h"
#include "base/text/text.h"
#include "cfg/cycles.h"

#include <inttypes.h>
#include <math.h>

/* Edges of a large switch that are less likely than this are not drawn. */
static const double LEAST_DRAWN_SHARE = 0.01;

static const char NO_LAYOUT[] = "Its blocks were left to the back end, or it was inlined.";

struct view {
    struct ew_writer *out;
    const struct ew_layout_entry *layout;
    struct ew_cycles cycles;
    uint32_t *place; /* by block: in the new order, or EW_NONE if it is cold */
};

static struct view view_of(struct ew_writer *out, const struct ew_layout_entry *layout)
{
    struct ew_dfs dfs = ew_dfs_run(out->arena, &layout->cfg);
    struct view view = {out, layout, ew_cycles_find(out->arena, &layout->cfg, &dfs),
                        ew_new_ids(out->arena, layout->cfg.block_count)};
    for (uint32_t i = 0; i < (layout->order.count ? layout->order.count : layout->cfg.block_count);
         i++)
        view.place[layout->order.count ? layout->order.at[i] : i] = i;
    return view;
}

static const char *label(const struct view *view, uint32_t b)
{
    const struct ew_journal_block *block = &view->layout->blocks[b];
    return ew_format(view->out->arena, "%u%s%.0u", block->id, block->copy ? "." : "", block->copy);
}

static double frequency(const struct view *view, uint32_t b)
{
    return (double)view->layout->blocks[b].count / (double)EW_MAX(view->layout->blocks[0].count, 1);
}

static double probability(const struct view *view, uint32_t e)
{
    const struct ew_layout_entry *layout = view->layout;
    return EW_MIN(1, (double)layout->edge_count[e] /
                         (double)EW_MAX(layout->blocks[layout->cfg.edge[e].src].count, 1));
}

static const char *describe_loop(struct ew_arena *arena, const struct ew_loop_entry *loop)
{
    return ew_format(
        arena, "loop%s%.0u of %u block%s, %.1f trips for each of %" PRIu64 " entries: %s",
        loop->line ? " at line " : "", loop->line, loop->blocks, loop->blocks == 1 ? "" : "s",
        (double)loop->trips / (double)EW_MAX(loop->entries, 1), loop->entries, loop->verdict);
}

static const char *describe_remark(struct ew_arena *arena, const struct ew_remark_entry *remark)
{
    struct ew_writer text = {.arena = arena};
    if (remark->line)
        ew_text_format(&text, "line %u: ", remark->line);
    for (const char *rest = remark->text; *rest;) {
        size_t word = strcspn(rest, " ,"), gap = strspn(rest + word, " ,");
        ew_text(&text, ew_demangle(arena, ew_copy(arena, rest, word)));
        ew_put_raw(&text, rest + word, gap);
        rest += word + gap;
    }
    return ew_copy(arena, text.at, text.count);
}

static ew_strings describe_decisions(struct ew_arena *arena,
                                     const struct ew_explanation *explanation)
{
    ew_strings lines = {0};
    EW_EACH (loop, explanation->loops)
        EW_PUSH(arena, lines, describe_loop(arena, loop));
    EW_EACH (remark, explanation->remarks)
        EW_PUSH(arena, lines, describe_remark(arena, remark));
    return lines;
}

static void print_blocks(const struct view *view)
{
    const struct ew_layout_entry *layout = view->layout;
    ew_text_format(view->out, "\n%7s %6s %6s %14s %11s %6s  edges\n", "block", "line", "bytes",
                   "count", "frequency", "loop");
    for (uint32_t b = 0; b < layout->cfg.block_count; b++) {
        const struct ew_journal_block *block = &layout->blocks[b];
        uint32_t header = view->cycles.innermost[b];
        ew_text_format(view->out, "%7s %6.0u %6u %14" PRIu64 " %11.4g %6s", label(view, b),
                       block->line, block->size_bytes, block->count, frequency(view, b),
                       header == EW_NONE ? "" : label(view, header));
        EW_EACH_OUT (e, &layout->cfg, b) {
            ew_text_format(view->out, "  to %s", label(view, layout->cfg.edge[e].dst));
            if (block->count > 0)
                ew_text_format(view->out, ": %.1f%%", 100 * probability(view, e));
        }
        ew_text(view->out, "\n");
    }
}

static void print_orders(const struct view *view)
{
    const struct ew_layout_entry *layout = view->layout;
    struct ew_writer *out = view->out;
    ew_text(out, "\norder before:");
    for (uint32_t b = 0; b < layout->cfg.block_count && layout->blocks[b].copy == 0; b++)
        ew_text_format(out, " %s", label(view, b));
    ew_text(out, layout->order.count ? "\norder after: "
                                     : "\norder after:  the same, as no other is clearly better");
    EW_EACH (b, layout->order)
        ew_text_format(out, " %s", label(view, *b));
    const char *heading = "\ncold part:   ";
    for (uint32_t b = 0; b < layout->cfg.block_count; b++) {
        if (view->place[b] == EW_NONE) {
            ew_text_format(out, "%s %s", heading, label(view, b));
            heading = "";
        }
    }
    ew_text_format(out, "\njumps taken:  %" PRIu64 " before, %" PRIu64 " after\n",
                   layout->jumps_before, layout->jumps_after);
}

void ew_explain_as_text(struct ew_writer *out, const struct ew_explanation *explanation)
{
    ew_text_printable(
        out, ew_bytes_of(ew_format(out->arena, "%s in %s", explanation->name, explanation->path)));
    ew_text(out, "\n");
    if (explanation->layout) {
        struct view view = view_of(out, explanation->layout);
        print_blocks(&view);
        print_orders(&view);
    } else {
        ew_text_format(out, "\n%s\n", NO_LAYOUT);
    }
    ew_strings decisions = describe_decisions(out->arena, explanation);
    ew_text(out, decisions.count ? "\n" : "");
    EW_EACH (decision, decisions) {
        ew_text_printable(out, ew_bytes_of(*decision));
        ew_text(out, "\n");
    }
}

static void draw_block(const struct view *view, uint32_t b, double hottest)
{
    const struct ew_journal_block *block = &view->layout->blocks[b];
    struct ew_writer *out = view->out;
    ew_text_format(out, "b%u [label=\"block %s%s%.0u\\nfrequency %.4g\\n", b, label(view, b),
                   block->line ? ", line " : "", block->line, frequency(view, b));
    ew_text(out, block->copy ? "a copy" : ew_format(out->arena, "place %u", b));
    ew_text(out, view->place[b] == EW_NONE ? ", now cold"
                                           : ew_format(out->arena, ", now %u", view->place[b]));
    ew_text_format(out, "\" fillcolor=\"0.04 %.2f %s\"]\n",
                   0.65 * sqrt((double)block->count / hottest),
                   view->place[b] == EW_NONE ? "0.88" : "1");
}

/* Each cycle is contiguous in `cycles->order`, so the Graphviz clusters nest properly. */
static void draw_blocks(const struct view *view)
{
    const struct ew_cycles *cycles = &view->cycles;
    double hottest = 1;
    for (uint32_t b = 0; b < view->layout->cfg.block_count; b++)
        hottest = EW_MAX(hottest, (double)view->layout->blocks[b].count);
    ew_ids open = {0};
    for (uint32_t i = 0; i < cycles->reached; i++) {
        uint32_t b = cycles->order[i];
        if (ew_is_header(cycles, b)) {
            ew_text_format(
                view->out,
                "subgraph cluster_%u { label=\"loop %s\" labeljust=l style=rounded color=gray50\n",
                b, label(view, b));
            EW_PUSH(view->out->arena, open, i + cycles->size[b]);
        }
        draw_block(view, b, hottest);
        for (; open.count > 0 && open.at[open.count - 1] == i + 1; open.count--)
            ew_text(view->out, "}\n");
    }
}

static void draw_edges(const struct view *view)
{
    const struct ew_cfg *cfg = &view->layout->cfg;
    for (uint32_t e = 0; e < cfg->edge_count; e++) {
        struct ew_edge edge = cfg->edge[e];
        if (ew_out_degree(cfg, edge.src) > 8 && probability(view, e) < LEAST_DRAWN_SHARE)
            continue;
        bool falls =
            view->place[edge.src] != EW_NONE && view->place[edge.dst] == view->place[edge.src] + 1;
        ew_text_format(view->out, "b%u -> b%u [style=%s", edge.src, edge.dst,
                       falls ? "bold weight=10" : "dashed");
        if (ew_out_degree(cfg, edge.src) > 1 && view->layout->blocks[edge.src].count > 0)
            ew_text_format(view->out, " label=\" %.1f%%\"", 100 * probability(view, e));
        ew_text(view->out, "]\n");
    }
}

static void put_caption_line(struct ew_writer *out, const char *text)
{
    ew_text_markup(out, ew_bytes_of(text));
    ew_text(out, "<br align=\"left\"/>");
}

void ew_explain_as_dot(struct ew_writer *out, const struct ew_explanation *explanation)
{
    ew_text(out, "digraph {\nfontname=sans labelloc=t label=<");
    put_caption_line(out, explanation->name);
    put_caption_line(out, explanation->layout ? "Bold edges fall through; dashed ones jump."
                                              : NO_LAYOUT);
    ew_strings decisions = describe_decisions(out->arena, explanation);
    EW_EACH (decision, decisions)
        put_caption_line(out, *decision);
    ew_text(out, ">\nnode [shape=box style=filled fontname=sans fontsize=10]\nedge [fontname=sans "
                 "fontsize=10]\n");
    if (explanation->layout) {
        struct view view = view_of(out, explanation->layout);
        draw_blocks(&view);
        draw_edges(&view);
    }
    ew_text(out, "}\n");
}
