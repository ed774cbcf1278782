#include "coverage/site/notes.h"

enum { MOST_HINTS = 2, MOST_QUOTED_BYTES = 60, MOST_VECTORS = 64 };

static void open_item(struct ew_writer *out, bool is_covered)
{
    ew_text(out, is_covered ? "<p class=\"run\">" : "<p class=\"missed\">");
}

static void write_times(struct ew_writer *out, uint64_t count)
{
    if (count > 1)
        ew_text_number(out, " ", count);
    ew_text(out, count > 1 ? " times" : " once");
}

/* Counts something that was missed, and returns whether the hint is ready for its name. */
static bool open_hint(struct ew_line_notes *notes)
{
    ew_text(&notes->hint, notes->missed > 0 && notes->missed <= MOST_HINTS ? "; " : "");
    ew_text(&notes->hint, notes->missed == MOST_HINTS ? "..." : "");
    return notes->missed++ < MOST_HINTS;
}

/* The source from a column on, in brackets. */
static void quote(struct ew_writer *out, struct ew_bytes line, uint32_t column, size_t width)
{
    if (column - (size_t)1 >= line.size || width == 0)
        return;
    struct ew_bytes text = {line.data + column - 1, EW_MIN(width, line.size - column + 1)};
    ew_text(out, "[");
    ew_site_text(out, ew_excerpt(out->arena, text, MOST_QUOTED_BYTES));
    ew_text(out, text.size < width && text.size <= MOST_QUOTED_BYTES ? " ...] " : "] ");
}

/* `adverb` is "never " or "". */
static void name_outcome(struct ew_writer *out, const struct ew_noted_line *line, size_t index,
                         const char *adverb)
{
    const struct ew_covered_branch *branch = &line->file->branches.at[index];
    bool is_quoted =
        branch->words && !*branch->words->macros && !ew_is_label(branch) && branch->width > 0;
    if (is_quoted)
        quote(out, line->text, branch->column, branch->width);
    ew_text(out, adverb);
    ew_site_text(out, is_quoted ? branch->words->name
                                : ew_outcome_name(out->arena, branch,
                                                  index - line->cursor->first_branch + 1));
    if (branch->leap != 0)
        ew_text_number(out, ", to line ", (uint64_t)((int64_t)branch->line + branch->leap));
}

static void note_outcomes(struct ew_line_notes *notes, const struct ew_noted_line *line)
{
    for (size_t b = line->cursor->first_branch; b < line->cursor->branch_end; b++) {
        uint64_t count = line->file->branches.at[b].count;
        open_item(&notes->panel, count > 0);
        name_outcome(&notes->panel, line, b, "");
        ew_text(&notes->panel, count > 0 ? ": taken" : ": never taken");
        if (count > 0)
            write_times(&notes->panel, count);
        else if (open_hint(notes))
            name_outcome(&notes->hint, line, b, "never ");
    }
}

static bool is_needed(const struct ew_mcdc *mcdc, const char *vector)
{
    for (uint32_t c = 0; c < mcdc->condition_count; c++)
        if (mcdc->conditions[c].needs[0] == vector || mcdc->conditions[c].needs[1] == vector)
            return true;
    return false;
}

/* The vectors that ran, and those that the verdicts ask for. */
static void write_vectors(struct ew_writer *out, const struct ew_mcdc *mcdc)
{
    size_t listed = 0;
    ew_text(out, "<table><tr>");
    for (uint32_t c = 0; c < mcdc->condition_count; c++) {
        ew_text(out, "<th>");
        ew_site_text(out, mcdc->conditions[c].text);
    }
    ew_text(out, "<th>result<th>ran");
    for (size_t v = 0; v < mcdc->vectors.count; v++) {
        const char *vector = mcdc->vectors.at[v];
        if (!is_needed(mcdc, vector) && (mcdc->counts[v] == 0 || listed++ >= MOST_VECTORS))
            continue;
        ew_text(out, mcdc->counts[v] > 0 ? "<tr class=\"run\">" : "<tr class=\"missed\">");
        for (uint32_t c = 0; c <= mcdc->condition_count; c++) {
            ew_text(out, "<td>");
            ew_put_raw(out, &vector[c], 1);
        }
        ew_text_number(out, "<td>", mcdc->counts[v]);
    }
    ew_text(out, "</table>");
    if (listed > MOST_VECTORS)
        ew_text_format(out, "<p>%zu more vectors ran; the JSON report has them all.",
                       listed - MOST_VECTORS);
}

static void note_conditions(struct ew_line_notes *notes, const struct ew_noted_line *line)
{
    const struct ew_line_cursor *cursor = line->cursor;
    for (size_t c = cursor->first_condition, number = 0; c < cursor->condition_end; c++) {
        const struct ew_covered_condition *condition = &line->file->conditions.at[c];
        ew_text(&notes->panel, c == cursor->first_condition ? "<h4>Conditions (MC/DC)</h4>" : "");
        for (uint32_t term = 0; term < condition->terms; term++) {
            struct ew_ratio ratio = ew_term_ratio(condition, term);
            open_item(&notes->panel, ratio.hit == ratio.total);
            ew_site_text(&notes->panel,
                         ew_condition_verdict(notes->panel.arena, condition, term, ++number));
        }
        ew_text(&notes->panel, "</p>");
        if (condition->mcdc && condition->mcdc->vectors.count > 0)
            write_vectors(&notes->panel, condition->mcdc);
    }
    if (cursor->conditions.hit < cursor->conditions.total && open_hint(notes)) {
        ew_text_number(&notes->hint, "MC/DC ", cursor->conditions.hit);
        ew_text_number(&notes->hint, "/", cursor->conditions.total);
    }
}

/* A macro's regions all have the place of its use, so only the number that never ran is told. */
static size_t note_macro(struct ew_writer *out, const struct ew_noted_line *line, size_t first,
                         struct ew_ratio *ratio)
{
    const struct ew_covered_region *regions = line->file->regions.at;
    size_t r = first;
    for (; r < line->cursor->region_end && *regions[r].macros &&
           regions[r].column == regions[first].column;
         r++)
        if (regions[r].roles & EW_REGION_IS_CODE)
            ew_ratio_add(ratio, (struct ew_ratio){regions[r].count > 0, 1});
    if (ratio->hit < ratio->total) {
        const char *macros = regions[first].macros;
        open_item(out, false);
        ew_text(out, "in ");
        ew_text_markup(out, (struct ew_bytes){(const uint8_t *)macros, strcspn(macros, " ")});
        ew_text_number(out, ": ", ratio->total - ratio->hit);
        ew_text_number(out, " of ", ratio->total);
        ew_text(out, " never ran");
    }
    return r;
}

/* One that ran as often as its line goes without saying, and so does a block, whose lines follow.
 */
static bool is_worth_noting(const struct ew_noted_line *line,
                            const struct ew_covered_region *region)
{
    bool is_block = region->end.line > region->line && region->column == line->text.size;
    return region->roles & EW_REGION_IS_CODE && region->count != line->count && !is_block;
}

static void note_regions(struct ew_line_notes *notes, const struct ew_noted_line *line)
{
    static const char heading[] = "<h4>Regions</h4>";
    struct ew_writer *out = &notes->panel;
    size_t start = out->count;
    bool any_missed_in_macro = false;
    ew_text(out, heading);
    for (size_t r = line->cursor->first_region; r < line->cursor->region_end;) {
        const struct ew_covered_region *region = &line->file->regions.at[r];
        if (*region->macros) {
            struct ew_ratio ratio = {0};
            r = note_macro(out, line, r, &ratio);
            any_missed_in_macro |= ratio.hit < ratio.total;
            continue;
        }
        r++;
        if (!is_worth_noting(line, region))
            continue;
        open_item(out, region->count > 0);
        quote(out, line->text, region->column,
              region->end.line > region->line ? SIZE_MAX : region->end.column - region->column);
        ew_text(out, region->count > 0 ? "ran" : "never ran");
        if (region->count > 0)
            write_times(out, region->count);
    }
    if (out->count == start + strlen(heading))
        out->count = start;
    if (any_missed_in_macro && notes->missed == 0 && open_hint(notes))
        ew_text(&notes->hint, "part of a macro never ran");
}

void ew_site_note_line(struct ew_line_notes *notes, const struct ew_noted_line *line)
{
    notes->panel.count = notes->hint.count = notes->missed = 0;
    note_outcomes(notes, line);
    note_conditions(notes, line);
    if (line->count > 0)
        note_regions(notes, line);
}
