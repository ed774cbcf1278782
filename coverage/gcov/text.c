/* Writes a .gcov file. */
#include "coverage/gcov/print.h"

#include "base/text/lines.h"
#include "coverage/gcov/order.h"

#include <inttypes.h>

#define SGR(code) "\033[" code "m\033[K"
#define PAINT(code, text) SGR(code) text SGR("")
static const char SEPARATOR[] = "------------------\n", HEADER[] = "        -:    0:";
enum { COUNT_COLUMNS = 9, NUMBER_COLUMNS = 5 };

struct printer {
    struct ew_writer *out;
    const struct ew_session *session;
    const struct ew_gcov_style *style;
    ew_lines text;
    int64_t hottest;
};

static void print_count(const struct printer *p, int64_t count, int columns)
{
    if (count < 0) {
        ew_text_format(p->out, "%*" PRId64, columns, count);
    } else if (count < 1000 || !p->style->human) {
        ew_text_padded(p->out, (uint64_t)count, columns);
    } else {
        uint64_t unit = 1;
        const char *letter = " kMGTPE";
        for (; letter[1] && (uint64_t)count + unit / 2 >= 1000 * unit; unit *= 1000)
            letter++;
        ew_text_format(p->out, "%*.1f%c", EW_MAX(columns - 1, 0),
                       (double)((float)count / (float)unit), *letter);
    }
}

/* Prints the count and the line number. `zero` is printed for a count of 0 when colours are off. */
static void print_margin(const struct printer *p, struct ew_session_line line, uint32_t number,
                         const char *zero, int64_t hottest)
{
    struct ew_writer *out = p->out;
    bool starred = line.unexecuted && p->session->marks_unexecuted, colours = p->style->colours;
    if (!line.exists) {
        ew_text(out, "        -");
    } else if (line.count <= 0) {
        ew_text(out, !colours        ? zero
                     : line.ordinary ? PAINT("41;37", "        0")
                                     : PAINT("46;37", "        0"));
    } else {
        ew_text(out, starred && colours ? SGR("45;37") : "");
        print_count(p, line.count, COUNT_COLUMNS - (starred && !colours));
        ew_text(out, !starred ? "" : colours ? SGR("") : "*");
    }
    const char *heat = !p->style->hotness || hottest == 0 ? ""
                       : line.count > hottest / 2         ? SGR("41")
                       : line.count > hottest / 5         ? SGR("43")
                       : line.count > hottest / 10        ? SGR("42")
                                                          : "";
    ew_text(out, ":");
    ew_text(out, heat);
    ew_text_padded(out, number, NUMBER_COLUMNS);
    ew_text(out, p->style->hotness && hottest != 0 ? SGR("") : "");
}

/* A block that only resumes after a call is an artefact of the instrumentation. */
static bool only_resumes(const struct ew_gcov_graph *graph, uint32_t block)
{
    if (ew_in_degree(&graph->cfg, block) != 1)
        return false;
    uint32_t e = ew_in_edge(&graph->cfg, block, 0), src = graph->cfg.edge[e].src;
    return graph->arcs[e].kind == EW_ARC_UNCONDITIONAL && graph->arcs[e].falls_through &&
           src != EW_GCOV_ENTRY && ew_out_degree(&graph->cfg, src) > 1;
}

/* Prints an arc unless gcov hides it, and returns whether it did. */
static bool print_arc(const struct printer *p, const struct ew_gcov_graph *graph, uint32_t e,
                      uint32_t index)
{
    static const char *const labels[] = {[EW_ARC_BRANCH] = "branch ",
                                         [EW_ARC_UNCONDITIONAL] = "unconditional ",
                                         [EW_ARC_CALL] = "call   "};
    struct ew_writer *out = p->out;
    struct ew_arc_facts arc = graph->arcs[e];
    struct ew_edge ends = graph->cfg.edge[e];
    if (arc.kind == EW_ARC_UNCONDITIONAL &&
        (!p->style->unconditional || only_resumes(graph, ends.dst)))
        return false;
    uint64_t reached = graph->block_count[ends.src];
    uint64_t count = arc.kind == EW_ARC_CALL ? reached - graph->arc_count[e] : graph->arc_count[e];
    ew_text(out, labels[arc.kind]);
    ew_text_padded(out, index, 2);
    ew_text(out, reached == 0              ? " never executed"
                 : arc.kind == EW_ARC_CALL ? " returned "
                                           : " taken ");
    if (reached != 0 && p->style->counts)
        print_count(p, (int64_t)count, 0);
    else if (reached != 0)
        ew_gcov_print_percent(out, (int64_t)count, (int64_t)reached, 0);
    if (arc.kind == EW_ARC_BRANCH && (reached != 0 || p->session->as_gcov_14))
        ew_text(out, arc.falls_through ? " (fallthrough)" : arc.throws ? " (throw)" : "");
    if (arc.kind == EW_ARC_BRANCH && p->style->verbose)
        ew_text_format(out, " (BB %u)",
                       ends.dst == EW_GCOV_EXIT && !p->session->as_gcov_14 ? 0 : ends.dst);
    ew_text(out, "\n");
    return true;
}

static void print_block(const struct printer *p, const struct ew_gcov_graph *graph, uint32_t b,
                        uint32_t number, uint32_t index)
{
    struct ew_session_line row = {
        .exists = true, .ordinary = graph->exceptional[b], .count = (int64_t)graph->block_count[b]};
    print_margin(p, row, number, graph->exceptional[b] ? "    $$$$$" : "    %%%%%", 0);
    ew_text(p->out, "-block ");
    if (p->session->as_gcov_14)
        ew_text_padded(p->out, b, 0);
    else
        ew_text_padded(p->out, index, 2);
    if (p->style->verbose)
        ew_text_format(p->out, " (BB %u)", b);
    ew_text(p->out, "\n");
}

static void print_decision(struct ew_writer *out, struct ew_gcov_decision decision)
{
    static const char *const missing[] = {"true false", "false", "true"};
    if (decision.terms == 0)
        return;
    ew_text_number(out, "condition outcomes covered ", ew_gcov_outcomes_seen(decision));
    ew_text_number(out, "/", 2 * (uint64_t)decision.terms);
    ew_text(out, "\n");
    for (uint32_t term = 0; term < decision.terms; term++) {
        uint64_t seen = (decision.seen_true >> term & 1) + 2 * (decision.seen_false >> term & 1);
        if (seen < EW_LENGTH(missing))
            ew_text_format(out, "condition %2u not covered (%s)\n", term, missing[seen]);
    }
}

enum detail { BLOCKS = 1, ARCS = 2, DECISIONS = 4 };

/* Goes through the line's blocks, and prints the `details` of each. */
static void print_details(const struct printer *p, struct ew_session_line line, uint32_t number,
                          bool in_group, unsigned details)
{
    uint32_t blocks = 0, arcs = 0;
    for (size_t n = 0; details != 0 && n < line.part_count; n++) {
        const struct ew_line_part *part = &line.parts[n];
        const struct ew_gcov_graph *graph = &part->function->graph;
        for (uint32_t i = 0; part->in_group == in_group && i < part->share->ending_count; i++) {
            uint32_t b = part->share->ending[i];
            if (details & BLOCKS && !only_resumes(graph, b))
                print_block(p, graph, b, number, blocks++);
            EW_EACH_OUT (e, &graph->cfg, b)
                arcs += details & ARCS && print_arc(p, graph, e, arcs);
            if (details & DECISIONS)
                print_decision(p->out, ew_gcov_decision_at(part->function->decisions, b));
        }
    }
}

static void print_line(const struct printer *p, struct ew_session_line line, uint32_t number,
                       bool in_group)
{
    print_margin(p, line, number, line.ordinary ? "    #####" : "    =====", p->hottest);
    struct ew_bytes text = p->text.at[number - 1];
    ew_text(p->out, ":");
    ew_put_raw(p->out, text.data, strnlen((const char *)text.data, text.size));
    ew_text(p->out, "\n");
    unsigned arcs = p->style->branches ? ARCS : 0, decisions = p->style->conditions ? DECISIONS : 0;
    if (p->style->all_blocks) {
        print_details(p, line, number, in_group, BLOCKS | arcs | decisions);
    } else {
        print_details(p, line, number, in_group, arcs);
        print_details(p, line, number, in_group, decisions);
    }
}

static void print_function_row(const struct printer *p, const struct ew_session_function *function)
{
    const struct ew_gcov_graph *graph = &function->graph;
    if (!p->style->branches)
        return;
    uint64_t called = graph->block_count[EW_GCOV_ENTRY], returned = 0;
    EW_EACH_IN (e, &graph->cfg, EW_GCOV_EXIT)
        returned += graph->arcs[e].fake ? 0 : graph->arc_count[e];
    ew_text(p->out, "function ");
    ew_text(p->out, function->name);
    ew_text(p->out, " called ");
    print_count(p, (int64_t)called, 0);
    ew_text(p->out, " returned ");
    ew_gcov_print_percent(p->out, (int64_t)returned, (int64_t)called, 0);
    ew_text(p->out, " blocks executed ");
    ew_gcov_print_percent(p->out, ew_session_blocks_run(function), function->notes->block_count - 2,
                          0);
    ew_text(p->out, "\n");
}

static void print_group_member(const struct printer *p, const struct ew_session_function *function)
{
    ew_text(p->out, SEPARATOR);
    ew_text_format(p->out, p->style->colours ? PAINT("36", "%s") ":\n" : "%s:\n", function->name);
    print_function_row(p, function);
    ew_line_shares span = ew_session_group_shares(function);
    size_t next = 0;
    for (uint32_t number = function->notes->start_line; number <= function->notes->end_line;
         number++) {
        struct ew_line_part part = {.function = function, .in_group = true};
        if (next < span.count && span.at[next].line == number)
            part.share = &span.at[next++];
        print_line(p, part.share ? ew_session_group_line(&part) : (struct ew_session_line){0},
                   number, true);
    }
}

static void print_header(const struct printer *p, const struct ew_session_source *source,
                         const struct ew_session_unit *unit)
{
    if (p->style->colours)
        ew_text_format(p->out, "%sColorization: profile count: %s %s %s\n", HEADER,
                       PAINT("46", "zero coverage (exceptional)"),
                       PAINT("41", "zero coverage (unexceptional)"),
                       PAINT("45", "unexecuted block"));
    if (p->style->hotness)
        ew_text_format(p->out, "%sColorization: line numbers: hotness: %s %s %s\n", HEADER,
                       PAINT("41", "> 50%"), PAINT("43", "> 20%"), PAINT("42", "> 10%"));
    ew_text_format(p->out, "%sSource:%s\n", HEADER, source->name);
    if (unit)
        ew_text_format(p->out, "%sGraph:%s\n%sData:%s\n%sRuns:%u\n", HEADER, unit->notes_path,
                       HEADER, unit->unit.has_data ? unit->data_path : "-", HEADER,
                       unit->unit.runs);
}

/* gcov splits lines only at LF, and prints any CR as part of the line. */
static ew_lines split_at_line_feeds(struct ew_arena *arena, struct ew_bytes text)
{
    ew_lines lines = {0};
    EW_RESERVE(arena, lines, text.size / 32);
    for (size_t at = 0; at < text.size;) {
        const uint8_t *end = memchr(text.data + at, '\n', text.size - at);
        struct ew_bytes line = {text.data + at,
                                end ? (size_t)(end - text.data) - at : text.size - at};
        EW_PUSH(arena, lines, line);
        at += line.size + 1;
    }
    return lines;
}

void ew_gcov_print_text(struct ew_writer *out, const struct ew_session *session,
                        struct ew_session_source *source, const struct ew_session_unit *only_unit,
                        const struct ew_bytes *text, int64_t hottest)
{
    struct printer p = {out, session, session->style, {0}, hottest};
    print_header(&p, source, only_unit);
    if (!text)
        return;
    if (source->older_notes)
        ew_text_format(out, "%sSource is newer than graph\n", HEADER);
    p.text = split_at_line_feeds(out->arena, *text);
    ew_gcov_sort_groups(source->functions.at, source->functions.count);

    /* The members of a group are printed after its last line. Functions that start before then get
     * no heading, nor do any after the last line with code. */
    struct ew_session_function *const *functions = source->functions.at;
    uint32_t last_code =
                 source->parts.count ? source->parts.at[source->parts.count - 1].share->line : 0,
             group_end = 0;
    size_t next_part = 0, first = 0, end = 0;
    for (uint32_t number = 1; number <= p.text.count; number++) {
        if (group_end == 0 && number <= last_code) {
            for (first = end;
                 first < source->functions.count && functions[first]->notes->start_line < number;)
                first++;
            for (end = first;
                 end < source->functions.count && functions[end]->notes->start_line == number;)
                end++;
            for (size_t f = first; end - first > 1 && f < end; f++)
                group_end = EW_MAX(group_end, functions[f]->notes->end_line);
            if (end - first == 1)
                print_function_row(&p, functions[first]);
        }
        p.hottest = number <= last_code ? hottest : 0;
        print_line(&p, ew_session_next_line(source, &next_part, number, true), number, false);
        if (number != group_end || number > last_code)
            continue;
        for (size_t f = first; f < end; f++)
            print_group_member(&p, functions[f]);
        ew_text(out, SEPARATOR);
        group_end = 0;
    }
}
