/* A static HTML site: an index, a page for each file, one style sheet and one script.
 *
 * A page holds its source as plain text in chunks, and its counts as JSON. The script turns a chunk
 * into rows only when it comes into view, so a huge file opens at once and can still be searched.
 */
#include "base/os/file.h"
#include "base/os/parallel.h"
#include "base/os/path.h"
#include "base/text/lines.h"
#include "coverage/write/words.h"
#include "profdata/model/loss.h"

#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

enum { CHUNK_LINES = 200, MOST_NAME_BYTES = 60, HASH_DIGITS = 16 };

#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" file "\"\n.byte 0\n.popsection");      \
    extern const char(symbol)[] __attribute__((visibility("hidden")))
EMBED(ew_site_style, "coverage/write/site.css");
EMBED(ew_site_script, "coverage/write/site.js");

/* Safe in a URL and on any file system, whatever the source is called. */
static const char *page_name(struct ew_arena *arena, const struct ew_covered_file *file)
{
    char *name = ew_format(arena, "%.*s.%0*" PRIx64 ".html", MOST_NAME_BYTES,
                           ew_path_base(file->name), HASH_DIGITS, ew_string_key(file->name));
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (*at != '.' || at == name) && *at != '-')
            *at = '_';
    return name;
}

static void open_page(struct ew_writer *out, const char *title, const char *up)
{
    ew_text(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<link rel=\"icon\" href=\"data:,\"><title>");
    ew_text_markup(out, ew_bytes_of(title));
    ew_text_format(out,
                   " - coverage</title>\n<link rel=\"stylesheet\" href=\"%ssite.css\">\n"
                   "<script defer src=\"%ssite.js\"></script></head><body>\n<header><h1>%s",
                   up, up, *up ? "<a href=\"../index.html\">Coverage</a> / " : "Coverage of ");
    ew_text_markup(out, ew_bytes_of(title));
    ew_text(out, "</h1>\n<p class=\"totals\">");
}

static void write_totals(struct ew_writer *out, struct ew_totals totals)
{
    for (int m = 0; m < EW_MEASURE_COUNT; m++) {
        if (totals.of[m].total == 0)
            continue;
        ew_text(out, "<span><b>");
        ew_text_percent(out, totals.of[m], 0);
        ew_text_format(out, "</b> of %" PRIu64 " %s</span> ", totals.of[m].total,
                       ew_measure_names[m]);
    }
    ew_text(out, "</p>\n");
}

/* Where the parts that never ran start and end, in the UTF-16 units that the script counts. */
static void write_missed(struct ew_json *json, struct ew_bytes text, const bool *missed)
{
    ew_json_open(json, NULL, "[");
    bool is_within = false;
    for (size_t i = 0, units = 0, step; missed && i <= text.size; i += step) {
        if ((i < text.size && missed[i]) != is_within) {
            ew_json_number(json, NULL, units);
            is_within = !is_within;
        }
        step =
            i < text.size ? ew_character_size((struct ew_bytes){text.data + i, text.size - i}) : 1;
        units += step == 4 ? 2 : 1;
    }
    ew_json_close(json, "]");
}

/* As [count, name, ... for each outcome], [hit, total, verdict, ... for each condition]. */
static void write_outcomes(struct ew_json *json, const struct ew_covered_file *file,
                           const struct ew_line_cursor *cursor)
{
    struct ew_arena *arena = json->out->arena;
    ew_json_open(json, NULL, "[");
    for (size_t b = cursor->first_branch; b < cursor->branch_end; b++) {
        ew_json_number(json, NULL, file->branches.at[b].count);
        ew_json_string(json, NULL,
                       ew_outcome_name(arena, &file->branches.at[b], b - cursor->first_branch + 1));
    }
    ew_json_close(json, "]");
    ew_json_open(json, NULL, "[");
    for (size_t c = cursor->first_condition, number = 0; c < cursor->condition_end; c++) {
        const struct ew_covered_condition *condition = &file->conditions.at[c];
        for (uint32_t term = 0; term < condition->terms; term++) {
            ew_json_number(json, NULL, ew_term_ratio(condition, term).hit);
            ew_json_number(json, NULL, ew_term_ratio(condition, term).total);
            ew_json_string(json, NULL, ew_condition_verdict(arena, condition, term, ++number));
        }
    }
    ew_json_close(json, "]");
}

/* Lines as [number, count, outcomes and missed parts if any], and functions as [line, count, name].
 */
static void write_counts(struct ew_writer *out, const struct ew_covered_file *file, ew_lines source)
{
    struct ew_line_cursor cursor = {0};
    struct ew_json json = {.out = out};
    ew_text(out, "<script type=\"application/json\" id=\"counts\">");
    ew_json_open(&json, NULL, "{");
    ew_json_open(&json, "lines", "[");
    EW_EACH (line, file->lines) {
        ew_json_open(&json, NULL, "[");
        ew_json_number(&json, NULL, line->line);
        ew_json_number(&json, NULL, line->count);
        ew_line_cursor_move(&cursor, file, line->line);
        struct ew_bytes text = ew_text_from(&source, (struct ew_position){line->line, 1});
        const bool *missed = line->count ? ew_missed_bytes(out->arena, file, &cursor, text) : NULL;
        if (missed || cursor.branches.total + cursor.conditions.total > 0) {
            write_outcomes(&json, file, &cursor);
            write_missed(&json, text, missed);
        }
        ew_json_close(&json, "]");
    }
    ew_json_close(&json, "]");
    ew_json_open(&json, "functions", "[");
    EW_EACH (function, file->functions) {
        ew_json_open(&json, NULL, "[");
        ew_json_number(&json, NULL, function->line);
        ew_json_number(&json, NULL, function->count);
        ew_json_string(&json, NULL, function->name);
        ew_json_close(&json, "]");
    }
    ew_json_close(&json, "]");
    ew_json_close(&json, "}");
    ew_text(out, "</script>\n");
}

static void write_source(struct ew_writer *out, ew_lines lines)
{
    ew_text(out, lines.count ? "<main id=\"source\">"
                             : "<main id=\"source\"><p>The source file could not be read.</p>");
    for (size_t first = 0; first < lines.count; first += CHUNK_LINES) {
        size_t count = EW_MIN(lines.count - first, CHUNK_LINES);
        ew_text_number(out, "<pre style=\"--lines:", count);
        ew_text(out, "\">"); /* browsers drop a newline right after <pre> */
        for (size_t i = first; i < first + count; i++) {
            ew_text(out, "\n");
            ew_text_markup(out, lines.at[i]);
        }
        ew_text(out, "</pre>");
    }
    ew_text(out, "</main>\n");
}

struct site {
    const struct ew_report *report;
    const char *pages; /* the directory */
};

static int write_page(void *context, struct ew_task task)
{
    const struct site *site = context;
    const struct ew_covered_file *file = site->report->coverage.files.at[task.index];
    struct ew_bytes text = ew_file_read_if_regular(task.scratch, file->path);
    struct ew_writer out = {.arena = task.scratch};
    EW_RESERVE(task.scratch, out, text.size + text.size / 4 + 32 * file->lines.count + 4096);
    open_page(&out, file->name, "../");
    write_totals(&out, ew_file_totals(file));
    ew_text(&out, "<nav></nav></header>\n");
    ew_lines source = ew_split_lines(task.scratch, text);
    write_source(&out, source);
    write_counts(&out, file, source);
    ew_text(&out, "</body></html>\n");
    return ew_file_write(
        ew_format(task.scratch, "%s/%s", site->pages, page_name(task.scratch, file)),
        ew_written(&out), task.error);
}

/* Files as [name, page, hit, total, ... for each measure]. */
static struct ew_bytes index_page(struct ew_arena *arena, const struct ew_report *report)
{
    struct ew_writer out = {.arena = arena};
    open_page(&out, report->root[1] ? ew_path_base(report->root) : report->root, "");
    write_totals(&out, report->totals);
    if (report->losses) {
        ew_text(&out, "<p class=\"lost\">");
        ew_text_markup(&out, ew_bytes_of(ew_loss_sentence(arena, report->losses)));
        ew_text(&out, "</p>");
    }
    ew_text(&out, "<nav></nav></header>\n<main id=\"tree\"><noscript>This report needs "
                  "JavaScript.</noscript></main>\n"
                  "<script type=\"application/json\" id=\"files\">");
    struct ew_json json = {.out = &out};
    ew_json_open(&json, NULL, "[");
    EW_EACH (file, report->coverage.files) {
        struct ew_totals totals = ew_file_totals(*file);
        if (file != report->coverage.files.at)
            ew_json_new_line(&json);
        ew_json_open(&json, NULL, "[");
        ew_json_string(&json, NULL, (*file)->name);
        ew_json_string(&json, NULL, page_name(arena, *file));
        for (int m = 0; m < EW_MEASURE_COUNT; m++) {
            ew_json_number(&json, NULL, totals.of[m].hit);
            ew_json_number(&json, NULL, totals.of[m].total);
        }
        ew_json_close(&json, "]");
    }
    ew_json_close(&json, "]");
    ew_text(&out, "</script>\n</body></html>\n");
    return ew_written(&out);
}

static bool is_page_name(const char *name, const void *unused)
{
    (void)unused;
    size_t length = strlen(name), tail = HASH_DIGITS + strlen(".html");
    return length > tail && ew_ends_with(name, ".html") && name[length - tail - 1] == '.' &&
           strspn(name + length - tail, "0123456789abcdef") == HASH_DIGITS;
}

/* A page left by an earlier report would go on showing its old counts. */
static int remove_old_pages(struct ew_arena *arena, const struct site *site, struct ew_error *error)
{
    ew_strings pages = {0};
    struct ew_map current = {0};
    EW_EACH (file, site->report->coverage.files)
        ew_map_mark(arena, &current, ew_string_key(page_name(arena, *file)));
    int status = ew_path_walk(arena, site->pages, is_page_name, NULL, &pages, error);
    EW_EACH (page, pages)
        if (!ew_map_has(&current, ew_string_key(ew_path_base(*page))))
            unlink(*page);
    return status;
}

int ew_write_site(const struct ew_report *report, const char *directory, struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct site site = {report, ew_format(&arena, "%s/files", directory)};
    bool failed =
        ew_make_directories(&arena, site.pages, error) != 0 ||
        ew_parallel("writing pages", report->coverage.files.count, write_page, &site, error) != 0 ||
        ew_file_write(ew_format(&arena, "%s/site.css", directory), ew_bytes_of(ew_site_style),
                      error) != 0 ||
        ew_file_write(ew_format(&arena, "%s/site.js", directory), ew_bytes_of(ew_site_script),
                      error) != 0 ||
        ew_file_write(ew_format(&arena, "%s/index.html", directory), index_page(&arena, report),
                      error) != 0 ||
        remove_old_pages(&arena, &site, error) != 0;
    ew_arena_free(&arena);
    return failed ? -1 : 0;
}
