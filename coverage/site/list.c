#include "coverage/site/list.h"

#include "base/text/json.h"

/* list.css has a class for each depth and each tenth. The levels are those of gcovr and genhtml. */
enum { CHUNK_ROWS = 100, DEEPEST = 8, FAIR_PERMILLE = 750, GOOD_PERMILLE = 900 };

static int by_first_column(const void *left, const void *right)
{
    const struct ew_list_row *a = left, *b = right;
    int order = EW_COMPARE(b->cells->hit, a->cells->hit);
    order =
        order ? order : EW_COMPARE(ew_pair_key(a->file, a->line), ew_pair_key(b->file, b->line));
    return order ? order : strcmp(a->name, b->name);
}

void ew_list_sort(struct ew_list *list)
{
    EW_SORT(list->rows, by_first_column);
}

static void write_head(struct ew_writer *out, const struct ew_list *list)
{
    ew_text_format(out, "<thead><tr><th%s>%s", list->is_tree ? " aria-sort=\"ascending\"" : "",
                   list->subject);
    for (size_t c = 0; c < list->column_count; c++)
        ew_text_format(
            out, "<th class=\"%s%s\"%s>%s", list->columns[c].is_ratio ? "ratio" : "number",
            list->columns[c].is_minor ? " minor" : "",
            c == 0 && !list->is_tree ? " aria-sort=\"descending\"" : "", list->columns[c].title);
    ew_text(out, "</thead>\n");
}

static void write_cell(struct ew_writer *out, struct ew_column column, struct ew_ratio cell)
{
    ew_text(out, column.is_ratio ? "<td class=\"ratio" : "<td class=\"number");
    ew_text(out, column.is_minor ? " minor" : "");
    if (!column.is_ratio) {
        ew_text_number(out, "\">", cell.hit);
        return;
    }
    unsigned permille = ew_ratio_permille(cell);
    if (cell.total > 0) {
        ew_text_number(out,
                       permille >= GOOD_PERMILLE   ? " good t"
                       : permille >= FAIR_PERMILLE ? " fair t"
                                                   : " poor t",
                       permille / 100);
        ew_text_number(out, "\" data-of=\"", cell.hit);
        ew_text_number(out, "/", cell.total);
    }
    ew_text(out, "\">");
    ew_text_percent(out, cell, 0);
}

static void write_path(struct ew_writer *out, const struct ew_html_site *site,
                       const struct ew_list_row *row)
{
    const char *base = row->name;
    unsigned depth = 0;
    for (const char *at = row->name; *at; at++) {
        if (*at == '/' && at[1]) {
            base = at + 1;
            depth++;
        }
    }
    ew_text_number(out, "<th class=\"d", EW_MIN(depth, DEEPEST));
    ew_text(out, "\">");
    if (row->file != EW_NONE)
        ew_site_open_link(out, site, row->file, 0);
    ew_site_text(out, base);
    ew_text(out, row->file != EW_NONE ? "</a>" : "");
}

static void write_place(struct ew_writer *out, const struct ew_html_site *site,
                        const struct ew_list_row *row)
{
    ew_text(out, "<th>");
    ew_site_open_link(out, site, row->file, row->line);
    ew_site_text(out, row->name);
    ew_text(out, "</a> <small>");
    ew_site_text(out, site->report->coverage.files.at[row->file]->name);
    ew_text_number(out, ":", row->line);
    ew_text(out, "</small>");
}

static void write_table(struct ew_writer *out, const struct ew_html_site *site,
                        const struct ew_list *list)
{
    size_t count = EW_MIN(list->rows.count, list->most_in_markup);
    ew_text_format(out, "<main id=\"list\" class=\"%s%s\"><table>",
                   list->is_tree ? "tree" : "places",
                   list->column_count > EW_MEASURE_COUNT ? " crowded" : "");
    write_head(out, list);
    for (size_t r = 0; r < count; r++) {
        ew_text(out, r % CHUNK_ROWS == 0 ? "<tbody><tr>" : "<tr>");
        (list->is_tree ? write_path : write_place)(out, site, &list->rows.at[r]);
        for (size_t c = 0; c < list->column_count; c++)
            write_cell(out, list->columns[c], list->rows.at[r].cells[c]);
    }
    ew_text(out, "</table>\n<p id=\"rest\">");
    if (count < list->rows.count)
        ew_text_format(out, "These are the first %zu of %zu.", count, list->rows.count);
    ew_text(out, "</p></main>\n");
}

static void write_data(struct ew_writer *out, const struct ew_html_site *site,
                       const struct ew_list *list)
{
    struct ew_json json = {.out = out};
    ew_text(out, "<script type=\"application/json\" id=\"data\">");
    ew_json_open(&json, NULL, "{");
    ew_json_open(&json, "files", "[");
    for (size_t f = 0; f < site->report->coverage.files.count; f++) {
        ew_json_open(&json, NULL, "[");
        ew_json_string(&json, NULL, site->report->coverage.files.at[f]->name);
        ew_json_string(&json, NULL, site->pages[f]);
        ew_json_close(&json, "]");
    }
    ew_json_close(&json, "]");
    ew_json_open(&json, "rows", "[");
    EW_EACH (row, list->rows) {
        ew_json_open(&json, NULL, "[");
        ew_json_string(&json, NULL, row->name);
        ew_json_signed(&json, NULL, row->file == EW_NONE ? -1 : (int64_t)row->file);
        ew_json_number(&json, NULL, row->line);
        for (size_t c = 0; c < list->column_count; c++) {
            if (!list->columns[c].is_ratio) {
                ew_json_number(&json, NULL, row->cells[c].hit);
                continue;
            }
            ew_json_open(&json, NULL, "[");
            ew_json_number(&json, NULL, row->cells[c].hit);
            ew_json_number(&json, NULL, row->cells[c].total);
            ew_json_close(&json, "]");
        }
        ew_json_close(&json, "]");
    }
    ew_json_close(&json, "]");
    ew_json_close(&json, "}");
    ew_text(out, "</script>\n");
}

void ew_site_list_page(struct ew_writer *out, const struct ew_html_site *site, enum ew_view view,
                       const struct ew_list *list)
{
    ew_site_open_view(out, site, view);
    ew_text(out, "<nav id=\"tools\" aria-label=\"Tools\"></nav>\n");
    write_table(out, site, list);
    write_data(out, site, list);
    ew_site_close_page(out);
}
