/* gcov's JSON, format 1. */
#include "base/demangle.h"
#include "coverage/gcov/print.h"

static void print_signed(struct ew_writer *out, const char *before, uint64_t count)
{
    ew_text(out, before);
    ew_text_number(out, (int64_t)count < 0 ? "-" : "", (int64_t)count < 0 ? -count : count);
}

static void separate(struct ew_writer *out)
{
    if (out->at[out->count - 1] != '[')
        ew_text(out, ", ");
}

static void print_function(struct ew_writer *out, const struct ew_session_function *function)
{
    const struct ew_gcov_function *notes = function->notes;
    separate(out);
    ew_text_json(out, "{\"name\": ", notes->name);
    ew_text_json(out, ", \"demangled_name\": ", ew_demangle(out->arena, notes->name));
    ew_text_number(out, ", \"start_line\": ", notes->start_line);
    ew_text_number(out, ", \"start_column\": ", notes->start_column);
    ew_text_number(out, ", \"end_line\": ", notes->end_line);
    ew_text_number(out, ", \"end_column\": ", notes->end_column);
    ew_text_number(out, ", \"blocks\": ", notes->block_count - 2);
    ew_text_number(out, ", \"blocks_executed\": ", ew_session_blocks_run(function));
    print_signed(out, ", \"execution_count\": ", function->graph.block_count[EW_GCOV_ENTRY]);
    ew_text(out, "}");
}

static void print_branches(struct ew_writer *out, const struct ew_line_part *part)
{
    const struct ew_gcov_graph *graph = &part->function->graph;
    for (uint32_t i = 0; i < part->tally->ending_count; i++) {
        EW_EACH_OUT (e, &graph->cfg, part->tally->ending[i]) {
            if (graph->arcs[e].kind != EW_ARC_BRANCH)
                continue;
            separate(out);
            print_signed(out, "{\"count\": ", graph->arc_count[e]);
            ew_text(out, graph->arcs[e].throws ? ", \"throw\": true" : ", \"throw\": false");
            ew_text(out, graph->arcs[e].falls_through ? ", \"fallthrough\": true}"
                                                      : ", \"fallthrough\": false}");
        }
    }
}

static void print_line(struct ew_writer *out, const struct ew_session *session,
                       struct ew_session_line line, const struct ew_session_function *function,
                       bool in_group)
{
    separate(out);
    ew_text_number(out, "{\"line_number\": ", line.parts->tally->line);
    if (function)
        ew_text_json(out, ", \"function_name\": ", function->notes->name);
    print_signed(out, ", \"count\": ", (uint64_t)line.count);
    ew_text(out, line.unexecuted ? ", \"unexecuted_block\": true, \"branches\": ["
                                 : ", \"unexecuted_block\": false, \"branches\": [");
    for (size_t p = 0; session->style->branches && p < line.part_count; p++)
        if (line.parts[p].in_group == in_group)
            print_branches(out, &line.parts[p]);
    ew_text(out, "]}");
}

static void print_group_member(struct ew_writer *out, const struct ew_session *session,
                               const struct ew_session_function *function)
{
    ew_tallies span = ew_session_group_tallies(function);
    EW_EACH (tally, span)
        print_line(out, session,
                   ew_session_group_line(&(struct ew_line_part){function, tally, 0, true}),
                   function, true);
}

void ew_gcov_print_json(struct ew_writer *out, const struct ew_session *session,
                        const struct ew_session_source *source)
{
    ew_text_json(out, "{\"file\": ", source->name);
    ew_text(out, ", \"functions\": [");
    EW_EACH (function, source->functions)
        print_function(out, *function);
    ew_text(out, "], \"lines\": [");
    /* A line belongs to the innermost function, outside groups, that has begun and not ended. */
    EW_VECTOR(const struct ew_session_function *) open = {0};
    for (size_t next_part = 0, next_function = 0; next_part < source->parts.count;) {
        uint32_t number = source->parts.at[next_part].tally->line;
        for (; next_function < source->functions.count &&
               source->functions.at[next_function]->notes->start_line <= number;
             next_function++) {
            const struct ew_session_function *function = source->functions.at[next_function];
            if (function->in_group)
                print_group_member(out, session, function);
            else
                EW_PUSH(out->arena, open, function);
        }
        while (open.count > 0 && open.at[open.count - 1]->notes->end_line < number)
            open.count--;
        struct ew_session_line line = ew_session_next_line(source, &next_part, number, false);
        if (line.exists)
            print_line(out, session, line, open.count ? open.at[open.count - 1] : NULL, false);
    }
    ew_text(out, "]}");
}
