/* gcov's JSON, formats 1 and 2. */
#include "base/text/demangle.h"
#include "coverage/gcov/order.h"
#include "coverage/gcov/print.h"

/* gcov does not escape the "<" of a template, as ew_json_string does. */
static void print_demangled(struct ew_json *json, const char *key, const char *symbol)
{
    const char *name = ew_demangle(json->out->arena, symbol), *end = name;
    while (*end >= ' ' && *end != '"' && *end != '\\')
        end++;
    if (*end) {
        ew_json_string(json, key, name);
        return;
    }
    ew_json_key(json, key);
    ew_text(json->out, "\"");
    ew_text(json->out, name);
    ew_text(json->out, "\"");
}

static void print_function(struct ew_json *json, const struct ew_session_function *function)
{
    const struct ew_gcov_function *notes = function->notes;
    ew_json_open(json, NULL, "{");
    ew_json_string(json, "name", notes->name);
    print_demangled(json, "demangled_name", notes->name);
    ew_json_number(json, "start_line", notes->start_line);
    ew_json_number(json, "start_column", notes->start_column);
    ew_json_number(json, "end_line", notes->end_line);
    ew_json_number(json, "end_column", notes->end_column);
    ew_json_number(json, "blocks", notes->block_count - 2);
    ew_json_number(json, "blocks_executed", ew_session_blocks_run(function));
    ew_json_signed(json, "execution_count", (int64_t)function->graph.block_count[EW_GCOV_ENTRY]);
    ew_json_close(json, "}");
}

/* Prints what one block adds to one of its line's arrays. */
typedef void block_printer(struct ew_json *json, const struct ew_session *session,
                           const struct ew_session_function *function, uint32_t block);

static void print_id(struct ew_json *json, const struct ew_session *session,
                     const struct ew_session_function *function, uint32_t block)
{
    (void)session;
    (void)function;
    ew_json_number(json, NULL, block);
}

static void print_ends(struct ew_json *json, struct ew_edge arc)
{
    ew_json_number(json, "source_block_id", arc.src);
    ew_json_number(json, "destination_block_id", arc.dst);
}

static void print_branches(struct ew_json *json, const struct ew_session *session,
                           const struct ew_session_function *function, uint32_t block)
{
    const struct ew_gcov_graph *graph = &function->graph;
    EW_EACH_OUT (e, &graph->cfg, block) {
        if (graph->arcs[e].kind != EW_ARC_BRANCH || !session->style->branches)
            continue;
        ew_json_open(json, NULL, "{");
        ew_json_signed(json, "count", (int64_t)graph->arc_count[e]);
        ew_json_bool(json, "throw", graph->arcs[e].throws);
        ew_json_bool(json, "fallthrough", graph->arcs[e].falls_through);
        if (session->as_gcov_14)
            print_ends(json, graph->cfg.edge[e]);
        ew_json_close(json, "}");
    }
}

static void print_calls(struct ew_json *json, const struct ew_session *session,
                        const struct ew_session_function *function, uint32_t block)
{
    const struct ew_gcov_graph *graph = &function->graph;
    EW_EACH_OUT (e, &graph->cfg, block) {
        if (graph->arcs[e].kind != EW_ARC_CALL || !session->style->branches)
            continue;
        ew_json_open(json, NULL, "{");
        print_ends(json, graph->cfg.edge[e]);
        ew_json_signed(json, "returned",
                       (int64_t)(graph->block_count[block] - graph->arc_count[e]));
        ew_json_close(json, "}");
    }
}

static void print_unseen(struct ew_json *json, const char *key, uint32_t terms, uint64_t seen)
{
    ew_json_open(json, key, "[");
    for (uint32_t term = 0; term < terms; term++)
        if (!(seen >> term & 1))
            ew_json_number(json, NULL, term);
    ew_json_close(json, "]");
}

static void print_decision(struct ew_json *json, const struct ew_session *session,
                           const struct ew_session_function *function, uint32_t block)
{
    (void)session;
    struct ew_gcov_decision decision = ew_gcov_decision_at(function->decisions, block);
    if (decision.terms == 0)
        return;
    ew_json_open(json, NULL, "{");
    ew_json_number(json, "count", 2 * (uint64_t)decision.terms);
    ew_json_number(json, "covered", ew_gcov_outcomes_seen(decision));
    print_unseen(json, "not_covered_true", decision.terms, decision.seen_true);
    print_unseen(json, "not_covered_false", decision.terms, decision.seen_false);
    ew_json_close(json, "}");
}

static inline void print_array(struct ew_json *json, const char *key,
                               const struct ew_session *session, struct ew_session_line line,
                               bool in_group, block_printer *print_block)
{
    ew_json_open(json, key, "[");
    for (const struct ew_line_part *part = line.parts; part < line.parts + line.part_count; part++)
        for (uint32_t i = 0; part->in_group == in_group && i < part->share->ending_count; i++)
            print_block(json, session, part->function, part->share->ending[i]);
    ew_json_close(json, "]");
}

static void print_line(struct ew_json *json, const struct ew_session *session,
                       struct ew_session_line line, const struct ew_session_function *function,
                       bool in_group)
{
    ew_json_open(json, NULL, "{");
    ew_json_number(json, "line_number", line.parts->share->line);
    if (function)
        ew_json_string(json, "function_name", function->notes->name);
    ew_json_signed(json, "count", line.count);
    ew_json_bool(json, "unexecuted_block", line.unexecuted);
    if (session->as_gcov_14)
        print_array(json, "block_ids", session, line, in_group, print_id);
    print_array(json, "branches", session, line, in_group, print_branches);
    if (session->as_gcov_14) {
        print_array(json, "calls", session, line, in_group, print_calls);
        print_array(json, "conditions", session, line, in_group, print_decision);
    }
    ew_json_close(json, "}");
}

static void print_group_member(struct ew_json *json, const struct ew_session *session,
                               const struct ew_session_function *function)
{
    ew_line_shares span = ew_session_group_shares(function);
    EW_EACH (share, span)
        print_line(json, session,
                   ew_session_group_line(&(struct ew_line_part){function, share, 0, true}),
                   function, true);
}

void ew_gcov_print_json(struct ew_json *json, const struct ew_session *session,
                        struct ew_session_source *source)
{
    ew_json_open(json, NULL, "{");
    ew_json_string(json, "file", source->name);
    ew_json_open(json, "functions", "[");
    size_t count = source->functions.count;
    struct ew_session_function **listed =
        EW_NEW(json->out->arena, struct ew_session_function *, count);
    for (size_t f = 0; f < count; f++)
        listed[f] = source->functions.at[f];
    ew_gcov_sort_functions(listed, count);
    for (size_t f = 0; f < count; f++)
        print_function(json, listed[f]);
    ew_gcov_sort_groups(source->functions.at, count);
    ew_json_close(json, "]");
    ew_json_open(json, "lines", "[");
    /* A line belongs to the innermost function, outside groups, that has begun and not ended. */
    EW_VECTOR(const struct ew_session_function *) open = {0};
    for (size_t next_part = 0, next_function = 0; next_part < source->parts.count;) {
        uint32_t number = source->parts.at[next_part].share->line;
        for (; next_function < source->functions.count &&
               source->functions.at[next_function]->notes->start_line <= number;
             next_function++) {
            const struct ew_session_function *function = source->functions.at[next_function];
            if (function->in_group)
                print_group_member(json, session, function);
            else
                EW_PUSH(json->out->arena, open, function);
        }
        while (open.count > 0 && open.at[open.count - 1]->notes->end_line < number)
            open.count--;
        struct ew_session_line line = ew_session_next_line(source, &next_part, number, false);
        if (line.exists)
            print_line(json, session, line, open.count ? open.at[open.count - 1] : NULL, false);
    }
    ew_json_close(json, "]");
    ew_json_close(json, "}");
}
