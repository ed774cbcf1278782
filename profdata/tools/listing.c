#include "profdata/tools/listing.h"

#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profdata/model/counts.h"
#include "profdata/model/loss.h"

#include <inttypes.h>

/* A function, ready to print. */
struct view {
    struct ew_function function;
    struct ew_counts counts;
    const char *name, *file;
    uint64_t weight;
    ew_histogram *samples;
    const struct ew_top_functions *top;
};

static uint32_t first_line_of(const struct ew_function *function, uint32_t block)
{
    const struct ew_stretch *stretch =
        &function->stretches.at[function->blocks[block].first_stretch];
    return stretch->line_count ? function->lines.at[stretch->first_line].number : 0;
}

static const char *value_text(struct ew_arena *arena, const struct view *view,
                              enum ew_site_kind kind, uint64_t value)
{
    uint32_t largest = ew_value_kinds[kind].largest_value;
    if (!ew_value_kinds[kind].is_function)
        return ew_format(arena, !largest || value < largest ? "%" PRIu64 : "%" PRIu64 " or more",
                         value);
    const char *target = ew_top_functions_target(view->top, value);
    return target ? ew_demangle(arena, target) : "another function";
}

static void print_text_sites(struct ew_writer *out, const struct view *view)
{
    for (uint32_t s = 0; s < view->function.key.site_count; s++) {
        struct ew_site site = view->function.sites[s];
        if (view->samples[s].count > 0)
            ew_text_format(out, "samples of the %s at line %u:\n", ew_value_kinds[site.kind].name,
                           site.line.number);
        EW_EACH (bin, view->samples[s])
            ew_text_format(out, "%14" PRIu64 "  %s\n", bin->count,
                           value_text(out->arena, view, site.kind, bin->value));
    }
}

static void print_text_graph(struct ew_writer *out, const struct view *view)
{
    enum { BYTES_FOR_A_BLOCK = 56 }; /* a little over the usual line */
    const struct ew_function *function = &view->function;
    size_t bytes = (size_t)function->cfg.block_count * BYTES_FOR_A_BLOCK;
    ew_arena_expect(out->arena, bytes + BYTES_FOR_A_BLOCK);
    EW_RESERVE(out->arena, *out, bytes);
    ew_text_format(out, "\n%s at %s:%" PRIu32 "\n%7s %6s %16s  edges\n", view->name, view->file,
                   function->start.number, "block", "line", "count");
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        uint32_t line = first_line_of(function, b);
        ew_text_padded(out, b, 7);
        ew_text(out, line ? " " : "       ");
        if (line)
            ew_text_padded(out, line, 6);
        ew_text(out, " ");
        ew_text_padded(out, ew_block_count(function, view->counts, b), 16);
        EW_EACH_OUT (e, &function->cfg, b) {
            ew_text_number(out, "  to ", function->cfg.edge[e].dst);
            ew_text_number(out, ": ", view->counts.edge[e]);
        }
        ew_text(out, "\n");
    }
    print_text_sites(out, view);
}

static void print_text_function(struct ew_writer *out, const struct view *view)
{
    if (view->top->pattern)
        print_text_graph(out, view);
    else
        ew_text_format(out, "%6.2f%% %14" PRIu64 "  %s  %s:%" PRIu32 "\n",
                       100.0 * (double)view->weight / (double)view->top->summary.total,
                       ew_block_count(&view->function, view->counts, 0), view->name, view->file,
                       view->function.start.number);
}

static void print_json_sites(struct ew_json *json, const struct view *view)
{
    ew_json_open(json, "sites", "[");
    for (uint32_t s = 0; s < view->function.key.site_count; s++) {
        struct ew_site site = view->function.sites[s];
        ew_json_open(json, NULL, "{");
        ew_json_string(json, "kind", ew_value_kinds[site.kind].name);
        ew_json_number(json, "line", site.line.number);
        ew_json_open(json, "values", "[");
        EW_EACH (bin, view->samples[s]) {
            ew_json_open(json, NULL, "{");
            ew_json_string(json, "value",
                           value_text(json->out->arena, view, site.kind, bin->value));
            ew_json_number(json, "samples", bin->count);
            ew_json_close(json, "}");
        }
        ew_json_close(json, "]");
        ew_json_close(json, "}");
    }
    ew_json_close(json, "]");
}

static void print_json_graph(struct ew_json *json, const struct view *view)
{
    const struct ew_function *function = &view->function;
    ew_json_open(json, "blocks", "[");
    for (uint32_t b = 0; b < function->cfg.block_count; b++) {
        ew_json_open(json, NULL, "{");
        ew_json_number(json, "line", first_line_of(function, b));
        ew_json_number(json, "count", ew_block_count(function, view->counts, b));
        ew_json_close(json, "}");
    }
    ew_json_close(json, "]");
    ew_json_open(json, "edges", "[");
    for (uint32_t e = 0; e < function->cfg.edge_count; e++) {
        ew_json_open(json, NULL, "{");
        ew_json_number(json, "from", function->cfg.edge[e].src);
        ew_json_number(json, "to", function->cfg.edge[e].dst);
        ew_json_number(json, "count", view->counts.edge[e]);
        ew_json_close(json, "}");
    }
    ew_json_close(json, "]");
    print_json_sites(json, view);
}

static void print_json_function(struct ew_json *json, const struct view *view)
{
    const struct ew_function *function = &view->function;
    ew_json_new_line(json);
    ew_json_open(json, NULL, "{");
    ew_json_string(json, "name", view->name);
    ew_json_string(json, "symbol", function->key.name);
    ew_json_string(json, "unit", function->key.unit);
    ew_json_string(json, "file", view->file);
    ew_json_number(json, "line", function->start.number);
    ew_json_number(json, "entries", ew_block_count(function, view->counts, 0));
    ew_json_number(json, "weight", view->weight);
    if (view->top->pattern)
        print_json_graph(json, view);
    ew_json_close(json, "}");
}

/* As JSON if `json` is not NULL. */
static int print_function(struct ew_writer *out, struct ew_json *json,
                          const struct ew_top_functions *top, struct ew_ranked shown,
                          struct ew_error *error)
{
    struct ew_arena arena = {0};
    struct view view = {.name = ew_demangle(&arena, shown.record->key.name),
                        .weight = shown.weight,
                        .samples = shown.record->samples,
                        .top = top};
    int status = ew_record_decode(&arena, shown.record, &view.function, error);
    if (status == 0) {
        view.counts = ew_function_counts(&arena, &view.function, shown.record->counts);
        view.file = view.function.start.number
                        ? view.function.files.at[view.function.start.file].name
                        : "?";
        for (uint32_t s = 0; s < view.function.key.site_count; s++)
            ew_histogram_keep_commonest(&view.samples[s], SIZE_MAX);
        if (json)
            print_json_function(json, &view);
        else
            print_text_function(out, &view);
    }
    ew_arena_free(&arena);
    return status;
}

static int print_functions(struct ew_writer *out, struct ew_json *json,
                           const struct ew_top_functions *top, struct ew_error *error)
{
    EW_EACH (chosen, top->chosen)
        if (print_function(out, json, top, *chosen, error) != 0)
            return -1;
    return 0;
}

int ew_show_as_text(struct ew_writer *out, const struct ew_top_functions *top,
                    struct ew_error *error)
{
    const struct ew_summary *summary = &top->summary;
    if (!top->pattern)
        ew_text_format(out,
                       "runs           %" PRIu64 "\nfunctions      %" PRIu64 ", of which %" PRIu64
                       " ran\ntotal count    %" PRIu64 "\nlargest count  %" PRIu64
                       "\n\n%7s %14s  function\n",
                       top->runs, summary->functions, top->functions_run, summary->total,
                       summary->largest, "share", "entries");
    return print_functions(out, NULL, top, error);
}

int ew_show_as_json(struct ew_writer *out, const struct ew_top_functions *top,
                    struct ew_error *error)
{
    struct ew_json json = {.out = out};
    ew_json_open(&json, NULL, "{");
    ew_json_number(&json, "runs", top->runs);
    ew_json_number(&json, "function_count", top->summary.functions);
    ew_json_number(&json, "functions_run", top->functions_run);
    ew_json_number(&json, "total", top->summary.total);
    ew_json_number(&json, "largest", top->summary.largest);
    ew_json_open(&json, "functions", "[");
    int status = print_functions(out, &json, top, error);
    ew_json_close(&json, "]");
    ew_losses_json(&json, top->losses);
    ew_json_close(&json, "}");
    ew_text(out, "\n");
    return status;
}
