/* The lines that gcov prints on standard output. */
#include "coverage/gcov/print.h"

static void count_blocks(struct ew_gcov_summary *summary, const struct ew_line_part *part)
{
    const struct ew_gcov_graph *graph = &part->function->graph;
    for (uint32_t i = 0; i < part->share->ending_count; i++) {
        uint32_t b = part->share->ending[i];
        struct ew_gcov_decision decision = ew_gcov_decision_at(part->function->decisions, b);
        summary->outcomes += 2 * decision.terms;
        summary->outcomes_seen += decision.terms ? ew_gcov_outcomes_seen(decision) : 0;
        EW_EACH_OUT (e, &graph->cfg, b) {
            bool call = graph->arcs[e].kind == EW_ARC_CALL,
                 branch = graph->arcs[e].kind == EW_ARC_BRANCH;
            summary->calls += call;
            summary->calls_reached += call && graph->block_count[b] != 0;
            summary->branches += branch;
            summary->branches_reached += branch && graph->block_count[b] != 0;
            summary->branches_taken += branch && graph->arc_count[e] != 0;
        }
    }
}

struct ew_gcov_summary ew_gcov_summarize(const struct ew_session *session,
                                         const struct ew_session_source *source, bool with_groups)
{
    struct ew_gcov_summary summary = {0};
    for (size_t next = 0; next < source->parts.count;) {
        size_t again = next;
        uint32_t number = source->parts.at[next].share->line;
        struct ew_session_line line = ew_session_next_line(source, &next, number, with_groups);
        summary.lines += line.exists;
        summary.lines_run += line.count != 0;
        for (size_t p = 0; p < line.part_count; p++) {
            const struct ew_line_part *part = &line.parts[p];
            if (!part->in_group || session->as_gcov_14)
                count_blocks(&summary, part);
            if (part->in_group && session->as_gcov_14) { /* on top of the sum of the group */
                summary.lines++;
                summary.lines_run += ew_line_executions(part->share) != 0;
            }
            if (part->share->owned_count == 0)
                continue;
            size_t from = again;
            int64_t count = part->in_group ? (int64_t)part->share->visits
                            : line.part_count == 1
                                ? line.count
                                : ew_session_next_line(source, &from, number, false).count;
            summary.hottest = EW_MAX(summary.hottest, count);
        }
    }
    return summary;
}

void ew_gcov_print_percent(struct ew_writer *out, int64_t part, int64_t whole, int decimals)
{
    float percent = whole ? 100.0F * (float)part / (float)whole : 0;
    if (decimals == 0 && percent >= 0 && percent <= 100) { /* the common case; printf is slow */
        ew_text_padded(out, percent > 0 && percent < 0.5F ? 1 : (uint64_t)__builtin_rintf(percent),
                       0);
        ew_text(out, "%");
    } else {
        ew_text_format(out, "%.*f%%", decimals, (double)percent);
    }
}

static void print_share(struct ew_writer *out, const char *label, uint32_t part, uint32_t whole)
{
    ew_text(out, label);
    ew_gcov_print_percent(out, part, whole, 2);
    ew_text_number(out, " of ", whole);
    ew_text(out, "\n");
}

void ew_gcov_print_line_summary(struct ew_writer *out, uint32_t lines, uint32_t lines_run)
{
    if (lines > 0)
        print_share(out, "Lines executed:", lines_run, lines);
    else
        ew_text(out, "No executable lines\n");
}

static void print_arc_summary(struct ew_writer *out, const struct ew_gcov_summary *summary)
{
    if (summary->branches > 0) {
        print_share(out, "Branches executed:", summary->branches_reached, summary->branches);
        print_share(out, "Taken at least once:", summary->branches_taken, summary->branches);
    } else {
        ew_text(out, "No branches\n");
    }
    if (summary->calls > 0)
        print_share(out, "Calls executed:", summary->calls_reached, summary->calls);
    else
        ew_text(out, "No calls\n");
}

void ew_gcov_print_file_summary(struct ew_writer *out, const struct ew_session *session,
                                const struct ew_session_source *source,
                                const struct ew_gcov_summary *summary)
{
    ew_text_format(out, "File '%s'\n", source->name);
    ew_gcov_print_line_summary(out, summary->lines, summary->lines_run);
    if (session->style->branches)
        print_arc_summary(out, summary);
    if (session->style->conditions && summary->outcomes > 0)
        print_share(out, "Condition outcomes covered:", summary->outcomes_seen, summary->outcomes);
    else if (session->style->conditions)
        ew_text(out, "No conditions\n");
}

/* A line is credited to the first function that lists it, and to the first that runs it. The
 * span of a function in a group is credited to none by gcov 12, and to each member by gcov 14. */
void ew_gcov_print_function_summaries(struct ew_writer *out, const struct ew_session *session)
{
    struct ew_map ran = {0};
    for (size_t f = 0; f < session->functions.count; f++) {
        const struct ew_session_function *function = session->functions.at[f];
        ew_line_shares span = ew_session_group_shares(function);
        uint32_t lines = 0, lines_run = 0;
        EW_EACH (share, function->shares) {
            if (span.count > 0 && share >= span.at && share < span.at + span.count) {
                lines += session->as_gcov_14;
                lines_run += session->as_gcov_14 && share->listed_sum != 0;
                continue;
            }
            uint32_t *state =
                ew_map_slot(out->arena, &ran,
                            ew_pair_key(session->source_of_file.at[f][share->file], share->line));
            lines += *state == EW_NONE;
            lines_run += *state != true && share->listed_sum != 0;
            *state = *state == true || share->listed_sum != 0;
        }
        ew_text_format(out, "Function '%s'\n", function->name);
        ew_gcov_print_line_summary(out, lines, lines_run);
        ew_text(out, "\n");
    }
}
