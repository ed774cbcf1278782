/* gcov's JSON, format 1. */
#include "base/text/demangle.h"
#include "coverage/gcov/print.h"

static void print_function(struct ew_json *json, const struct ew_session_function *function)
{
    const struct ew_gcov_function *notes = function->notes;
    ew_json_open(json, NULL, "{");
    ew_json_string(json, "name", notes->name);
    ew_json_string(json, "demangled_name", ew_demangle(json->out->arena, notes->name));
    ew_json_number(json, "start_line", notes->start_line);
    ew_json_number(json, "start_column", notes->start_column);
    ew_json_number(json, "end_line", notes->end_line);
    ew_json_number(json, "end_column", notes->end_column);
    ew_json_number(json, "blocks", notes->block_count - 2);
    ew_json_number(json, "blocks_executed", ew_session_blocks_run(function));
    ew_json_signed(json, "execution_count", (int64_t)function->graph.block_count[EW_GCOV_ENTRY]);
    ew_json_close(json, "}");
}

static void print_branches(struct ew_json *json, const struct ew_line_part *part)
{
    const struct ew_gcov_graph *graph = &part->function->graph;
    for (uint32_t i = 0; i < part->share->ending_count; i++) {
        EW_EACH_OUT (e, &graph->cfg, part->share->ending[i]) {
            if (graph->arcs[e].kind != EW_ARC_BRANCH)
                continue;
            ew_json_open(json, NULL, "{");
            ew_json_signed(json, "count", (int64_t)graph->arc_count[e]);
            ew_json_bool(json, "throw", graph->arcs[e].throws);
            ew_json_bool(json, "fallthrough", graph->arcs[e].falls_through);
            ew_json_close(json, "}");
        }
    }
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
    ew_json_open(json, "branches", "[");
    for (size_t p = 0; session->style->branches && p < line.part_count; p++)
        if (line.parts[p].in_group == in_group)
            print_branches(json, &line.parts[p]);
    ew_json_close(json, "]");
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
                        const struct ew_session_source *source)
{
    ew_json_open(json, NULL, "{");
    ew_json_string(json, "file", source->name);
    ew_json_open(json, "functions", "[");
    EW_EACH (function, source->functions)
        print_function(json, *function);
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
