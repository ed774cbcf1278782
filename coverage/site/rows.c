#include "coverage/site/rows.h"

#include "base/os/file.h"

#include <math.h>

/* source.css has a class for each level of heat, and for each width of the gutter's columns. */
enum { HEAT_LEVELS = 8, MOST_COUNT_DIGITS = 12, LEAST_DIGITS = 3, LEAST_SHORTENED = 10000 };

struct ew_rows ew_rows_of(struct ew_writer *out, const struct ew_html_site *site, size_t file_index,
                          const char *prefix)
{
    const struct ew_covered_file *file = site->report->coverage.files.at[file_index];
    struct ew_rows rows = {
        .out = out,
        .file = file,
        .review = &site->report->review->files[file_index],
        .prefix = prefix,
        .source = ew_split_lines(out->arena, ew_file_read_if_regular(out->arena, file->path)),
        .tests = ew_shown_tests_of(out->arena, site->report, file, prefix),
        .notes = {.panel.arena = out->arena, .hint.arena = out->arena}};
    EW_EACH (line, file->lines)
        rows.hottest = EW_MAX(rows.hottest, line->count);
    return rows;
}

static unsigned digits_of(uint64_t number)
{
    unsigned digits = 1;
    for (; number >= 10; number /= 10)
        digits++;
    return EW_MAX(digits, LEAST_DIGITS);
}

void ew_rows_write_classes(const struct ew_rows *rows)
{
    const struct ew_covered_file *file = rows->file;
    uint64_t last = EW_MAX(rows->source.count, file->lines.at[file->lines.count - 1].line);
    ew_text_number(rows->out, "source n", digits_of(last));
    ew_text_number(rows->out, " c", EW_MIN(digits_of(rows->hottest), MOST_COUNT_DIGITS));
    ew_text(rows->out, digits_of(rows->hottest) > MOST_COUNT_DIGITS ? " short" : "");
}

/* How many bytes at the start of the line end a region that never ran. */
static size_t missed_start(struct ew_rows *rows, uint32_t number, struct ew_bytes text)
{
    const struct ew_covered_region *regions = rows->file->regions.at;
    ew_ids *open = &rows->open_regions;
    for (; rows->next_region < rows->cursor.first_region; rows->next_region++)
        if (regions[rows->next_region].end.line >= number && !*regions[rows->next_region].macros)
            EW_PUSH(rows->out->arena, *open, (uint32_t)rows->next_region);
    while (open->count > 0 && regions[open->at[open->count - 1]].end.line < number)
        open->count--;
    const struct ew_covered_region *inner =
        open->count ? &regions[open->at[open->count - 1]] : NULL;
    if (!inner || inner->count > 0 || inner->end.line > number)
        return 0;
    size_t size = EW_MIN(inner->end.column - (size_t)1, text.size);
    if (rows->cursor.first_region < rows->cursor.region_end)
        size = EW_MIN(size, regions[rows->cursor.first_region].column - (size_t)1);
    for (size_t i = 0; i < size; i++)
        if (!strchr(" \t}", text.data[i]))
            return size;
    return 0;
}

/* By byte of a line that ran: whether it never ran. NULL if all did. */
static const bool *missed_bytes(struct ew_rows *rows, uint32_t number, struct ew_bytes text)
{
    const bool *missed = ew_missed_bytes(rows->out->arena, rows->file, &rows->cursor, text);
    size_t start = missed_start(rows, number, text);
    if (start == 0)
        return missed;
    bool *more = EW_NEW(rows->out->arena, bool, text.size), is_indent = true;
    for (size_t i = 0; i < text.size; i++) {
        is_indent &= text.data[i] == ' ' || text.data[i] == '\t';
        more[i] = i < start ? !is_indent : missed && missed[i];
    }
    return more;
}

static void write_text(struct ew_writer *out, struct ew_bytes text, const bool *missed)
{
    size_t start = 0;
    for (size_t end = 0; missed && start < text.size; start = end) {
        while (end < text.size && missed[end] == missed[start])
            end += ew_character_size((struct ew_bytes){text.data + end, text.size - end});
        ew_text(out, missed[start] ? "<mark>" : "");
        ew_text_markup(out, (struct ew_bytes){text.data + start, end - start});
        ew_text(out, missed[start] ? "</mark>" : "");
    }
    if (!missed)
        ew_text_markup(out, text);
    if (text.size == 0)
        ew_text(out, "<br>"); /* or a copy would drop the line */
}

static void write_count(struct ew_writer *out, uint64_t count)
{
    ew_text_number(out, " data-count=\"", count);
    if (count >= LEAST_SHORTENED) {
        const char *unit = "kMGTPE";
        for (; count >= 1000000; count /= 1000)
            unit++;
        ew_text_number(out, "\" data-short=\"", count / 1000);
        if (count < LEAST_SHORTENED)
            ew_text_number(out, ".", count / 100 % 10);
        ew_put_raw(out, unit, 1);
    }
    ew_text(out, "\"");
}

static void write_classes(const struct ew_rows *rows, uint32_t number,
                          const struct ew_covered_line *line, bool is_partly)
{
    static const char *const mark_names[EW_MARK_COUNT] = {" untested", " untested", " gained",
                                                          " lost"};
    struct ew_writer *out = rows->out;
    bool is_changed = ew_is_changed(rows->review, number);
    if (!line && !is_partly && !is_changed)
        return;
    ew_text(out, " class=\"");
    ew_text(out, line && line->count == 0 ? "missed" : is_partly ? "partly" : line ? "run" : "");
    if (line && line->count > 0) {
        double share = log1p((double)line->count) / log1p((double)rows->hottest);
        ew_text_number(out, " h", (uint64_t)(share * share * HEAT_LEVELS));
    }
    ew_text(out, is_changed ? " changed" : "");
    for (enum ew_line_mark mark = 0; line && mark < EW_MARK_COUNT; mark++)
        if (ew_has_mark(rows->review, mark, rows->next_line))
            ew_text(out, mark_names[mark]);
    ew_text(out, "\"");
}

static void write_id(const struct ew_rows *rows, const char *before, const char *kind,
                     uint32_t number)
{
    ew_text(rows->out, before);
    ew_text(rows->out, rows->prefix);
    ew_text_number(rows->out, kind, number);
    ew_text(rows->out, "\"");
}

static void write_button(const struct ew_rows *rows, uint32_t number)
{
    struct ew_ratio ratio =
        rows->cursor.branches.total > 0 ? rows->cursor.branches : rows->cursor.conditions;
    write_id(rows, "<button popovertarget=\"", "N", number);
    if (ratio.total == 0) {
        ew_text(rows->out, " data-of=\"...\"></button>");
        return;
    }
    ew_text_number(rows->out, " data-of=\"", ratio.hit);
    ew_text_number(rows->out, "/", ratio.total);
    ew_text(rows->out, "\"></button>");
}

void ew_rows_write(struct ew_rows *rows, uint32_t number)
{
    struct ew_writer *out = rows->out;
    const struct ew_covered_file *file = rows->file;
    const struct ew_line_notes *notes = &rows->notes;
    while (rows->next_line + 1 < file->lines.count && file->lines.at[rows->next_line].line < number)
        rows->next_line++;
    const struct ew_covered_line *line = &file->lines.at[rows->next_line];
    line = line->line == number ? line : NULL;
    uint64_t count = line ? line->count : 0;
    struct ew_bytes text = ew_text_from(&rows->source, (struct ew_position){number, 1});
    ew_line_cursor_move(&rows->cursor, file, number);
    ew_site_note_line(&rows->notes, &(struct ew_noted_line){file, &rows->cursor, text, count});
    const bool *missed = count > 0 ? missed_bytes(rows, number, text) : NULL;

    write_id(rows, "<div id=\"", "L", number);
    ew_text_number(out, " data-n=\"", number);
    ew_text(out, "\"");
    if (line)
        write_count(out, count);
    write_classes(rows, number, line, missed || notes->missed > 0);
    ew_text(out, ">");
    if (notes->panel.count > 0)
        write_button(rows, number);
    if (count > 0)
        ew_write_tests_button(out, &rows->tests, number);
    write_text(out, text, missed);
    if (count > 0 && notes->hint.count > 0) {
        ew_text(out, "<i data-hint=\"");
        ew_put_raw(out, notes->hint.at, notes->hint.count);
        ew_text(out, "\"></i>");
    }
    ew_text(out, "</div>");
    if (notes->panel.count > 0) {
        write_id(rows, "<aside popover id=\"", "N", number);
        ew_text_number(out, " data-n=\"", number);
        ew_text(out, "\">");
        ew_put_raw(out, notes->panel.at, notes->panel.count);
        ew_text(out, "</aside>");
    }
}
