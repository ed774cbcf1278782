/* The lines of the whole project that ran most often. */
#include "base/os/file.h"
#include "coverage/site/list.h"
#include "coverage/site/pages.h"

#include <ctype.h>

enum { MOST_LINES = 200, MOST_TEXT_BYTES = 160 };

static void keep_hottest(struct ew_list *list)
{
    ew_list_sort(list);
    list->rows.count = EW_MIN(list->rows.count, MOST_LINES);
}

static void find_hottest(struct ew_arena *arena, const struct ew_coverage *coverage,
                         struct ew_list *list)
{
    uint64_t to_beat = 0;
    for (uint32_t f = 0; f < coverage->files.count; f++) {
        EW_EACH (line, coverage->files.at[f]->lines) {
            if (line->count <= to_beat)
                continue;
            struct ew_ratio *count = EW_NEW(arena, struct ew_ratio, 1);
            count->hit = line->count;
            EW_PUSH(arena, list->rows, (struct ew_list_row){"", f, line->line, count});
            if (list->rows.count < 2 * (size_t)MOST_LINES)
                continue;
            keep_hottest(list);
            to_beat = list->rows.at[MOST_LINES - 1].cells->hit;
        }
    }
    keep_hottest(list);
}

static const char *excerpt(struct ew_arena *arena, const ew_lines *source, uint32_t line)
{
    struct ew_bytes text = ew_text_from(source, (struct ew_position){line, 1});
    while (text.size > 0 && isspace(*text.data))
        text = (struct ew_bytes){text.data + 1, text.size - 1};
    return text.size > 0 ? ew_excerpt(arena, text, MOST_TEXT_BYTES)
                         : ew_format(arena, "line %u", line);
}

static void name_rows(struct ew_arena *arena, const struct ew_coverage *coverage,
                      struct ew_list *list)
{
    EW_EACH (first, list->rows) {
        if (*first->name)
            continue;
        struct ew_arena scratch = {0};
        ew_lines source = ew_split_lines(
            &scratch, ew_file_read_if_regular(&scratch, coverage->files.at[first->file]->path));
        EW_EACH (row, list->rows)
            if (row->file == first->file)
                row->name = excerpt(arena, &source, row->line);
        ew_arena_free(&scratch);
    }
}

void ew_site_hot_lines(struct ew_writer *out, const struct ew_html_site *site)
{
    struct ew_list list = {.subject = "Line",
                           .columns = {{"Count", false, false}},
                           .column_count = 1,
                           .most_in_markup = MOST_LINES};
    find_hottest(out->arena, &site->report->coverage, &list);
    name_rows(out->arena, &site->report->coverage, &list);
    ew_site_list_page(out, site, EW_HOT_VIEW, &list);
}
